package ecsattribute

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/aws/document"
)

// attributes maps names to values. ECS has no empty value, so "" stands for none.
type attributes map[string]string

func parseAttributes(entries []any) (attributes, error) {
	parsed := attributes{}
	for i, entry := range entries {
		path := fmt.Sprintf("attributes[%d]", i)
		pair, err := asPair(entry)
		if err != nil {
			return nil, fmt.Errorf("Incorrect attribute format in %s: %w", path, err)
		}
		if pair, err = document.Conform(schemas.Attribute, path, pair); err != nil {
			return nil, err
		}
		name, value := pair.String("name"), pair.String("value")
		if name == "" {
			return nil, fmt.Errorf("%s has no name", path)
		}
		if earlier, ok := parsed[name]; ok && earlier != value {
			return nil, fmt.Errorf("attribute %s is given twice, as %q and %q", name, earlier, value)
		}
		parsed[name] = value
	}
	return parsed, nil
}

// asPair returns any spelling of an attribute as its name and value.
func asPair(entry any) (document.Doc, error) {
	if text, ok := entry.(string); ok {
		if !strings.ContainsAny(text, "={") {
			return document.Doc{"name": text}, nil
		}
		// No name holds these characters: it is one of Ansible's ways to write a dict as a string.
		dict, err := argspec.Coerce(argspec.Dict, text)
		if err != nil {
			return nil, err
		}
		entry = pyvalue.Plain(dict)
	}
	object, _ := entry.(map[string]any)
	if _, hasValue := object["value"]; len(object) == 2 && hasValue && object["name"] != nil {
		return object, nil
	}
	if len(object) == 1 {
		for name, value := range object {
			return document.Doc{"name": name, "value": value}, nil
		}
	}
	return nil, errors.New("it must be a name, a dict of one key, or a dict of name and value")
}
