package ansible

import (
	"context"
	"errors"
)

var errVetted = errors.New("the plan goes no further while its options are vetted")

// Vetting reports whether the plan is being made only to see if it refuses its options, as is done for all the
// items of a for_each before any runs. Such a plan ends where it connects. A module that finds faults
// of the options only after that returns them early when this is true.
func (t *Task) Vetting() bool { return t.vetting }

// vet returns what the module refuses before it connects.
func (m Module[O]) vet(ctx context.Context, task *Task, options O) error {
	task.vetting = true
	err := recoverPanic(func() error {
		_, err := m.plan(ctx, task, options)
		return err
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // The plan may still be running, and no item will start.
	}
	task.vetting = false
	if errors.Is(err, errVetted) {
		return nil
	}
	return new(Plan).check(ctx, err)
}
