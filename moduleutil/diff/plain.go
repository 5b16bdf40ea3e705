package diff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
)

// Plain returns a deep copy of value's JSON form: nil, bool, string, int64,
// float64 (only for what is not whole), []any and map[string]any.
// It panics on a value that has no JSON form.
func Plain(value any) any {
	switch value := value.(type) {
	case nil, bool, string, int64:
		return value
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) { // Ansible sends these, although JSON has no form for them.
			return value
		}
	case map[string]any:
		if value == nil {
			return nil
		}
		object := make(map[string]any, len(value))
		for key, item := range value {
			object[key] = Plain(item)
		}
		return object
	case []any:
		if value == nil {
			return nil
		}
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = Plain(item)
		}
		return list
	}
	return plainOf(reflect.ValueOf(value))
}

// plainOf spares the commonest Go values the way through JSON text. A type without methods has no JSON form of its own.
func plainOf(value reflect.Value) any {
	kind := value.Kind()
	switch {
	case kind == reflect.Pointer && value.IsNil():
		return nil
	case value.NumMethod() > 0:
	case (kind == reflect.Map || kind == reflect.Slice) && value.IsNil():
		return nil
	case value.CanInt():
		return value.Int()
	case value.CanUint() && value.Uint() <= math.MaxInt64:
		return int64(value.Uint())
	case kind == reflect.Pointer && value.Elem().Kind() != reflect.Struct:
		return plainOf(value.Elem())
	}
	return throughJSON(value.Interface())
}

func throughJSON(value any) any {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("diff: %T has no JSON form: %v", value, err))
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var plain any
	if err := decoder.Decode(&plain); err != nil {
		panic(fmt.Sprintf("diff: %T has no JSON form: %v", value, err))
	}
	return withGoNumbers(plain)
}

func withGoNumbers(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		number, _ := value.Float64()
		return number
	case []any:
		for i, item := range value {
			value[i] = withGoNumbers(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = withGoNumbers(item)
		}
	}
	return value
}
