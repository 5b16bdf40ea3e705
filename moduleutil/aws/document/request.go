package document

import (
	"errors"
	"fmt"
	"reflect"

	smithy "github.com/aws/smithy-go"

	"longshore.containers/moduleutil/diff"
)

// Request maps a module's options to the members of an API request.
type Request struct {
	schema *smithy.Schema
	doc    Doc
	err    error
}

// NewRequest starts a request, or a part of one, of the given schema.
func NewRequest(schema *smithy.Schema) *Request { return &Request{schema: schema, doc: Doc{}} }

// Set fills a member from an option, as [Conform] would, with errors that name
// the option. It leaves out a zero value, such as "", nil or an empty map; an
// empty list and a pointer to zero are sent.
func (r *Request) Set(member, option string, value any) {
	schema := r.schema.Member(member)
	if schema == nil {
		panic(fmt.Sprintf("aws: %s has no member %s", r.schema.ID().Name, member))
	}
	given := reflect.ValueOf(value)
	if value == nil || given.IsZero() || given.Kind() == reflect.Map && given.Len() == 0 {
		return
	}
	conformed, err := conform(schema, option, diff.Plain(value))
	r.doc[member], r.err = conformed, errors.Join(r.err, err)
}

// Doc returns the request, or the faults of all the options.
func (r *Request) Doc() (Doc, error) {
	if r.err != nil {
		return nil, r.err
	}
	return r.doc, nil
}

// Faults gathers what is wrong with a task's options, so that one run reports it all.
type Faults []error

// If adds a fault if isWrong.
func (f *Faults) If(isWrong bool, format string, args ...any) {
	if isWrong {
		*f = append(*f, fmt.Errorf(format, args...))
	}
}

// Err returns nil, or the faults as [ansible.Plan.Refuse] takes them.
func (f Faults) Err() error { return errors.Join(f...) }
