package aws

import (
	"context"
	"slices"

	"longshore.containers/moduleutil/aws/document"
)

// Step returns a step for a plan that makes one [Call] and has no use for the
// reply. An error with one of the excused codes counts as success.
func Step[In, Out, Options any](operation Operation[In, Out, Options], request document.Doc, excused ...string) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := Call(ctx, operation, request)
		if slices.ContainsFunc(excused, func(code string) bool { return Is(err, code) }) {
			return nil
		}
		return err
	}
}

// Then calls note once a step has succeeded, so that a later failure can report what did happen.
func Then(step func(context.Context) error, note func()) func(context.Context) error {
	return func(ctx context.Context) error {
		err := step(ctx)
		if err == nil {
			note()
		}
		return err
	}
}
