package awstest

import (
	"reflect"
	"strings"
	"testing"
	"time"

	smithy "github.com/aws/smithy-go"
)

// CheckFields fails unless every field of T, at any depth, is a member of the schema.
func CheckFields[T any](t testing.TB, schema *smithy.Schema) {
	t.Helper()
	checkFields(t, reflect.TypeFor[T](), schema, "")
}

func checkFields(t testing.TB, kind reflect.Type, schema *smithy.Schema, path string) {
	t.Helper()
	for kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
		kind = kind.Elem()
	}
	if kind.Kind() != reflect.Struct || kind == reflect.TypeFor[time.Time]() {
		return
	}
	for field := range kind.Fields() {
		member := path + strings.ToLower(field.Name[:1]) + field.Name[1:]
		if memberAt(schema, member) == nil {
			t.Errorf("%s has no member %s", schema.ID().Name, member)
		}
		checkFields(t, field.Type, schema, member+".")
	}
}
