package compose

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/compose-spec/compose-go/v2/schema"
)

// A shape is a node of the Specification's JSON schema, as far as a file is checked against it.
type shape struct {
	Ref               string `json:"$ref"`
	Type              typeNames
	Enum, Required    []string
	Properties        map[string]*shape
	PatternProperties map[string]*shape
	Items             *shape
	OneOf, AllOf      []*shape
	Definitions       map[string]*shape `json:"$defs"`

	// name is that of the definition which Ref pointed to.
	name string
}

type typeNames []string

func (t *typeNames) UnmarshalJSON(text []byte) error {
	*t = strings.FieldsFunc(string(text), func(r rune) bool { return r < 'a' || r > 'z' })
	return nil
}

// specification returns the shape of a whole file, with every reference resolved.
var specification = sync.OnceValue(func() *shape {
	root := &shape{}
	if err := json.Unmarshal([]byte(schema.Schema), root); err != nil {
		panic("compose-go's schema: " + err.Error())
	}
	root.resolve(root.Definitions)
	root.member("services").member("").Properties["cgroupns_mode"] = &shape{}                   // Only `docker stack deploy` has it.
	root.member("secrets").member("").Properties["content"] = &shape{Type: typeNames{"string"}} // The Specification has it only for a config.
	return root
})

func (s *shape) resolve(definitions map[string]*shape) {
	if s == nil || s.name != "" {
		return
	}
	if s.Ref != "" {
		definition := definitions[path.Base(s.Ref)]
		definition.resolve(definitions)
		definition.name = path.Base(s.Ref)
		*s = *definition
		return
	}
	for _, part := range slices.Concat(slices.Collect(maps.Values(s.Properties)), slices.Collect(maps.Values(s.PatternProperties)), s.OneOf, s.AllOf) {
		part.resolve(definitions)
	}
	s.Items.resolve(definitions)
	for _, part := range s.AllOf {
		s.Type = typeNames{"object"}
		if s.Properties == nil {
			s.Properties = map[string]*shape{}
		}
		maps.Copy(s.Properties, part.Properties)
	}
}

// as returns the form of the shape that has one of the types, or nil.
func (s *shape) as(types ...string) *shape {
	for _, form := range append([]*shape{s}, s.OneOf...) {
		if slices.ContainsFunc(form.Type, func(name string) bool { return slices.Contains(types, name) }) {
			return form
		}
	}
	return nil
}

// member returns the shape under a key, or nil. Where the user names the keys, it is the same for all.
func (s *shape) member(key string) *shape {
	if s.Properties != nil {
		return s.Properties[key]
	}
	for _, member := range s.PatternProperties {
		return member
	}
	return nil
}

// expected says what a value of the shape must be.
func (s *shape) expected() string {
	var kinds []string
	for _, kind := range [][2]string{{"string", "a string"}, {"integer", "a number"}, {"number", "a number"}, {"boolean", "a boolean"}, {"array", "a list"}, {"object", "a mapping"}} {
		if s.as(kind[0]) != nil {
			kinds = append(kinds, kind[1])
		}
	}
	return strings.Join(slices.Compact(kinds), " or ")
}
