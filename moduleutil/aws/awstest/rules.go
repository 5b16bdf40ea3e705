package awstest

import (
	"slices"
	"strings"
	"testing"

	smithy "github.com/aws/smithy-go"

	"longshore.containers/moduleutil/diff"
)

// CheckRules fails the test on each path of the rules that the schema lacks, or has with another type.
// Such a rule would do nothing, in silence.
func CheckRules(t testing.TB, rules diff.Rules, schema *smithy.Schema, namesOrARNs ...string) {
	t.Helper()
	for _, path := range rules.Sets {
		if member := memberAt(schema, path); member == nil || member.Type() != smithy.ShapeTypeList {
			t.Errorf("Sets: %s is no list in %s", path, schema.ID().Name)
		}
	}
	for _, path := range namesOrARNs {
		if member := memberAt(schema, path); member == nil || member.Type() != smithy.ShapeTypeString {
			t.Errorf("Names: %s is no string in %s", path, schema.ID().Name)
		}
	}
	for path, value := range rules.Defaults {
		if member := memberAt(schema, path); member == nil || !slices.Contains(typesOf(value), member.Type()) {
			t.Errorf("Defaults: %s is no %T in %s", path, value, schema.ID().Name)
		}
	}
}

func memberAt(schema *smithy.Schema, path string) *smithy.Schema {
	for key := range strings.SplitSeq(path, ".") {
		if schema.Type() == smithy.ShapeTypeList {
			schema = schema.ListMember()
		}
		schema = schema.Member(key)
		if schema == nil {
			return nil
		}
	}
	return schema
}

func typesOf(value any) []smithy.ShapeType {
	switch diff.Plain(value).(type) {
	case bool:
		return []smithy.ShapeType{smithy.ShapeTypeBoolean}
	case int64:
		return []smithy.ShapeType{smithy.ShapeTypeInteger, smithy.ShapeTypeLong}
	case string:
		return []smithy.ShapeType{smithy.ShapeTypeString, smithy.ShapeTypeEnum}
	case []any:
		return []smithy.ShapeType{smithy.ShapeTypeList}
	}
	return nil
}
