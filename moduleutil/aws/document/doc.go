// Package document holds AWS requests and replies as plain maps, checked against the SDK's schemas. It makes no call.
package document

import (
	"slices"
	"strings"
	"time"
)

// Doc is a request or a reply, under the API's own keys.
//
// Its accessors take a path of keys joined by dots, and return the zero value
// for what is absent. What they return is part of the Doc, not a copy.
type Doc map[string]any

// Get returns the value at path, or nil.
func (d Doc) Get(path string) any {
	key, rest, nested := strings.Cut(path, ".")
	if nested {
		return asDoc(d[key]).Get(rest)
	}
	return d[key]
}

// String returns the string at path.
func (d Doc) String(path string) string {
	text, _ := d.Get(path).(string)
	return text
}

// Int returns the integer at path.
func (d Doc) Int(path string) int {
	if number, ok := d.Get(path).(int64); ok {
		return int(number)
	}
	number, _ := d.Get(path).(int)
	return number
}

// Bool returns the boolean at path.
func (d Doc) Bool(path string) bool { return d.Get(path) == true }

// Time returns the timestamp at path.
func (d Doc) Time(path string) time.Time {
	moment, _ := time.Parse(time.RFC3339Nano, d.String(path))
	return moment
}

// Doc returns the object at path, or nil.
func (d Doc) Doc(path string) Doc { return asDoc(d.Get(path)) }

// Docs returns the list of objects at path.
func (d Doc) Docs(path string) []Doc { return ListOf[Doc](d.Get(path)) }

// Strings returns the list of strings at path.
func (d Doc) Strings(path string) []string { return ListOf[string](d.Get(path)) }

// Pick returns a Doc with just those of the keys that d has.
func (d Doc) Pick(keys ...string) Doc {
	picked := Doc{}
	for _, key := range keys {
		if d[key] != nil {
			picked[key] = d[key]
		}
	}
	return picked
}

func asDoc(value any) Doc {
	if doc, ok := value.(Doc); ok {
		return doc
	}
	object, _ := value.(map[string]any)
	return object
}

// ListOf returns those items of a list that have the type Item.
func ListOf[Item any](value any) []Item {
	if typed, ok := value.([]Item); ok {
		return typed
	}
	list, _ := value.([]any)
	var items []Item
	for _, item := range list {
		if object, ok := item.(map[string]any); ok {
			item = Doc(object)
		}
		if typed, ok := item.(Item); ok {
			items = append(items, typed)
		}
	}
	return items
}

// KeepLastOfEachName takes out of the list under key the entries whose name comes again later.
// AWS keeps one variable of a name and does not say which, so the choice is made before it is sent.
func (d Doc) KeepLastOfEachName(key string) {
	entries := d.Docs(key)
	var kept []Doc
	for i, entry := range entries {
		hasSameName := func(other Doc) bool { return other["name"] == entry["name"] }
		if !slices.ContainsFunc(entries[i+1:], hasSameName) {
			kept = append(kept, entry)
		}
	}
	if len(kept) < len(entries) {
		d[key] = kept
	}
}
