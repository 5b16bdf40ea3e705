// Package pyvalue holds task arguments as Python would, because Ansible's
// coercions and messages depend on Python's types: 1 is not 1.0, integers have
// no upper bound, and a dict remembers the order of its keys.
//
// A value is nil, a bool, a string, a *big.Int, a float64, a []any or a *Dict.
package pyvalue

import (
	"iter"
	"maps"
	"math/big"
	"slices"
)

// Dict is a map that keeps its keys in the order they were first set.
// The zero value is empty and ready to use.
type Dict struct {
	keys   []string
	values map[string]any
}

// Get returns the value of key, or nil if there is none.
func (d *Dict) Get(key string) any { return d.values[key] }

// Has reports whether key is present, even with a nil value.
func (d *Dict) Has(key string) bool {
	_, ok := d.values[key]
	return ok
}

// Set adds key, or replaces its value in place.
func (d *Dict) Set(key string, value any) {
	if d.values == nil {
		d.values = map[string]any{}
	}
	if !d.Has(key) {
		d.keys = append(d.keys, key)
	}
	d.values[key] = value
}

// Len returns the number of keys.
func (d *Dict) Len() int { return len(d.keys) }

// All yields the entries in order.
func (d *Dict) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, key := range d.keys {
			if !yield(key, d.values[key]) {
				return
			}
		}
	}
}

// Clone returns a shallow copy.
func (d *Dict) Clone() *Dict {
	return &Dict{keys: slices.Clone(d.keys), values: maps.Clone(d.values)}
}

// TypeName returns the name of the value's Python type.
func TypeName(value any) string {
	switch value.(type) {
	case bool:
		return "bool"
	case string:
		return "str"
	case *big.Int:
		return "int"
	case float64:
		return "float"
	case []any:
		return "list"
	case *Dict:
		return "dict"
	}
	return "NoneType"
}

// Float returns the numeric value of a bool, an int or a float.
func Float(value any) (float64, bool) {
	switch value := value.(type) {
	case bool:
		if value {
			return 1, true
		}
		return 0, true
	case *big.Int:
		number, _ := value.Float64()
		return number, true
	case float64:
		return value, true
	}
	return 0, false
}

// Equal is Python's ==, under which True, 1 and 1.0 are one value.
func Equal(a, b any) bool {
	if x, ok := Float(a); ok {
		y, ok := Float(b)
		return ok && x == y
	}
	return Repr(a) == Repr(b)
}

// Truthy is Python's bool().
func Truthy(value any) bool {
	switch value := value.(type) {
	case string:
		return value != ""
	case []any:
		return len(value) > 0
	case *Dict:
		return value.Len() > 0
	}
	number, _ := Float(value)
	return number != 0
}

// Plain converts a value to ordinary Go types: a dict to map[string]any and an
// int to int64, or to float64 if it does not fit.
func Plain(value any) any {
	switch value := value.(type) {
	case *big.Int:
		if value.IsInt64() {
			return value.Int64()
		}
		number, _ := value.Float64()
		return number
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = Plain(item)
		}
		return list
	case *Dict:
		dict := make(map[string]any, value.Len())
		for key, item := range value.All() {
			dict[key] = Plain(item)
		}
		return dict
	}
	return value
}
