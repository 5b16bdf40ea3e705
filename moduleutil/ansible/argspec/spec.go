// Package argspec validates a module's arguments as ansible-core 2.20 does, with
// the same coercions and messages, and binds them to a struct.
//
// Options are declared as tagged fields:
//
//	type options struct {
//		Name  string   `arg:"name,required" aliases:"service"`
//		State string   `arg:"state" choices:"present,absent" default:"present"`
//		Count *int     `arg:"count"`
//		Token string   `arg:"token,no_log" env:"APP_TOKEN"`
//		Hosts []string `arg:"hosts"`
//	}
//
// The arg tag holds the name and the flags required, no_log, not_secret (a name
// that only looks like a password) and apply_defaults. The other tags are
// aliases, choices, default (JSON for a list or dict), env, type and elements
// (where the Go type does not say: path, bytes, bits, json), removed_in and
// deprecated_aliases (old=2.0.0).
//
// A struct field holds nested options, and an embedded struct adds its options
// to its parent's. A pointer, slice or map stays nil when the option is omitted
// or null, so that omitted can be told from zero or empty. A struct with a
// Rules method gets the checks between options.
//
// [For] reads the declaration, [Spec.Validate] checks and coerces the untyped
// arguments, and [Bind] fills the struct.
package argspec

import "reflect"

// Type is the name Ansible gives to an option's type.
type Type string

// The types an option can have.
const (
	Str     Type = "str"
	Bool    Type = "bool"
	Int     Type = "int"
	Float   Type = "float"
	List    Type = "list"
	Dict    Type = "dict"
	Path    Type = "path"
	Raw     Type = "raw"
	JSON    Type = "json"
	JSONArg Type = "jsonarg"
	Bytes   Type = "bytes"
	Bits    Type = "bits"
)

// Spec is one level of options and the rules between them.
type Spec struct {
	Options []Option
	Rules   Rules
}

// Option describes one option. Default and Choices hold [pyvalue] values.
type Option struct {
	Name          string
	Type          Type
	Elements      Type
	Required      bool
	Default       any
	Choices       []any
	Aliases       []string
	Env           []string
	NoLog         bool
	NotSecret     bool
	ApplyDefaults bool
	// Nested holds the options of a dict, or of each dict in a list.
	Nested *Spec
	// RemovedIn deprecates the option; it is the version that will drop it.
	RemovedIn string
	// DeprecatedAliases maps an alias to the version that will drop it.
	DeprecatedAliases map[string]string

	// Owner and Field say where the option was declared, for binding and docs.
	Owner reflect.Type
	Field reflect.StructField
}

// Rules are the checks between the options of one level.
type Rules struct {
	MutuallyExclusive [][]string
	RequiredTogether  [][]string
	RequiredOneOf     [][]string
	RequiredIf        []RequiredIf
	RequiredBy        []RequiredBy
}

// RequiredIf needs all of Needs, or with Any one of them, when Option equals Value.
type RequiredIf struct {
	Option string
	Value  any
	Needs  []string
	Any    bool
}

// RequiredBy needs all of Needs when Option is set.
type RequiredBy struct {
	Option string
	Needs  []string
}

// Ruled is an options struct that has rules between its options.
type Ruled interface {
	Rules() Rules
}

// spellings returns the option's name, then its aliases.
func (o *Option) spellings() []string {
	return append([]string{o.Name}, o.Aliases...)
}
