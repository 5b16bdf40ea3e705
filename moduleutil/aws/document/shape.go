package document

import (
	"maps"
	"math"
	"slices"
	"time"

	smithy "github.com/aws/smithy-go"
	smithydocument "github.com/aws/smithy-go/document"
	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

// shaped is a conformed document that the SDK can encode as it would its own struct.
type shaped struct {
	schema *smithy.Schema
	doc    map[string]any
}

func (s shaped) Serialize(out smithy.ShapeSerializer) { writeShape(out, s.schema, s.doc) }

func writeShape(out smithy.ShapeSerializer, schema *smithy.Schema, value any) {
	object, _ := value.(map[string]any)
	keys := slices.Sorted(maps.Keys(object))
	switch schema.Type() {
	case smithy.ShapeTypeStructure:
		out.WriteStruct(schema)
		for _, key := range keys {
			writeShape(out, schema.Member(key), object[key])
		}
		out.CloseStruct()
	case smithy.ShapeTypeUnion:
		out.WriteUnion(schema, schema.Member(keys[0]))
		writeShape(out, schema.Member(keys[0]), object[keys[0]])
		out.CloseUnion()
	case smithy.ShapeTypeMap:
		out.WriteMap(schema)
		for _, key := range keys {
			out.WriteKey(schema.MapKey(), key)
			writeShape(out, schema.MapValue(), object[key])
		}
		out.CloseMap()
	case smithy.ShapeTypeList, smithy.ShapeTypeSet:
		out.WriteList(schema)
		for _, item := range value.([]any) {
			writeShape(out, schema.ListMember(), item)
		}
		out.CloseList()
	case smithy.ShapeTypeDocument:
		out.WriteDocument(schema, freeForm(value))
	case smithy.ShapeTypeTimestamp:
		out.WriteTime(schema, Doc{"time": value}.Time("time"))
	default:
		writeScalar(out, schema, value)
	}
}

func writeScalar(out smithy.ShapeSerializer, schema *smithy.Schema, value any) {
	switch value := value.(type) {
	case bool:
		out.WriteBool(schema, value)
	case int64:
		out.WriteInt64(schema, value)
	case float64:
		out.WriteFloat64(schema, value)
	case string:
		out.WriteString(schema, value)
	}
}

func freeForm(value any) smithydocument.Value {
	switch value := value.(type) {
	case nil:
		return smithydocument.Null{}
	case bool:
		return smithydocument.Boolean(value)
	case string:
		return smithydocument.String(value)
	case []any:
		list := smithydocument.List{}
		for _, item := range value {
			list = append(list, freeForm(item))
		}
		return list
	case map[string]any:
		members := map[string]smithydocument.Value{}
		for key, item := range value {
			members[key] = freeForm(item)
		}
		return smithydocument.Structure{Members: members}
	}
	return smithydocument.Number(pyvalue.JSON(value))
}

// ReadShape reads a reply as botocore does: it drops nulls and the keys that
// the schema lacks, and prints timestamps in ISO 8601.
func ReadShape(schema *smithy.Schema, raw gjson.Result) any {
	switch schema.Type() {
	case smithy.ShapeTypeStructure, smithy.ShapeTypeUnion, smithy.ShapeTypeMap:
		object := map[string]any{}
		for key, item := range raw.ForEach {
			member := schema.MapValue()
			if schema.Type() != smithy.ShapeTypeMap {
				member = schema.Member(key.Str)
			}
			if member != nil && item.Type != gjson.Null {
				object[key.Str] = ReadShape(member, item)
			}
		}
		return object
	case smithy.ShapeTypeList, smithy.ShapeTypeSet:
		list := []any{}
		for _, item := range raw.Array() {
			list = append(list, ReadShape(schema.ListMember(), item))
		}
		return list
	case smithy.ShapeTypeTimestamp:
		if raw.Type == gjson.Number {
			return isoTime(time.UnixMicro(int64(math.Round(raw.Num * 1e6))))
		}
		return isoTime(raw.Time())
	case smithy.ShapeTypeByte, smithy.ShapeTypeShort, smithy.ShapeTypeInteger, smithy.ShapeTypeLong:
		return raw.Int()
	default:
		return diff.Plain(raw.Value())
	}
}

func isoTime(moment time.Time) string {
	if moment.Nanosecond() == 0 {
		return moment.UTC().Format("2006-01-02T15:04:05-07:00")
	}
	return moment.UTC().Format("2006-01-02T15:04:05.000000-07:00")
}

// Serializable returns a document in the form in which the SDK encodes a request.
func Serializable(schema *smithy.Schema, doc Doc) smithy.Serializable { return shaped{schema, doc} }
