package taskdef

import (
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// CheckNothingIsLeftBehind refuses to start from a revision if the family's latest is newer and differs in more
// than the variables that the edits set, and the images of the containers that they name. Its changes may be meant to ship, or be meant for another service.
// role says which revision start is, as in "the running".
func (e Edits) CheckNothingIsLeftBehind(role string, start, latest document.Doc) error {
	if latest.Int("revision") <= start.Int("revision") {
		return nil
	}
	withoutEdits := func(revision document.Doc) document.Doc {
		content := Content(revision)
		_ = e.Apply(content) // A container that is missing shows as a difference.
		for _, container := range content.Docs("containerDefinitions") {
			if e.Variables[container.String("name")] != nil { // A container in images needs nothing here: Apply has set its image on both sides.
				delete(container, "image")
			}
		}
		return content
	}
	before, after := Compare(withoutEdits(start), withoutEdits(latest))
	fields := differingFields("", before, after)
	if fields == nil {
		return nil
	}
	return fmt.Errorf("%s is newer than %s %s, and differs in %s: give based_on: latest to take that along, or based_on: running to start from the revision that runs",
		resource.ShortName(latest.String("taskDefinitionArn")), role, resource.ShortName(start.String("taskDefinitionArn")), strings.Join(fields, ", "))
}

// differingFields names what differs, and no value. An item of a list goes by its name, if it has one.
func differingFields(path string, before, after any) (fields []string) {
	was, isDict := byKey(before)
	now, isAlsoDict := byKey(after)
	if !isDict || !isAlsoDict {
		return []string{path}
	}
	for _, key := range diff.Keys(was, now) {
		inner := strings.TrimPrefix(path+"."+key, ".")
		if key == "value" || key == "valueFrom" {
			inner = path
		}
		fields = append(fields, differingFields(inner, was[key], now[key])...)
	}
	return slices.Compact(fields)
}

func byKey(value any) (map[string]any, bool) {
	plain := diff.Plain(value)
	list, isList := plain.([]any)
	if !isList {
		dict, isDict := plain.(map[string]any)
		return dict, isDict
	}
	named := map[string]any{}
	for _, item := range list {
		entry, _ := item.(map[string]any)
		name, hasName := entry["name"].(string)
		if !hasName {
			return nil, false
		}
		named[name] = entry
	}
	return named, true
}
