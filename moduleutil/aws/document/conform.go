package document

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	smithy "github.com/aws/smithy-go"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

// Conform checks an object against one of the SDK's schemas and returns a copy
// in the API's own form. Keys may be camelCase or snake_case, nulls are dropped,
// and scalars are coerced as Ansible would. An error names the path, starting at path.
func Conform(schema *smithy.Schema, path string, object any) (Doc, error) {
	plain := diff.Plain(object)
	if plain == nil {
		return Doc{}, nil
	}
	conformed, err := conform(schema, path, plain)
	return asDoc(conformed), err
}

func conform(schema *smithy.Schema, path string, value any) (any, error) {
	switch schema.Type() {
	case smithy.ShapeTypeStructure, smithy.ShapeTypeUnion, smithy.ShapeTypeMap:
		object, ok := value.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("%s must be a dict, not %s", path, kindOf(value))
		}
		if schema.Type() == smithy.ShapeTypeMap {
			return conformMap(schema, path, object)
		}
		return conformStructure(schema, path, object)
	case smithy.ShapeTypeList, smithy.ShapeTypeSet:
		return conformList(schema, path, value)
	case smithy.ShapeTypeDocument:
		return value, nil
	default:
		scalar, err := conformScalar(schema.Type(), value)
		if err != nil {
			return nil, fmt.Errorf("%s must be %w, not %s", path, err, describe(value))
		}
		return scalar, nil
	}
}

// kindOf does not quote: text in the place of a dict or a list is often NAME=value or a login.
func kindOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "a dict"
	case []any:
		return "a list"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case nil:
		return "None"
	}
	return "a number"
}

func describe(value any) string {
	switch value.(type) {
	case map[string]any, []any:
		return kindOf(value)
	}
	return pyvalue.Repr(value)
}

func conformStructure(schema *smithy.Schema, path string, object map[string]any) (any, error) {
	conformed := map[string]any{}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(object)) {
		name, _, _ := strings.Cut(key, "=") // A key such as NAME=value must not be quoted whole.
		inner := strings.TrimPrefix(path+"."+name, ".")
		member := findMember(schema, key)
		if member == nil {
			faults = append(faults, unknownKey(schema, inner, key))
			continue
		}
		if object[key] == nil {
			continue
		}
		name = member.MemberName()
		if conformed[name] != nil {
			faults = append(faults, fmt.Errorf("%s is given twice, in two spellings", inner))
			continue
		}
		value, err := conform(member, inner, object[key])
		conformed[name] = value
		faults = append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	if schema.Type() == smithy.ShapeTypeUnion && len(conformed) != 1 {
		return nil, fmt.Errorf("%s must have exactly one of: %s", path, strings.Join(memberNames(schema), ", "))
	}
	return conformed, nil
}

func memberNames(schema *smithy.Schema) []string { return slices.Sorted(maps.Keys(schema.Members())) }

func findMember(schema *smithy.Schema, key string) *smithy.Schema {
	if member := schema.Member(key); member != nil {
		return member
	}
	for name, member := range schema.Members() {
		if strings.EqualFold(name, strings.ReplaceAll(key, "_", "")) {
			return member
		}
	}
	return nil
}

func unknownKey(schema *smithy.Schema, path, key string) error {
	names := memberNames(schema)
	if likely := argspec.Closest(key, names); likely != "" {
		return fmt.Errorf("unknown key %s. Did you mean '%s'?", path, likely)
	}
	return fmt.Errorf("unknown key %s. Supported keys: %s", path, strings.Join(names, ", "))
}

func conformMap(schema *smithy.Schema, path string, object map[string]any) (any, error) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		var err error
		if object[key], err = conform(schema.MapValue(), path+"."+key, object[key]); err != nil {
			return nil, err
		}
	}
	return object, nil
}

func conformList(schema *smithy.Schema, path string, value any) (any, error) {
	list, ok := value.([]any)
	if !ok {
		return nil, fmt.Errorf("%s must be a list, not %s", path, kindOf(value))
	}
	faults := make([]error, len(list))
	for i, item := range list {
		list[i], faults[i] = conform(schema.ListMember(), fmt.Sprintf("%s[%d]", path, i), item)
	}
	return list, errors.Join(faults...)
}

// conformScalar fails with the name of the kind of value that is due.
func conformScalar(kind smithy.ShapeType, value any) (any, error) {
	text := pyvalue.Str(value)
	switch kind {
	case smithy.ShapeTypeBoolean:
		if truth, err := argspec.Coerce(argspec.Bool, text); err == nil {
			return truth, nil
		}
		return nil, errors.New("true or false")
	case smithy.ShapeTypeByte, smithy.ShapeTypeShort, smithy.ShapeTypeInteger, smithy.ShapeTypeLong, smithy.ShapeTypeIntEnum:
		coerced, _ := argspec.Coerce(argspec.Int, text)
		if whole, ok := coerced.(*big.Int); ok && whole.IsInt64() {
			return whole.Int64(), nil
		}
		return nil, errors.New("a whole number")
	case smithy.ShapeTypeFloat, smithy.ShapeTypeDouble:
		coerced, _ := argspec.Coerce(argspec.Float, text)
		if number, ok := coerced.(float64); ok && !math.IsNaN(number) && !math.IsInf(number, 0) {
			return diff.Plain(number), nil
		}
		return nil, errors.New("a number")
	case smithy.ShapeTypeTimestamp:
		if (Doc{"time": value}).Time("time").IsZero() {
			return nil, errors.New("a time such as 2026-01-02T03:04:05Z")
		}
		return value, nil
	default:
		switch value.(type) {
		case string, int64, float64:
			return text, nil
		case bool: // YAML has forgotten whether it was true, yes or on; AWS's own flags are "true".
			return strings.ToLower(text), nil
		}
		return nil, errors.New("a string")
	}
}

// Settable returns a copy of those members of a record that a request of the given schema takes, apart from the tags.
// Whatever the service adds to its records, now or later, is thereby neither compared nor sent back.
func Settable(request *smithy.Schema, record Doc) Doc {
	settable := record.Pick(memberNames(request)...)
	delete(settable, "tags")
	return diff.Overlay(settable, nil)
}
