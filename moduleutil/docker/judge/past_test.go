package judge

import (
	"testing"
	"time"

	"github.com/docker/docker/api/types/swarm"
)

// pastOf is a service that Swarm starts once, and that was updated from the image "old" to "new".
func pastOf(tasks ...string) Past {
	g := Goal{Spec: swarm.ServiceSpec{TaskTemplate: template("new")}}
	seen := Observation{Service: swarm.Service{Spec: g.Spec}, Runs: runsOf(tasks...)}
	restart("none", time.Second, 0)(&g, &seen)
	existed(&g, &seen)
	seen.Service.PreviousSpec = &swarm.ServiceSpec{TaskTemplate: seen.Runs[len(tasks)-1].Spec}
	return Past{Service: seen.Service, Runs: seen.Runs, Now: now, Kind: SeenAs("", seen.Runs, now)}
}

func TestARerunAdoptsAnUpdateThatExitedWithZero(t *testing.T) {
	for old, want := range map[string]bool{"1 old running shutdown": true, "1 old complete shutdown": false} {
		if got := pastOf(old, "1 new complete shutdown").HasOpenRollout(); got != want {
			t.Errorf("after %q the rollout is open: %t, want %t", old, got, want)
		}
	}
}

func TestARunningTaskThatSwarmHasJustTouchedHasWorked(t *testing.T) {
	runs := runsOf("1 old running shutdown")
	runs[0].Up = now.Add(time.Second) // The engine tells its time in whole seconds.
	if !(Past{Runs: runs, Now: now}).Worked(swarm.ServiceSpec{TaskTemplate: template("old")}) {
		t.Error("it is not known to have worked")
	}
}

func TestWhatAServiceTurnsOutToBe(t *testing.T) {
	for want, tasks := range map[Kind][]string{
		LongRunning: {"1 older running shutdown", "1 old complete shutdown", "1 new complete shutdown"},
		OneShot:     {"1 old complete shutdown", "1 new running running"},
		"":          {"1 old failed shutdown"},
	} {
		if got := pastOf(tasks...).Kind; got != want {
			t.Errorf("%q is %q, want %q", tasks, got, want)
		}
	}
	past := pastOf("1 old complete shutdown", "1 new running running")
	if got := SeenAs(OneShot, past.Runs, now.Add(longestWork)); got != LongRunning {
		t.Errorf("after running for %s it is %q", longestWork, got)
	}
}

func TestWhatAServiceIsExpectedToBe(t *testing.T) {
	never := restart("none", 0, 0)
	port := spec(func(s *swarm.ServiceSpec) {
		s.EndpointSpec = &swarm.EndpointSpec{Ports: []swarm.PortConfig{{TargetPort: 80}}}
	})
	for name, c := range map[string]struct {
		tweaks []tweak
		hints  Hints
		want   Kind
	}{
		"the default":              {nil, Hints{IsFromCompose: true}, LongRunning},
		"never restarted":          {[]tweak{never}, Hints{IsFromCompose: true}, OneShot},
		"and not in a stack":       {[]tweak{never}, Hints{}, ""},
		"and with a port":          {[]tweak{never, port}, Hints{IsFromCompose: true}, ""},
		"and a server before":      {[]tweak{never}, Hints{IsFromCompose: true, Earlier: LongRunning}, LongRunning},
		"restarted on failure":     {[]tweak{once}, Hints{IsFromCompose: true}, ""},
		"and done last time":       {[]tweak{once}, Hints{Earlier: OneShot}, OneShot},
		"and awaited":              {[]tweak{once, port}, Hints{IsAwaited: true}, OneShot},
		"nightly, as it was":       {[]tweak{nightly}, Hints{Earlier: Periodic}, Periodic},
		"the label overrides that": {[]tweak{never, stated(LongRunning)}, Hints{IsAwaited: true}, LongRunning},
	} {
		g := Goal{Spec: swarm.ServiceSpec{TaskTemplate: template("new")}}
		for _, tweak := range c.tweaks {
			tweak(&g, &Observation{})
		}
		if got := Expect(g.Spec, c.hints); got != c.want {
			t.Errorf("%s: it is %q, want %q", name, got, c.want)
		}
	}
}

func TestWorkThatComesBackMustSucceedAgain(t *testing.T) {
	const first, between = "1 new complete shutdown", "1 old complete shutdown"
	for name, c := range map[string]struct {
		tasks []string
		want  bool
	}{
		"it has":                {[]string{first, between, first}, true},
		"it has failed":         {[]string{first, between, "1 new failed shutdown"}, false},
		"it is under way":       {[]string{first, between, "1 new running running"}, false},
		"it has yet to start":   {[]string{first, between}, false},
		"it had on a later try": {[]string{between, "1 new failed shutdown", first}, true},
	} {
		if got := pastOf(c.tasks...).HasArrived(); got != c.want {
			t.Errorf("%s: it has arrived: %t, want %t", name, got, c.want)
		}
	}
	past := pastOf(between, first, "1 old failed shutdown", "1 new failed shutdown")
	if past.Worked(swarm.ServiceSpec{TaskTemplate: past.Runs[1].Spec}) {
		t.Error("a version whose last turn failed is known to have worked")
	}
}

func TestGlobalWorkHasSucceededOnlyOnceEveryNodeHas(t *testing.T) {
	const before, done = "2 old complete shutdown", "1 new complete shutdown"
	for name, c := range map[string]struct {
		tasks []string
		state swarm.UpdateState
		want  bool
	}{
		"the update is halfway":   {[]string{before, done}, swarm.UpdateStatePaused, false},
		"a node is still at work": {[]string{"2 new running running", done}, "", false},
		"both have ended":         {[]string{before, done, "2 new complete shutdown"}, swarm.UpdateStatePaused, true},
		"a node no longer fits":   {[]string{before, done}, swarm.UpdateStateCompleted, true},
	} {
		past := pastOf(c.tasks...)
		past.Kind, past.Service.Spec.Mode.Global, past.Service.UpdateStatus = OneShot, &swarm.GlobalService{}, &swarm.UpdateStatus{State: c.state}
		if got := past.HasArrived(); got != c.want {
			t.Errorf("%s: it has arrived: %t, want %t", name, got, c.want)
		}
	}
}
