package document

import (
	"maps"
	"slices"

	smithy "github.com/aws/smithy-go"

	"longshore.containers/moduleutil/diff"
)

// blankMeansSomething lists the members that stay as they are: a variable may be empty, and so may an argument or a
// scratch volume's settings. A blank subnet or group is a template's mistake, and leaving it out would pick the VPC's default.
var blankMeansSomething = []string{"value", "command", "entryPoint", "args", "emptyDir", "subnets", "securityGroups"}

// emptyIsBlank lists the members whose empty list says nothing. Sent, it would take a service's own away.
var emptyIsBlank = []string{"subnets", "securityGroups"}

// WithoutBlanks returns a copy of a definition without the empty strings that templates and consoles
// write for "not set", nor the objects that hold nothing else. The values of a map, such as labels, stay.
func WithoutBlanks(schema *smithy.Schema, definition Doc) Doc {
	copied := diff.Overlay(definition, nil)
	dropBlanks(schema, copied)
	return copied
}

// dropBlanks edits an object in place, and returns what is left of any value: nil if nothing is.
func dropBlanks(schema *smithy.Schema, value any) any {
	switch value := value.(type) {
	case string:
		if value == "" {
			return nil
		}
	case []any:
		if schema.Type() == smithy.ShapeTypeList {
			return dropBlankItems(schema, value)
		}
	case map[string]any:
		isStructure := schema.Type() == smithy.ShapeTypeStructure || schema.Type() == smithy.ShapeTypeUnion
		if isStructure && !dropBlankMembers(schema, value) {
			return nil
		}
	}
	return value
}

func dropBlankItems(schema *smithy.Schema, list []any) []any {
	kept := []any{}
	for _, item := range list {
		if item = dropBlanks(schema.ListMember(), item); item != nil {
			kept = append(kept, item)
		}
	}
	return kept
}

// dropBlankMembers reports whether the object still says anything. An unknown key stays, for [Conform] to refuse.
func dropBlankMembers(schema *smithy.Schema, object map[string]any) bool {
	for key, item := range object {
		list, isList := item.([]any)
		switch member := findMember(schema, key); {
		case member == nil:
		case isList && len(list) == 0 && slices.Contains(emptyIsBlank, member.MemberName()):
			object[key] = nil
		case !slices.Contains(blankMeansSomething, member.MemberName()):
			object[key] = dropBlanks(member, item)
		}
	}
	maps.DeleteFunc(object, func(_ string, item any) bool { return item == nil })
	return len(object) > 1 || len(object) == 1 && object["value"] != ""
}
