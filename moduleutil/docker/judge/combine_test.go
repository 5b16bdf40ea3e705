package judge

import (
	"testing"

	"longshore.containers/moduleutil/rollout"
)

func TestCombine(t *testing.T) {
	service := func(name string, state rollout.State, cause string) Standing {
		return Standing{Name: name, Verdict: rollout.Verdict{State: state, Progress: "0/1 running", Cause: cause}}
	}
	up, starting := service("up", rollout.Completed, ""), service("slow", rollout.InProgress, "")
	stuck, failed := service("stuck", rollout.InProgress, "no node fits"), service("bad", rollout.Failed, "exit code 3")
	longBroken := failed
	longBroken.TroubledBefore = true
	for _, test := range []struct {
		name            string
		services        []Standing
		stopping        int
		state           rollout.State
		progress, cause string
	}{
		{"no services", nil, 0, rollout.Completed, "0/0 services ready", ""},
		{"all up", []Standing{up, up}, 0, rollout.Completed, "2/2 services ready", ""},
		{"pruned tasks still run", []Standing{up}, 2, rollout.InProgress, "1/1 services ready, 2 removed tasks stopping", ""},
		{
			"one held up", []Standing{up, starting, stuck}, 0, rollout.InProgress,
			"1/3 services ready (slow: 0/1 running; stuck: 0/1 running)", "service stuck: no node fits",
		},
		{"a failure decides at once", []Standing{stuck, failed}, 0, rollout.Failed, "0/2 services ready (stuck: 0/1 running)", "service bad: exit code 3"},
		{"old trouble waits", []Standing{longBroken, starting}, 0, rollout.InProgress, "0/2 services ready (slow: 0/1 running)", "service bad: exit code 3"},
		{"Swarm went back", []Standing{up, service("b", rollout.RolledBack, "x")}, 0, rollout.RolledBack, "1/2 services ready", "service b: x"},
		{
			"many failures", []Standing{failed, failed, failed, failed, failed}, 0, rollout.Failed, "0/5 services ready",
			"service bad: exit code 3; service bad: exit code 3; service bad: exit code 3; and 2 more",
		},
	} {
		if got := Stack(test.services, test.stopping); got.State != test.state || got.Progress != test.progress || got.Cause != test.cause {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}
