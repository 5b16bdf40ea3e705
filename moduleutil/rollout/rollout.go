// Package rollout waits for a change to converge and says why it did not.
//
// A platform supplies a [Target], whose Observe reads the state and hands it to
// a pure function that returns a [Verdict]. This package does the rest: polling,
// progress, the deadline, logs, the report and the way back.
package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/wait"
)

const (
	// LogLines is how much of a failed container's log a report holds.
	LogLines = 20
	// GiveUpAfter is how many failures of new tasks decide a rollout that the platform would retry forever.
	GiveUpAfter = 3

	defaultTimeout = 10 * time.Minute
	logsTimeout    = 15 * time.Second
	maxListed      = 10
)

// Options are the options of every module that rolls something out.
type Options struct {
	// Whether to wait until this change has converged: the new version at the
	// wanted count and healthy, the old tasks gone. The task fails as soon as it
	// is known that this will not happen. With `state=absent` it waits until the tasks are gone.
	Wait bool `arg:"wait" default:"false"`
	// Seconds to wait at most; 600 when omitted.
	WaitTimeout *int `arg:"wait_timeout"`
	// What to do when the rollout fails. `rollback` implies `wait`: it puts the
	// previous version back, waits for that, and still fails the task.
	OnFailure string `arg:"on_failure" choices:"leave,rollback" default:"leave"`
}

// Waits reports whether the task waits for its rollout.
func (o Options) Waits() bool { return o.Wait || o.OnFailure == "rollback" }

// Timeout returns wait_timeout or its default.
func (o Options) Timeout() time.Duration {
	if o.WaitTimeout == nil {
		return defaultTimeout
	}
	return wait.Seconds(*o.WaitTimeout)
}

// Verdict is what one observation says about a rollout.
type Verdict struct {
	State State
	// Progress is a line such as "2/3 running, 1 starting".
	Progress string
	// Cause is why it failed or, while in progress, what is holding it up.
	Cause       string
	FailedTasks []FailedTask // Newest first.
	Events      []string     // Oldest first.
}

// Target is something being rolled out.
type Target struct {
	// Name is what messages call it: "ECS service web in cluster prod".
	Name    string
	Poll    wait.Poll
	Observe func(context.Context) (Verdict, error)
	// Logs returns the last [LogLines] lines of a failed task. It may be nil.
	Logs func(context.Context, FailedTask) ([]string, error)
	// Revert puts the previous version back, unless the platform is already
	// doing so, and returns how to observe that. Nil means there is none.
	Revert func(context.Context) (observe func(context.Context) (Verdict, error), err error)
}

// Follow adds to plan the wait that the options ask for, if any, and stores its outcome in report.
func (o Options) Follow(plan *ansible.Plan, task *ansible.Task, target Target, report **Report) {
	if !o.Waits() {
		return
	}
	plan.Await("rolling out "+target.Name, func(ctx context.Context) (err error) {
		*report, err = target.Watch(ctx, task)
		return err
	})
	if o.OnFailure == "rollback" {
		plan.Rescue(func(ctx context.Context, cause error) error { return target.rollBack(ctx, task, *report, cause) })
	}
}

// Watch polls until the rollout ends, and returns an error unless it completed.
// The report is nil if the outcome is unknown because observing failed.
func (t Target) Watch(ctx context.Context, task *ansible.Task) (*Report, error) {
	started := wait.Now(ctx)
	var last Verdict
	err := t.Poll.Until(ctx, func(ctx context.Context) (done bool, err error) {
		if last, err = t.Observe(ctx); err == nil && last.State == InProgress {
			task.Progress(t.Name + ": " + last.Progress)
		}
		return last.State != InProgress, err
	})
	if errors.Is(err, wait.ErrTimeout) {
		last.State = TimedOut
		last.Cause = strings.TrimSuffix(fmt.Sprintf("%v with %s: %s", err, last.Progress, last.Cause), ": ")
	} else if err != nil {
		return nil, err
	}
	report := &Report{
		State:       last.State,
		Duration:    float64(wait.Now(ctx).Sub(started).Milliseconds()) / 1000,
		FailedTasks: append([]FailedTask{}, last.FailedTasks[:min(len(last.FailedTasks), maxListed)]...),
		Events:      append([]string{}, last.Events[max(len(last.Events)-maxListed, 0):]...),
		Logs:        []string{},
	}
	if last.State == Completed {
		return report, nil
	}
	report.Cause = strings.Join(strings.Fields(cmp.Or(last.Cause, "the platform gave no reason")), " ")
	t.readLogs(ctx, task, report)
	return report, errors.New(report.Cause)
}

// readLogs never fails: a log that cannot be read must not hide the cause.
func (t Target) readLogs(ctx context.Context, task *ansible.Task, report *Report) {
	if t.Logs == nil || len(report.FailedTasks) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, logsTimeout)
	defer cancel()
	lines, err := t.Logs(ctx, report.FailedTasks[0])
	for _, line := range lines[max(len(lines)-LogLines, 0):] {
		report.Logs = append(report.Logs, task.Mask(line))
	}
	if err != nil {
		report.LogsError = err.Error()
	}
}

func (t Target) rollBack(ctx context.Context, task *ansible.Task, report *Report, cause error) error {
	switch {
	case report == nil:
		return fmt.Errorf("%w; not rolled back, because the outcome is unknown", cause)
	case t.Revert == nil:
		return fmt.Errorf("%w; not rolled back, because this task replaced no earlier version", cause)
	}
	report.Rollback = Failed
	observe, err := t.Revert(ctx)
	if err == nil {
		var back *Report
		back, err = Target{Name: t.Name + " (rolling back)", Poll: t.Poll, Observe: observe}.Watch(ctx, task)
		if back != nil {
			report.Rollback = back.State
		}
	}
	if err != nil {
		return fmt.Errorf("%w; rolling back failed too: %w", cause, err)
	}
	return fmt.Errorf("%w; rolled back, and the previous version is running", cause)
}
