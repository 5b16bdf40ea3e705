package aws

import (
	"context"
	"errors"
	"fmt"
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

// WithPhrase adds to the failure of a step or a check the phrase that community.aws has for it, which playbooks match on.
func WithPhrase(phrase string, step func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error { return withPhrase(step(ctx), phrase) }
}

// withPhrase leaves joined faults joined, so that the runner still counts them.
func withPhrase(err error, phrase string) error {
	joined, isJoined := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !isJoined || err.Error() != errors.Join(joined.Unwrap()...).Error():
		return fmt.Errorf("%w (%s)", err, phrase)
	}
	var faults []error
	for _, fault := range joined.Unwrap() {
		faults = append(faults, withPhrase(fault, phrase))
	}
	return errors.Join(faults...)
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
