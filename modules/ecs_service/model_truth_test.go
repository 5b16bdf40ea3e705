package ecsservice

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
)

// onePoll is the longest pause between two looks, in seconds.
const onePoll = 3

// TestAgainstTheModel runs seeds 0 to ECS_SCENARIOS-1. To repeat one, add -run TestAgainstTheModel/^17$.
func TestAgainstTheModel(t *testing.T) {
	count, err := strconv.Atoi(cmp.Or(os.Getenv("ECS_SCENARIOS"), "100"))
	if err != nil {
		t.Fatalf("ECS_SCENARIOS: %v", err)
	}
	outcomes := map[string]int{}
	for seed := range count {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { outcomes[play(t, seed)]++ })
	}
	t.Log(outcomes)
}

// trial is a run of the module, with what was true when it began.
type trial struct {
	scenario
	ecs    *simECS
	result moduletest.Result
	began  int
	// wrote is whether the run had a change to make, and undoing is what it wrote after that.
	wrote   bool
	undoing []string
	// wasKnown is whether the service showed a version that had worked.
	wasKnown    bool
	countBefore int
}

func play(t *testing.T, seed int) string {
	dice := rand.New(rand.NewPCG(uint64(seed), 0))
	s := drawScenario(dice)
	e, task := s.stage(t, dice)
	run := trial{scenario: s, ecs: e, began: e.now, countBefore: e.desired}
	run.wrote = e.desired != s.Count || e.deployments[0].revision.image != run.image()
	run.wasKnown = slices.ContainsFunc(e.deployments, func(d *simDeployment) bool {
		return (d.state == "COMPLETED" || d.state == "IN_PROGRESS" && d.isRollback) && d.revision.image == "good" // ECS goes back only to what had completed.
	})
	e.writes = nil
	if run.wrote {
		e.lastTrouble, e.gaveUp, e.lastSteady = 0, 0, 0
	}
	run.result = moduletest.RunOn(t.Context(), t, e, Module, toJSON(task))
	run.undoing = e.writes
	if run.wrote && len(e.writes) > 0 {
		run.undoing = e.writes[1:]
	}
	outcome, fault := run.check()
	if fault != "" {
		t.Errorf("%s\n%s\nafter %s: %s %s\nwrote %s",
			fault, toJSON(s), run.result.Waited, run.result.Get("msg"), run.result.Get("warnings"), e.writes)
		return "wrong"
	}
	return outcome
}

func (r trial) image() string {
	if r.Change == "scale" {
		return "good"
	}
	return "new"
}

func (r trial) check() (outcome, fault string) {
	if r.result.Get("failed").Bool() {
		return r.checkRed()
	}
	e := r.ecs
	switch {
	case e.deployments[0].revision.image != r.image() || e.desired != r.Count || len(r.undoing) > 0:
		return "", "false green: another version or count is in place"
	case e.isHeld() && r.App.Does == crashesLater:
		return "unknowable", ""
	case e.isHeld():
		return "green beside a protected task", ""
	case e.lastSteady < e.now:
		if r.App.Does == crashesLater && e.lastTrouble > 0 && e.deployments[0].state == "COMPLETED" && e.lastSteady >= e.now-onePoll {
			return "unknowable", ""
		}
		return "", "false green: the service has not converged"
	case r.App.Does == crashesLater:
		return "unknowable", ""
	case e.now > max(e.steadySince, r.began, e.staleUntil, e.outlivedAt())+onePoll:
		return "", fmt.Sprintf("late green: %d seconds after convergence", e.now-max(e.steadySince, r.began))
	}
	return "green", ""
}

// outlivedAt is when the youngest task has lasted the 5 seconds that docs/releasing-to-ecs.md asks for after a crash; 0 if none crashed.
func (s *scheduler) outlivedAt() (then int) {
	crashed := func(t *simTask) bool { return t.of == s.deployments[0] && t.stopCode == "EssentialContainerExited" }
	if slices.ContainsFunc(slices.Concat(s.stopped, s.live), crashed) {
		for _, t := range s.live {
			then = max(then, t.started+5)
		}
	}
	return then
}

func (r trial) checkRed() (outcome, fault string) {
	e := r.ecs
	isDoomed := slices.Contains([]behaviour{isUnpullable, exitsAtOnce, crashesLater, neverHealthy, hasNoRoom}, r.App.Does)
	hasFailed := e.gaveUp > 0 || isDoomed && e.lastTrouble > 0
	timedOut := r.result.Get("rollout.state").Str == "timed_out"
	deadline := r.began + cmp.Or(r.Timeout, 600+e.config.planned())
	switch {
	case r.result.Get("rollout.cause").Str == "" && !timedOut:
		return "", "red without a cause"
	case hasFailed:
		return r.checkWayBack(timedOut)
	case !timedOut:
		return "", "false red"
	case e.now < deadline:
		return "", "false red: timed out early"
	case len(r.undoing) > 0 && e.wasWell:
		return "", "a healthy rollout that was on schedule was rolled back"
	case len(r.undoing) > 0: // The deadline came before all tasks were healthy.
		_, fault = r.checkWayBack(timedOut)
		return "timed out, rolled back", fault
	case e.isHeld() && r.Timeout == 0:
		return "", "false red: only a protected task was left"
	case e.steadySince > 0 && max(e.steadySince, e.staleUntil) < deadline:
		return "", "false red: timed out after convergence"
	}
	return "timed out, left alone", ""
}

func (r trial) checkWayBack(timedOut bool) (outcome, fault string) {
	e := r.ecs
	if r.Change == "scale" && e.steadySince == 0 { // Scaling back can be over at once, which the model notes at its next tick.
		e.pass(1)
	}
	// A rerun cannot see the count that an earlier run replaced, nor the members that it added.
	hasWayBack := r.wasKnown && (r.wrote || r.Change != "scale")
	switch {
	case r.OnFailure == "leave" || !hasWayBack:
		if len(r.undoing) > 0 {
			return "", "wrote with no way back, or none asked for"
		}
		return "red, nothing written", ""
	case timedOut && len(r.undoing) == 0 && r.Timeout > 0 && e.gaveUp == 0: // The user's deadline came before the user's limit.
		return "timed out, left alone", ""
	case r.result.Get("rollout.rollback").Str == "completed" && e.steadySince == 0 && !e.isHeld():
		return "", "false green: the rollback has not converged"
	case r.Deregistered && r.Change != "scale" && !strings.Contains(r.result.Get("warnings").Raw, "regist"):
		return "", "no warning of the deregistered revision"
	case r.result.Get("rollout.rollback").Str != "completed" && r.Timeout == 0:
		return "", "the rollback was not seen through"
	}
	for _, task := range e.live {
		task.isProtected = false
	}
	e.pass(3000)
	switch {
	case e.deployments[0].revision.image != "good" || e.desired != r.countBefore || e.steadySince == 0:
		return "", "the rollback did not end on the version that worked"
	case r.Earlier == "" && (e.config.Alarms.Enable || len(e.config.LifecycleHooks) > 0):
		return "", "the rollback left what the write added"
	}
	return "red, rolled back", ""
}
