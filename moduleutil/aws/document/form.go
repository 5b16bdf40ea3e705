package document

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	smithy "github.com/aws/smithy-go"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

// Form describes a whole definition that an option takes.
type Form struct {
	// Option names it in errors.
	Option string
	// Request is the schema of the call that registers it, and Record that of what a describe returns.
	Request, Record *smithy.Schema
	// Wrapper is the key under which a describe returns it, alone or as a list of one. Its singular counts too.
	Wrapper string
	// Implied, if set, returns the members of the request that a record holds elsewhere.
	Implied func(record Doc) Doc
}

// Read takes a dict or JSON text, as the register call takes it or as a describe call or the console
// gives it, and returns the request and the tags. Nulls, blanks and what only AWS can set are left out.
func (f Form) Read(value any) (request Doc, tags map[string]string, err error) {
	document, err := f.parse(value)
	if err != nil {
		return nil, nil, err
	}
	if document, err = f.unwrap(document); err != nil {
		return nil, nil, err
	}
	if f.Implied != nil {
		document = diff.Overlay(f.Implied(document), document)
	}
	var givenTags any
	for key, member := range document {
		isReadOnly := findMember(f.Request, key) == nil && findMember(f.Record, key) != nil
		if strings.EqualFold(key, "tags") {
			givenTags = member
		}
		if isReadOnly || member == "" || strings.EqualFold(key, "tags") {
			delete(document, key)
		}
	}
	if tags, err = f.tags(givenTags); err != nil {
		return nil, nil, err
	}
	request, err = Conform(f.Request, f.Option, WithoutBlanks(f.Request, asDoc(withoutNulls(map[string]any(document)))))
	return request, tags, err
}

func (f Form) parse(value any) (Doc, error) {
	if text, isText := value.(string); isText {
		text = strings.TrimSpace(ansible.Text([]byte(text)))
		if !strings.HasPrefix(text, "{") {
			return nil, fmt.Errorf("%s must be a dict or the text of a JSON object; to read a file, use lookup('file', path)", f.Option)
		}
		parsed, err := pyvalue.ParseJSON(text)
		if err != nil {
			return nil, fmt.Errorf("%s is not valid JSON: %w", f.Option, err)
		}
		value = pyvalue.Plain(parsed)
	}
	document, isObject := diff.Plain(value).(map[string]any)
	if !isObject {
		return nil, fmt.Errorf("%s must be a dict or the text of a JSON object, not %s", f.Option, kindOf(value))
	}
	return document, nil
}

func (f Form) unwrap(outer Doc) (Doc, error) {
	for key, inner := range outer {
		if name := strings.ReplaceAll(key, "_", ""); !strings.EqualFold(name, f.Wrapper) && !strings.EqualFold(name+"s", f.Wrapper) {
			continue
		}
		if list, isList := inner.([]any); isList && len(list) == 1 {
			inner = list[0]
		}
		document := asDoc(inner)
		if document == nil {
			return nil, fmt.Errorf("%s.%s must hold exactly one definition", f.Option, key)
		}
		if outer["tags"] != nil {
			document["tags"] = outer["tags"]
		}
		return document, nil
	}
	return outer, nil
}

// tags takes a dict, or ECS's list of keys and values.
// tags returns nil for a definition that leaves them out.
func (f Form) tags(given any) (map[string]string, error) {
	if given == nil {
		return nil, nil
	}
	byKey, isDict := given.(map[string]any)
	if list, isList := given.([]any); isList {
		byKey = map[string]any{}
		for _, item := range list {
			tag := asDoc(item)
			key := tag.String("key") + tag.String("Key")
			if key == "" && len(tag) > 0 && tag["value"] == "" { // A template's blank.
				continue
			}
			if key == "" {
				return nil, fmt.Errorf("each of %s.tags must have a key and a value", f.Option)
			}
			byKey[key] = cmp.Or(tag["value"], tag["Value"])
		}
	} else if !isDict {
		return nil, fmt.Errorf("%s.tags must be a list or a dict, not %s", f.Option, kindOf(given))
	}
	tags := map[string]string{}
	for key, value := range byKey {
		text, err := conformScalar(smithy.ShapeTypeString, cmp.Or(value, any("")))
		if err != nil {
			return nil, fmt.Errorf("the value of tag %s in %s must be %w", key, f.Option, err)
		}
		tags[key] = text.(string)
	}
	return OwnTags(tags), nil
}

// withoutNulls also takes out those under keys that the API has since dropped, which an old console file has.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, item any) bool { return withoutNulls(item) == nil })
	case []any:
		for _, item := range value {
			withoutNulls(item)
		}
	}
	return value
}

// OwnTags returns a copy of tags without AWS's own, which a new resource cannot be given.
func OwnTags(tags map[string]string) map[string]string {
	own := maps.Clone(tags)
	maps.DeleteFunc(own, func(key, _ string) bool { return IsReservedTag(key) })
	return own
}

// IsReservedTag reports whether a key is AWS's own, which nobody else can set or remove.
func IsReservedTag(key string) bool { return strings.HasPrefix(strings.ToLower(key), "aws:") }
