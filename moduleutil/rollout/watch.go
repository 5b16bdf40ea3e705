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
	logsTimeout = 15 * time.Second
	maxListed   = 10
)

// Watch polls until the rollout ends, and returns an error unless it completed.
// The report is nil if the outcome is unknown because observing failed.
func (t Target) Watch(ctx context.Context, task *ansible.Task) (*Report, error) {
	report, _, err := t.watch(ctx, task)
	return report, err
}

func (t Target) watch(ctx context.Context, task *ansible.Task) (*Report, Verdict, error) {
	started := wait.Now(ctx)
	last, err := t.poll(ctx, task)
	var report *Report
	if err == nil {
		report = t.report(ctx, task, last, wait.Now(ctx).Sub(started))
	}
	if err == nil && last.State != Completed {
		err = errors.New(report.Cause)
	}
	if t.Finally != nil {
		graceful, cancel := ansible.WithGracePeriod(ctx)
		defer cancel()
		err = errors.Join(err, t.Finally(graceful, last))
	}
	return report, last, err
}

// poll returns the verdict that ends the rollout, which at the deadline is TimedOut.
func (t Target) poll(ctx context.Context, task *ansible.Task) (last Verdict, err error) {
	poll, granted := t.Poll, time.Duration(0)
	for {
		err = poll.Until(ctx, func(ctx context.Context) (done bool, err error) {
			verdict, err := t.Observe(ctx)
			if wait.IsOutage(err) {
				task.Progress(t.Name + ": cannot be seen just now; still waiting")
			}
			if err != nil {
				return false, err
			}
			if last = verdict; last.State != InProgress {
				return true, nil
			}
			task.Progress(t.Name + ": " + last.Progress)
			if t.Advance != nil {
				err = t.Advance(ctx)
			}
			return false, err
		})
		canExtend := t.ExtendsDeadline && last.Planned > granted
		if !errors.Is(err, wait.ErrTimeout) && (!wait.IsOutage(err) || !canExtend) {
			return last, err
		}
		if !canExtend {
			break
		}
		poll.Timeout, granted = last.Planned-granted, last.Planned
	}
	last.State = TimedOut
	last.Cause = strings.TrimSuffix(fmt.Sprintf("%v after %s with %s: %s", wait.ErrTimeout, t.Poll.Timeout+granted, last.Progress, last.Cause), ": ")
	return last, nil
}

func (t Target) report(ctx context.Context, task *ansible.Task, last Verdict, took time.Duration) *Report {
	report := &Report{
		State:       last.State,
		Duration:    float64(took.Milliseconds()) / 1000,
		FailedTasks: append([]FailedTask{}, last.FailedTasks[:min(len(last.FailedTasks), maxListed)]...),
		Events:      append([]string{}, last.Events[max(len(last.Events)-maxListed, 0):]...),
		Logs:        []string{},
	}
	for i, failed := range report.FailedTasks {
		report.FailedTasks[i].Reason = task.Mask(failed.Reason)
	}
	for i, event := range report.Events {
		report.Events[i] = task.Mask(event)
	}
	if last.State == Completed && last.Finished != nil {
		report.ExitCode = last.Finished.ExitCode
		t.readLogs(ctx, task, report, *last.Finished)
	}
	if last.State != Completed {
		report.Cause = strings.Join(strings.Fields(task.Mask(cmp.Or(last.Cause, "the platform gave no reason"))), " ")
	}
	if last.State != Completed && len(last.FailedTasks) > 0 {
		t.readLogs(ctx, task, report, last.FailedTasks[0])
	}
	return report
}

// readLogs never fails: a log that cannot be read must not hide the outcome.
func (t Target) readLogs(ctx context.Context, task *ansible.Task, report *Report, of FailedTask) {
	of.Reason = task.Mask(of.Reason)
	if report.LogsFrom = &of; t.Logs == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, logsTimeout)
	defer cancel()
	lines, err := t.Logs(ctx, of)
	for _, line := range lines[max(len(lines)-LogLines, 0):] {
		report.Logs = append(report.Logs, task.Mask(line))
	}
	if err != nil {
		report.LogsError = err.Error()
	}
}
