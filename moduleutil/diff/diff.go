// Package diff compares what is with what is wanted.
//
// Both sides go through the same [Rules], which drop the server's defaults and
// sort what has no order. One comparison of the results then gives the request
// ([Keys]) and what --diff shows ([Fields]).
package diff

import (
	"maps"
	"reflect"
	"slices"
)

// Equal reports whether two values have the same JSON form.
func Equal(a, b any) bool { return reflect.DeepEqual(Plain(a), Plain(b)) }

// Keys returns, sorted, the keys that differ between two objects.
func Keys(before, after map[string]any) []string {
	var keys []string
	for _, key := range allKeys(before, after) {
		if !Equal(before[key], after[key]) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Fields cuts two objects down to the fields that differ, at any depth.
// In lists of named objects it keeps the items that differ, with their names.
func Fields(before, after any) (was, now map[string]any) {
	beforeObject, _ := Plain(before).(map[string]any)
	afterObject, _ := Plain(after).(map[string]any)
	return differingFields(beforeObject, afterObject)
}

func differingFields(before, after map[string]any) (was, now map[string]any) {
	was, now = map[string]any{}, map[string]any{}
	for _, key := range allKeys(before, after) {
		if reflect.DeepEqual(before[key], after[key]) {
			continue
		}
		old, updated := differingParts(before[key], after[key])
		if old != nil {
			was[key] = old
		}
		if updated != nil {
			now[key] = updated
		}
	}
	return was, now
}

func differingParts(before, after any) (was, now any) {
	switch before := before.(type) {
	case map[string]any:
		if after, ok := after.(map[string]any); ok {
			return differingFields(before, after)
		}
	case []any:
		if after, ok := after.([]any); ok {
			return differingItems(before, after)
		}
	}
	return before, after
}

func differingItems(before, after []any) (was, now []any) {
	beforeByName, beforeNamed := byName(before)
	afterByName, afterNamed := byName(after)
	if !beforeNamed || !afterNamed || reflect.DeepEqual(beforeByName, afterByName) {
		return before, after
	}
	named := func(items map[string]any) []any {
		list := []any{}
		for _, name := range slices.Sorted(maps.Keys(items)) {
			item := items[name].(map[string]any)
			item["name"] = name
			list = append(list, item)
		}
		return list
	}
	old, updated := differingFields(beforeByName, afterByName)
	return named(old), named(updated)
}

// byName indexes a list if every item is an object with a name of its own.
func byName(list []any) (map[string]any, bool) {
	index := map[string]any{}
	for _, item := range list {
		object, _ := item.(map[string]any)
		name, _ := object["name"].(string)
		if name == "" || index[name] != nil {
			return nil, false
		}
		index[name] = object
	}
	return index, true
}

func allKeys(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
