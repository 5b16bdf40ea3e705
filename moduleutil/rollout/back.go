package rollout

import (
	"context"
	"errors"
	"fmt"

	"longshore.containers/moduleutil/ansible"
)

// NoRollback is the error of a [Target.Revert] that rightly puts nothing back. It says why.
type NoRollback string

// The reasons that every platform has.
const (
	NothingReplaced NoRollback = "this task replaced no earlier version"
	NothingWorked   NoRollback = "no earlier version is known to have worked"
)

func (n NoRollback) Error() string { return string(n) }

func (t Target) rollBackAfter(ctx context.Context, task *ansible.Task, report *Report, last Verdict, cause error) error {
	switch {
	case report == nil:
		return declined(cause, "the outcome is unknown")
	case last.State == Completed: // Only tidying up has failed.
		return cause
	case last.State == TimedOut && last.OnSchedule:
		return declined(cause, "all is healthy and on schedule: the rollout goes on")
	}
	var err error
	report.Rollback, err = t.RollBack(ctx, task)
	return Outcome(cause, err, rolledBack)
}

const rolledBack = "rolled back, and the previous version is running"

// callOff reverts a rollout for the failure of another. The report may be nil.
func (t Target) callOff(ctx context.Context, task *ansible.Task, report *Report, cause error) error {
	if t.CallOff != nil {
		t.CallOff(cause)
	}
	state, err := t.RollBack(ctx, task)
	if errors.Is(err, NothingReplaced) {
		return nil
	}
	if report != nil {
		report.Rollback = state
	}
	return t.remark(Outcome(fmt.Errorf("rolling out %s: %w", t.Name, cause), err, rolledBack))
}

// RollBack reverts the target and waits for that. The state is empty if there is no way back.
func (t Target) RollBack(ctx context.Context, task *ansible.Task) (State, error) {
	if t.Revert == nil {
		return "", NothingReplaced
	}
	observe, err := t.Revert(ctx)
	if errors.As(err, new(NoRollback)) {
		return "", err
	}
	if err != nil {
		return Failed, err
	}
	back := Target{Name: t.Name + " (rolling back)", Poll: t.Poll, ExtendsDeadline: t.ExtendsDeadline, Observe: observe, Advance: t.Advance, Finally: t.Finally}
	report, err := back.Watch(ctx, task)
	if report == nil {
		return Failed, err
	}
	return report.State, err
}

// Outcome adds to a failure what came of [Target.RollBack], which is success if it had no error.
func Outcome(cause, goingBack error, success string) error {
	var reason NoRollback
	switch {
	case errors.As(goingBack, &reason):
		return declined(cause, reason)
	case goingBack != nil:
		// Only its text: a stale write while going back must not have the runner deploy again.
		return fmt.Errorf("%w; rolling back failed too: %s", cause, goingBack.Error())
	}
	return fmt.Errorf("%w; %s", cause, success)
}

func declined(cause error, reason NoRollback) error {
	return fmt.Errorf("%w; not rolled back, because %w", cause, reason)
}

func (t Target) remark(cause error) error {
	if t.Remarks == nil {
		return cause
	}
	for _, remark := range t.Remarks() {
		cause = fmt.Errorf("%w; %s", cause, remark)
	}
	return cause
}
