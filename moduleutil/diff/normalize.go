package diff

import (
	"reflect"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// Rules say which differences between two objects mean nothing.
// A path is keys joined by dots; it passes through lists without naming an index.
type Rules struct {
	// Defaults maps a path to the value that is the same as leaving it out.
	Defaults map[string]any
	// Sets are the paths of lists whose order means nothing.
	Sets []string
}

// Normalize returns a copy of object without defaults, nulls, empty lists and
// empty objects, and with its sets sorted.
func (r Rules) Normalize(object any) map[string]any {
	normal, _ := r.normalize("", Plain(object)).(map[string]any)
	if normal == nil {
		return map[string]any{}
	}
	return normal
}

func (r Rules) normalize(path string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			inner := strings.TrimPrefix(path+"."+key, ".")
			item = r.normalize(inner, item)
			if usual, ok := r.Defaults[inner]; item == nil || ok && reflect.DeepEqual(item, Plain(usual)) {
				delete(value, key)
			} else {
				value[key] = item
			}
		}
		if len(value) == 0 {
			return nil
		}
	case []any:
		if len(value) == 0 {
			return nil
		}
		for i, item := range value {
			value[i] = r.normalize(path, item)
		}
		if slices.Contains(r.Sets, path) {
			sortSet(value)
		}
	}
	return value
}

func sortSet(items []any) {
	type entry struct {
		text string
		item any
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{pyvalue.JSON(item), item}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.text, b.text) })
	for i := range entries {
		items[i] = entries[i].item
	}
}

// Overlay returns a copy of base with the fields of change put over it.
// Objects merge at every depth; anything else is replaced.
func Overlay(base, change any) map[string]any {
	merged, _ := overlay(Plain(base), Plain(change)).(map[string]any)
	return merged
}

func overlay(base, change any) any {
	baseObject, baseIsObject := base.(map[string]any)
	changeObject, changeIsObject := change.(map[string]any)
	switch {
	case change == nil:
		return base
	case !baseIsObject || !changeIsObject:
		return change
	}
	for key, item := range changeObject {
		baseObject[key] = overlay(baseObject[key], item)
	}
	return baseObject
}
