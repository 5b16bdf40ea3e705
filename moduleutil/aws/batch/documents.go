package batch

import (
	"fmt"
	"slices"
	"strconv"

	"longshore.containers/moduleutil/aws/document"
)

// Response returns a record as modules report it: in snake_case, apart from the user's own keys.
func Response(record document.Doc) document.Doc {
	return document.SnakeCase(record, "tags", "capacityTags", "parameters", "options", "labels", "annotations", "limits", "requests", "statusSummary")
}

// Tags returns the map under a record's "tags".
func Tags(record document.Doc) map[string]string {
	tags := map[string]string{}
	for key, value := range record.Doc("tags") {
		tags[key], _ = value.(string)
	}
	return tags
}

// MoveSizes turns a container's deprecated vcpus and memory into the
// resourceRequirements that mean the same. It fails if both forms give one size.
func MoveSizes(container document.Doc) error {
	for _, size := range []struct{ key, kind string }{{"vcpus", "VCPU"}, {"memory", "MEMORY"}} {
		if container[size.key] == nil {
			continue
		}
		requirements := container.Docs("resourceRequirements")
		if slices.ContainsFunc(requirements, func(given document.Doc) bool { return given.String("type") == size.kind }) {
			return fmt.Errorf("%s and a resource requirement of type %s are mutually exclusive", size.key, size.kind)
		}
		container["resourceRequirements"] = append(requirements, document.Doc{"type": size.kind, "value": strconv.Itoa(container.Int(size.key))})
		delete(container, size.key)
	}
	return nil
}
