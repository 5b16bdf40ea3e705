// Package jsonschema declares the names that compose-go's validation takes from the library of that name.
//
// Package compose checks files against the schema itself, so that code never runs. The real package compiles
// its metaschemas at start-up, for half of docker_stack's time. go.mod puts this module in its place.
package jsonschema

import (
	"errors"
	"io"
)

var errNotLinked = errors.New("compose-go's validation is not linked into this program")

type (
	Compiler struct{}
	Schema   struct{}
	Format   struct {
		Name     string
		Validate func(any) error
	}
	ValidationError struct {
		error
		InstanceLocation []string
		ErrorKind        interface{ LocalizedString(printer any) string }
		Causes           []*ValidationError
	}
)

func NewCompiler() *Compiler                      { return nil }
func UnmarshalJSON(io.Reader) (any, error)        { return nil, errNotLinked }
func (*Compiler) AddResource(string, any) error   { return errNotLinked }
func (*Compiler) RegisterFormat(*Format)          {}
func (*Compiler) Compile(string) (*Schema, error) { return nil, errNotLinked }
func (*Schema) Validate(any) error                { return errNotLinked }
