package docker

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
)

// Filters are the values of each filter of a list or a prune.
type Filters map[string][]string

// NewFilters reads an option in which each filter has a value or a list of them.
func NewFilters(option map[string]any) Filters {
	filters := Filters{}
	for key, given := range option {
		values, isList := given.([]any)
		if !isList {
			values = []any{given}
		}
		for _, value := range values {
			filters[key] = append(filters[key], Strings(map[string]any{key: value})[key])
		}
	}
	return filters
}

// CheckFilters refuses a filter whose value is a dict or a nested list, which the engine would get as its Python text.
func CheckFilters(option string, filters map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(filters)) {
		values, isList := filters[key].([]any)
		if !isList {
			values = []any{filters[key]}
		}
		for _, value := range values {
			if CheckScalars(option, map[string]any{key: value}) != nil {
				return fmt.Errorf("%s: filter '%s' takes a value or a list of them, such as key=value", option, key)
			}
		}
	}
	return nil
}

// Query returns the filters as the engine takes them.
func (f Filters) Query() url.Values {
	encoded, _ := json.Marshal(f)
	return url.Values{"filters": {string(encoded)}}
}
