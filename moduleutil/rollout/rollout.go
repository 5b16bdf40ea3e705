// Package rollout waits for a change to converge and says why it did not.
//
// A platform supplies a [Target], whose Observe reads the state and hands it to
// a pure function that returns a [Verdict]. This package does the rest: polling,
// progress, the deadline, logs, the report and the way back.
package rollout

import (
	"context"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/wait"
)

const (
	// LogLines is how much of a failed container's log a report holds.
	LogLines = 20
	// GiveUpAfter is how many failures of new tasks decide a rollout that the platform would retry forever.
	GiveUpAfter = 3
	// LongestOpenRelease is the age from which a release that has come up is over, though no task saw it end.
	LongestOpenRelease = time.Hour

	defaultTimeout = 10 * time.Minute
)

// Options are the options of every module that rolls something out.
type Options struct {
	// Whether to wait until this change has converged: the new version at the
	// wanted count and healthy, the old tasks gone. The task fails as soon as it
	// is known that this will not happen. With `state=absent` it waits until the tasks are gone.
	Wait bool `arg:"wait" default:"false"`
	// Seconds to wait at most. Omitted, it is 600 plus the time that the rollout
	// is planned to take: bake times and steps on ECS, `delay` and `monitor` on Swarm.
	WaitTimeout *int `arg:"wait_timeout"`
	// What to do when the rollout fails. `rollback` implies `wait`: it puts back the
	// last version known to have worked, waits for that, and still fails the task.
	OnFailure string `arg:"on_failure" choices:"leave,rollback" default:"leave"`
}

// Waits reports whether the task waits for its rollout.
func (o Options) Waits() bool { return o.Wait || o.RollsBack() }

// RollsBack reports whether a rollout that fails is undone.
func (o Options) RollsBack() bool { return o.OnFailure == "rollback" }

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
	// Finished is the job or one-off task whose exit code and log a success returns.
	Finished *FailedTask
	// Planned is how long the rollout is set to pause in all, as in a bake.
	Planned time.Duration
	// OnSchedule says of a rollout in progress that all is healthy and nothing is late.
	OnSchedule bool
}

// Target is something being rolled out.
type Target struct {
	// Name is what messages call it: "ECS service web in cluster prod".
	Name string
	Poll wait.Poll
	// ExtendsDeadline adds [Verdict.Planned] to the deadline. It is for one that the user did not choose.
	ExtendsDeadline bool
	Observe         func(context.Context) (Verdict, error)
	// Logs returns the last [LogLines] lines of a failed task. It may be nil.
	Logs func(context.Context, FailedTask) ([]string, error)
	// Revert puts the previous version back, unless the platform is already
	// doing so, and returns how to observe that. Nil, or a [NoRollback], means there is none.
	Revert func(context.Context) (observe func(context.Context) (Verdict, error), err error)
	// Advance, if set, makes the writes that keep the rollout going, after each look that finds it in progress.
	Advance func(context.Context) error
	// WillWrite says that Advance has writes to make in any case, so that check mode reports a change.
	WillWrite bool
	// Finally, if set, tidies up however the wait ends. The verdict is the last, which is in progress or empty if the outcome is unknown.
	Finally func(context.Context, Verdict) error
	// CallOff, if set, is told why before a rollout that has not failed is reverted. Keep, if set, is
	// called instead once that can no longer happen. Both are for rollback_together.
	CallOff func(cause error)
	Keep    func(context.Context)
	// Remarks, if set, says after a failure what has been left as it is, or goes on.
	Remarks func() []string
}

// Follow adds to plan the wait that the options ask for, if any, and stores its outcome in report.
func (o Options) Follow(plan *ansible.Plan, task *ansible.Task, target Target, report **Report) {
	if !o.Waits() {
		return
	}
	var last Verdict
	add := plan.Await
	switch {
	case target.WillWrite:
		add = plan.Do
	case target.Advance != nil || target.Finally != nil:
		add = plan.Supervise
	}
	add("rolling out "+target.Name, func(ctx context.Context) (err error) {
		*report, last, err = target.watch(ctx, task)
		return err
	})
	plan.Reversal = &ansible.Reversal{Keep: target.Keep, Undo: func(ctx context.Context, cause error) error {
		return target.callOff(ctx, task, *report, cause)
	}}
	plan.Rescue(func(ctx context.Context, cause error) error {
		if o.RollsBack() {
			plan.Reversal.IsUndecided = *report == nil || last.State == TimedOut && last.OnSchedule
			cause = target.rollBackAfter(ctx, task, *report, last, cause)
		}
		return target.remark(cause)
	})
}

// LongestCrashWatch is the longest life of a crashed task that its successor must outlive.
const LongestCrashWatch = 2 * time.Minute

// TimeToOutlive returns how long a task must stay up to have done better than one that crashed some time ago.
// A crash long ago, or after a long life, says nothing about a task that has just started.
func TimeToOutlive(lifetime, ago time.Duration) time.Duration {
	if lifetime > LongestCrashWatch || ago > time.Hour {
		return 0
	}
	return max(5*time.Second, lifetime*5/4+2*time.Second)
}
