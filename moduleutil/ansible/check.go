package ansible

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const concurrentChecks = 8

// Check adds a check that may read. The runner makes all of them, at once, before
// any step and in check mode too, and reports every fault in one message.
// A check gives several with [errors.Join], and one that an earlier task may mend through [Task.Unmet].
func (p *Plan) Check(check func(context.Context) error) { p.checks = append(p.checks, check) }

// Refuse is [Plan.Check] for faults that are known already. It ignores nil.
func (p *Plan) Refuse(faults ...error) {
	for _, fault := range faults {
		if fault != nil {
			p.Check(func(context.Context) error { return fault })
		}
	}
}

// Refuse notes, in [Module.Validate], faults of the options that do not keep the module from planning.
// The task then fails before any step, and one message has these faults and the plan's. It ignores nil.
func (t *Task) Refuse(faults ...error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults = append(t.faults, faults...)
}

func (t *Task) refusals() []error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.faults)
}

// check returns the faults of the options, those of the plan's checks, and last the one that ended the planning.
func (p *Plan) check(ctx context.Context, ofOptions []error, planning error) error {
	outcomes, err := Map(ctx, p.checks, concurrentChecks, func(ctx context.Context, check func(context.Context) error) (error, error) {
		return check(ctx), nil
	})
	return joinFaults(slices.Concat(ofOptions, outcomes, []error{err, planning})...)
}

// joinFaults returns nil, the only fault, or a numbered list.
func joinFaults(errs ...error) error {
	var found faults
	found.add(errs...)
	switch len(found) {
	case 0:
		return nil
	case 1:
		return found[0]
	}
	return found
}

type faults []error

// add takes apart what [errors.Join] has joined, and leaves out repeats.
func (f *faults) add(errs ...error) {
	for _, err := range errs {
		switch parts := partsOf(err); {
		case err == nil:
		case parts != nil:
			f.add(parts...)
		case !slices.ContainsFunc(*f, func(known error) bool { return withoutPhrases(known) == withoutPhrases(err) }):
			*f = append(*f, err)
		}
	}
}

// partsOf returns the faults of a list, and nil for any other error.
func partsOf(err error) []error {
	if list, isList := err.(faults); isList { //nolint:errorlint // A list inside another error is one fault.
		return list
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok && err.Error() == errors.Join(joined.Unwrap()...).Error() {
		return joined.Unwrap()
	}
	return nil
}

func (f faults) Unwrap() []error { return f }

func (f faults) Error() string {
	parts := make([]string, len(f))
	var phrases []string
	for i, fault := range f {
		parts[i] = fmt.Sprintf("(%d) %s", i+1, withoutPhrases(fault))
		for _, phrase := range phrasesOf(fault) {
			if slices.Contains(phrases, phrase) {
				continue
			}
			phrases = append(phrases, phrase)
			parts[i] += " (" + phrase + ")"
		}
	}
	return fmt.Sprintf("checking the task: %d faults: %s", len(f), strings.Join(parts, "; "))
}
