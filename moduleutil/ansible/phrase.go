package ansible

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A phrasedError is a failure with the phrases that the original Python module has for it.
type phrasedError struct {
	cause   error
	phrases []string
}

func (e phrasedError) Unwrap() error { return e.cause }
func (e phrasedError) Error() string {
	return e.cause.Error() + " (" + strings.Join(e.phrases, ") (") + ")"
}

// WithPhrase adds to a failure the phrase by which playbooks know it from the original module, and match on it.
// A message has each phrase once, however many of its faults carry it. Nil stays nil.
func WithPhrase(err error, format string, args ...any) error {
	if parts := partsOf(err); parts != nil {
		phrased := make([]error, len(parts))
		for i, part := range parts {
			phrased[i] = WithPhrase(part, format, args...)
		}
		return joinFaults(phrased...)
	}
	phrase := fmt.Sprintf(format, args...)
	if err == nil || strings.Contains(err.Error(), "("+phrase+")") {
		return err
	}
	if earlier, ok := err.(phrasedError); ok { //nolint:errorlint // Only the outermost phrases end the message.
		return phrasedError{earlier.cause, append(slices.Clone(earlier.phrases), phrase)}
	}
	return phrasedError{err, []string{phrase}}
}

// StepWithPhrase is [WithPhrase] for the failure of a step or a check.
func StepWithPhrase(phrase string, step func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error { return WithPhrase(step(ctx), "%s", phrase) }
}

// phrasesOf returns the phrases that end an error's message.
func phrasesOf(err error) []string {
	var phrased phrasedError
	if errors.As(err, &phrased) && strings.HasSuffix(err.Error(), phrased.Error()) {
		return phrased.phrases
	}
	return nil
}

func withoutPhrases(err error) string {
	return strings.TrimSuffix(err.Error(), " ("+strings.Join(phrasesOf(err), ") (")+")")
}
