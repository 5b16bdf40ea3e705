package judge

import (
	"testing"
	"time"

	"github.com/docker/docker/api/types/swarm"
)

func TestWhatIsResumed(t *testing.T) {
	const up, done = "1 new running running", "1 new complete shutdown"
	halfway, leftWaiting := []string{"2 old complete shutdown", done}, []string{"1 old complete shutdown", "1 old ready ready", done, "1 new ready ready"}
	dropped := []string{"1 new rejected shutdown", up, "2 old running running"}
	delayed := spec(func(s *swarm.ServiceSpec) { s.UpdateConfig = &swarm.UpdateConfig{Delay: time.Minute} })
	secondPaused := func(_ *Goal, o *Observation) {
		o.Nodes["n2"] = swarm.Node{Spec: swarm.NodeSpec{Availability: "pause"}, Status: o.Nodes["n2"].Status}
	}
	scaledDown := func(g *Goal, _ *Observation) { g.FollowsScaleDown = true }
	for name, c := range map[string]struct {
		tasks  []string
		tweaks []tweak
		want   bool
	}{
		"work has ended":             {halfway, []tweak{once, update("paused")}, true},
		"within the delay":           {halfway, []tweak{once, update("paused"), delayed}, false},
		"after the delay":            {halfway, []tweak{once, update("paused"), delayed, steady(2 * time.Minute)}, true},
		"our write was ignored":      {halfway, []tweak{once, steady(swarmReactionTime)}, true},
		"paused for what we undo":    {[]string{"1 undone failed shutdown", "1 undone ready ready"}, []tweak{rollingBack, update("rollback_paused")}, true},
		"our rollback fails":         {[]string{"1 new failed shutdown", "1 undone ready ready"}, []tweak{rollingBack, update("rollback_paused")}, false},
		"paused for a dropped start": {dropped, []tweak{update("paused"), steady(swarmReactionTime)}, true},
		"its restart is too young":   {dropped, []tweak{update("paused")}, false},
		"it has yet to restart":      {[]string{dropped[0], "1 new ready ready", dropped[2]}, []tweak{update("paused"), steady(swarmReactionTime)}, false},
		"an old run is left":         {leftWaiting, []tweak{nightly, global, steady(swarmReactionTime)}, true},
		"and Swarm is at work":       {leftWaiting, []tweak{nightly, global, steady(swarmReactionTime), update("updating")}, false},
		"and we have just written":   {leftWaiting, []tweak{nightly, global, steady(swarmReactionTime), justWritten}, false},
		"a server on a paused node":  {[]string{up, "2 old running running"}, []tweak{global, steady(swarmReactionTime), secondPaused}, false},
		"Swarm missed the update":    {[]string{"1 new failed shutdown", "1 old running running"}, []tweak{global, existed, steady(swarmReactionTime)}, true},
		"a failure stops it":         {[]string{"1 new failed shutdown", "1 old running running"}, []tweak{global, steady(swarmReactionTime)}, false},
		"a replica stays empty":      {[]string{done}, []tweak{once, scaledDown, steady(swarmReactionTime)}, true},
		"it is empty, only just":     {[]string{done}, []tweak{once, scaledDown}, false},
		"its work may be forgotten":  {[]string{done}, []tweak{once, steady(swarmReactionTime)}, false},
		"two tasks on a node":        {[]string{up, up}, []tweak{global, rollingBack, update("rollback_started"), steady(swarmReactionTime)}, true},
		"two tasks in a slot":        {[]string{up, up, "2 new running running"}, []tweak{rollingBack, update("rollback_completed"), steady(swarmReactionTime)}, true},
		"two tasks, only just":       {[]string{up, up}, []tweak{global, rollingBack, update("rollback_started")}, false},
		"two tasks, one stopping":    {[]string{"1 new running shutdown", up}, []tweak{global, rollingBack, update("rollback_started"), steady(swarmReactionTime)}, false},
	} {
		if got := judged(c.tasks, c.tweaks).Next == WriteAgain; got != c.want {
			t.Errorf("%s: it is resumed: %t, want %t", name, got, c.want)
		}
	}
}
