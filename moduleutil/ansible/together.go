package ansible

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Reversible is an options struct whose task can go back when it fails.
type Reversible interface {
	RollsBack() bool
}

// A Reversal is an item's part in rollback_together. Both functions may write.
type Reversal struct {
	// Undo takes the item back for another's failure. It returns the item's own failure, which wraps cause, or nil if there was nothing to take back.
	Undo func(ctx context.Context, cause error) error
	// Keep, if set, is called once every item has succeeded.
	Keep func(context.Context)
	// IsUndecided marks an item that has failed with its change still under way, as at a deadline. That takes no other item back.
	IsUndecided bool
}

// RollsBackTogether reports whether the task is an item under rollback_together.
func (t *Task) RollsBackTogether() bool { return t.shared != nil && t.shared.rollsBackTogether }

func checkReversible(task *Task, options any) error {
	switch reversible, can := options.(Reversible); {
	case !task.RollsBackTogether(), can && reversible.RollsBack():
		return nil
	case can:
		return errors.New("rollback_together needs on_failure: rollback")
	}
	return fmt.Errorf("rollback_together is for modules that have on_failure, and %s has not", task.name)
}

// settleTogether keeps what all items have done, or undoes what they have if one has failed.
func settleTogether[O any](ctx context.Context, items []item[O], concurrency int) {
	isUndecided := func(it item[O]) bool {
		return it.plan != nil && it.plan.Reversal != nil && it.plan.Reversal.IsUndecided
	}
	culprit := slices.IndexFunc(items, func(it item[O]) bool { return it.err != nil && !isUndecided(it) })
	allSucceeded := !slices.ContainsFunc(items, func(it item[O]) bool { return it.err != nil })
	sideBySide(items, concurrency, func(it *item[O]) {
		if it.plan == nil || it.plan.Reversal == nil || it.task.checkMode {
			return
		}
		reversal, writing := it.plan.Reversal, context.WithValue(ctx, writerKey{}, it.task)
		switch {
		case allSucceeded && reversal.Keep != nil:
			reversal.Keep(writing)
		case culprit >= 0 && (it.err == nil || reversal.IsUndecided):
			cause := errors.New(items[culprit].name + " failed")
			if err := recoverPanic(func() error { return reversal.Undo(writing, cause) }); err != nil {
				it.err = err
			}
		}
	})
}
