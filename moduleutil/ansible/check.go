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

// check returns the faults of the plan's checks, and last the one that ended the planning, if any.
func (p *Plan) check(ctx context.Context, planning error) error {
	outcomes, err := Map(ctx, p.checks, concurrentChecks, func(ctx context.Context, check func(context.Context) error) (error, error) {
		return check(ctx), nil
	})
	var found faults
	found.add(append(outcomes, err, planning)...)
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
		joined, isJoined := err.(interface{ Unwrap() []error })
		switch {
		case err == nil:
		case isJoined && err.Error() == errors.Join(joined.Unwrap()...).Error():
			f.add(joined.Unwrap()...)
		case !slices.ContainsFunc(*f, func(known error) bool { return known.Error() == err.Error() }):
			*f = append(*f, err)
		}
	}
}

func (f faults) Unwrap() []error { return f }

func (f faults) Error() string {
	parts := make([]string, len(f))
	for i, fault := range f {
		parts[i] = fmt.Sprintf("(%d) %v", i+1, fault)
	}
	return fmt.Sprintf("checking the task: %d faults: %s", len(f), strings.Join(parts, "; "))
}
