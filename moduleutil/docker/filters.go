package docker

import (
	"encoding/json"
	"net/url"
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

// Query returns the filters as the engine takes them.
func (f Filters) Query() url.Values {
	encoded, _ := json.Marshal(f)
	return url.Values{"filters": {string(encoded)}}
}
