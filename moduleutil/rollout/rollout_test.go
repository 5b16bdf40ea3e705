package rollout_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

type observer = func(context.Context) (rollout.Verdict, error)

func always(verdict rollout.Verdict) observer {
	return func(context.Context) (rollout.Verdict, error) { return verdict, nil }
}

func follow(t *testing.T, target rollout.Target, args string) moduletest.Result {
	t.Helper()
	return moduletest.Run(t, ansible.Module[rollout.Options]{Plan: func(_ context.Context, task *ansible.Task, opts rollout.Options) (*ansible.Plan, error) {
		var result struct {
			Rollout *rollout.Report `json:"rollout" failure:"keep"`
		}
		plan := &ansible.Plan{Result: &result}
		task.Hide("plum-tree\n")
		target.Name, target.Poll, target.ExtendsDeadline = "web", wait.Poll{Timeout: opts.Timeout()}, opts.WaitTimeout == nil
		opts.Follow(plan, task, target, &result.Rollout)
		return plan, nil
	}}, args)
}

func goingBack(observe observer, err error) func(context.Context) (observer, error) {
	return func(context.Context) (observer, error) { return observe, err }
}

func TestOnlyTheDefaultDeadlineAddsPlannedTime(t *testing.T) {
	target := rollout.Target{Observe: always(rollout.Verdict{State: rollout.InProgress, Planned: 15 * time.Minute, Progress: "baking"})}
	follow(t, target, `{wait: true}`).WantFailure("timed out after 25m0s with baking")
	follow(t, target, `{wait: true, wait_timeout: 30}`).WantFailure("timed out after 30s with baking")
}

func TestGoingBack(t *testing.T) {
	failed, done := always(rollout.Verdict{State: rollout.Failed, Cause: "it broke"}), always(rollout.Verdict{State: rollout.Completed})
	blind := func(context.Context) (rollout.Verdict, error) { return rollout.Verdict{}, errors.New("no answer") }
	for want, test := range map[string]struct {
		target   rollout.Target
		rollback string
	}{
		"it broke; rolled back, and the previous version is running": {rollout.Target{Observe: failed, Revert: goingBack(done, nil)}, "completed"},
		"it broke; rolling back failed too: it broke":                {rollout.Target{Observe: failed, Revert: goingBack(failed, nil)}, "failed"},
		"rolling back failed too: out of sequence":                   {rollout.Target{Observe: failed, Revert: goingBack(nil, ansible.Conflict(errors.New("out of sequence")))}, "failed"},
		"because no earlier version is known to have worked":         {rollout.Target{Observe: failed, Revert: goingBack(nil, rollout.NothingWorked)}, "null"},
		"because the outcome is unknown":                             {rollout.Target{Observe: blind, Revert: goingBack(done, nil)}, "null"},
		"no earlier version; the job goes on":                        {rollout.Target{Observe: failed, Remarks: func() []string { return []string{"the job goes on"} }}, "null"},
		"0/1; rolled back":                                           {rollout.Target{Observe: always(rollout.Verdict{State: rollout.InProgress, Progress: "0/1"}), Revert: goingBack(done, nil)}, "completed"},
		"because all is healthy and on schedule":                     {rollout.Target{Observe: always(rollout.Verdict{State: rollout.InProgress, OnSchedule: true}), Revert: goingBack(done, nil)}, "null"},
	} {
		follow(t, test.target, `{on_failure: rollback}`).WantFailure(want).Want("rollout.rollback", test.rollback)
	}
}

func TestASuccessfulJobReturnsItsLogMasked(t *testing.T) {
	follow(t, rollout.Target{
		Observe: always(rollout.Verdict{State: rollout.Completed, Finished: &rollout.FailedTask{ExitCode: new(0)}}),
		Logs: func(context.Context, rollout.FailedTask) ([]string, error) {
			return []string{"using plum-tree", "pg://me:pw@db"}, nil
		},
	}, `{wait: true}`).WantOK().Want("[rollout.exit_code,rollout.logs]", `[0, ["using ********", "pg://me:********@db"]]`)
}
