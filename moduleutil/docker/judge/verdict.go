// Package judge says how a rollout stands, from what was seen of a service and its tasks.
// It makes no call, and may not import the client.
package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

const (
	// settle is how long new tasks must stay up: one that exits at once is "running" for a moment.
	settle = 600 * time.Millisecond
	// placementTimeout is how long a task may find no node: other tasks may be about to make room.
	placementTimeout = 10 * time.Second
	// swarmReactionTime is how long Swarm may take to act on a write or on the end of a task.
	swarmReactionTime = 10 * time.Second
	// slowStartMargin is how much longer than twice the usual time a task may take to start and still be on schedule.
	slowStartMargin = 10 * time.Second
	// longestWork is how long the successor of work that ended must run to be taken for a server.
	longestWork = 30 * time.Second
)

// A Judgement is a verdict on one service, with the evidence for it.
type Judgement struct {
	rollout.Verdict
	evidence
	// NeedsResuming: see [evidence.isStalled].
	NeedsResuming bool
}

// Service says how a rollout stands: it finds the kind of workload, gathers the evidence, and decides.
func Service(g Goal, seen Observation) Judgement {
	if seen.Service.Version.Index <= g.After {
		return Judgement{Verdict: rollout.Verdict{State: rollout.InProgress, Progress: "the update not visible yet"}}
	}
	e := gather(g, seen)
	if e.Kind == Ignored {
		return Judgement{Verdict: rollout.Verdict{State: rollout.Completed, Progress: "not watched"}, evidence: e}
	}
	verdict := rollout.Verdict{Progress: e.progress(), Events: events(seen), Planned: g.planned(e.wanted), OnSchedule: e.isOnSchedule(seen)}
	var consequence string
	verdict.State, consequence = e.decide(g, seen)
	for _, r := range e.Failed {
		if !IsOver(r.Before) || verdict.State != rollout.Completed {
			verdict.FailedTasks = append(verdict.FailedTasks, r.describe())
		}
	}
	cause := e.unplaced
	if len(verdict.FailedTasks) > 0 {
		cause = cmp.Or(cause, e.tellingFailure().describe().Reason)
	}
	if cause == "" && verdict.State == rollout.RolledBack && len(e.finished) > 0 {
		cause = "the container ended with exit code 0, which Swarm takes for a failed update"
	}
	verdict.Cause = strings.Trim(cause+"; "+consequence, "; ")
	if len(e.finished) > 0 {
		verdict.Finished = new(e.finished[0].describe())
	}
	return Judgement{verdict, e, verdict.State == rollout.InProgress && e.isStalled(g, seen)}
}

// decide is the last step of a verdict.
func (e evidence) decide(g Goal, seen Observation) (state rollout.State, consequence string) {
	actual := seen.Service.Spec
	superseded := !swarmspec.SameTask(actual.TaskTemplate, g.Spec.TaskTemplate) || !swarmspec.SamePorts(actual, g.Spec)
	// Swarm can call an update complete as it rolls it back. Only its own rollback leaves no previous spec.
	isUndone := superseded && seen.Service.PreviousSpec == nil && UpdateState(seen.Service) != ""
	switch {
	case isUndone, IsRolledBack(seen.Service) && (superseded || g.Action != swarmspec.Keep && !g.RollingBack):
		return rollout.RolledBack, "Swarm rolled the update back"
	case superseded:
		return rollout.Failed, "someone else changed the service"
	case isPaused(seen.Service) && e.isPausedForGood(g):
		return rollout.Failed, e.whyPaused(seen.Service)
	case e.hasArrived(g) && e.isProven(g, seen):
		return rollout.Completed, ""
	case e.swarmMayAct(seen.Service):
	case e.streak >= e.allowedFailures(g, seen):
		return rollout.Failed, "it failed " + times(e.streak)
	case e.abandoned > 0:
		return rollout.Failed, "Swarm does not restart it"
	case e.postponed > 0 && *RestartPolicy(g.Spec).MaxAttempts == 0:
		return rollout.Failed, fmt.Sprintf("Swarm tries again only after %s", *RestartPolicy(g.Spec).Delay)
	}
	switch {
	case seen.Steady < placementTimeout:
	case e.HasNowhereToRun(g):
		return rollout.Failed, "no node fits: none is active and meets the constraints"
	case e.unplaced != "" && e.stopping == 0:
		return rollout.Failed, ""
	}
	return rollout.InProgress, ""
}

// tellingFailure returns the newest failure that is the version's own, or else the newest.
func (e evidence) tellingFailure() Run {
	own := slices.IndexFunc(e.Failed, func(r Run) bool { return !r.wasCancelled() })
	return e.Failed[max(own, 0)]
}

func (e evidence) HasNowhereToRun(g Goal) bool {
	return swarmspec.IsGlobal(g.Spec) && e.wanted+e.old == 0
}

func (e evidence) hasArrived(g Goal) bool {
	if e.old > 0 || e.HasNowhereToRun(g) {
		return false
	}
	if e.Kind.Finishes() {
		return e.completed >= e.wanted
	}
	return len(e.Running) == e.wanted && len(e.starting) == 0
}

func (e evidence) isProven(g Goal, seen Observation) bool {
	if e.Kind.Finishes() {
		return !isBusy(seen.Service) || UpdateConfig(seen.Service.Spec).FailureAction != swarm.UpdateFailureActionRollback
	}
	proof := max(settle, e.Proof)
	switch UpdateState(seen.Service) {
	case swarm.UpdateStateUpdating:
		return false
	case swarm.UpdateStateRollbackStarted: // Swarm never ends the rollback of a global service that had no task to replace.
		proof = max(proof, g.rollbackConfig().Monitor+g.rollbackConfig().Delay+swarmReactionTime)
	}
	return !slices.ContainsFunc(e.Running, func(r Run) bool { return seen.Now.Sub(r.Up) < max(proof, g.monitor(r, seen.Service)) })
}

func (g Goal) rollbackConfig() *swarm.UpdateConfig {
	return UpdateConfig(swarm.ServiceSpec{UpdateConfig: g.Spec.RollbackConfig})
}

// monitor returns for how long the user wants a task watched that a deploy started. In an update, Swarm sees to that.
func (g Goal) monitor(r Run, service swarm.Service) time.Duration {
	startedByUs := g.Action != swarmspec.Keep && r.Before != swarm.TaskStateRunning
	startedByAnEarlierRun := r.CreatedAt.Sub(service.UpdatedAt).Abs() < time.Minute
	switch {
	case g.RollingBack || !startedByUs && !startedByAnEarlierRun:
		return 0
	case g.Action == swarmspec.Rebuild:
		return UpdateConfig(g.Spec).Monitor
	case g.Spec.UpdateConfig == nil:
		return 0
	}
	return g.Spec.UpdateConfig.Monitor
}

// isPausedForGood tells a pause that is a failure from one that work caused by ending, or that the service has got over.
func (e evidence) isPausedForGood(g Goal) bool {
	if e.isCleanRollback(g) {
		return false
	}
	if e.Kind.Finishes() {
		return e.completed < e.wanted && len(e.Failed) > 0 && (e.streak > 0 || e.isIdle())
	}
	return e.streak > 0 || e.old > e.stopping || slices.ContainsFunc(e.Failed, func(r Run) bool { return r.Excused })
}

// isCleanRollback reports whether a rollback has had no failure of its own. Swarm also pauses one for a late failure of the version that it undoes.
func (e evidence) isCleanRollback(g Goal) bool {
	return g.RollingBack && e.streak == 0 && e.abandoned == 0
}

func (e evidence) isIdle() bool {
	return len(e.Running) == 0 && !slices.ContainsFunc(e.starting, func(r Run) bool { return e.Kind != Periodic || r.DesiredState != swarm.TaskStateReady })
}

func (e evidence) whyPaused(service swarm.Service) string {
	if len(e.Failed) == 0 { // Swarm has forgotten the task.
		return "Swarm paused the update (" + service.UpdateStatus.Message + ")"
	}
	return "Swarm paused the update"
}

// swarmMayAct reports whether Swarm is about to pause or roll back for the failures that we have seen first.
func (e evidence) swarmMayAct(service swarm.Service) bool {
	isFresh := func(r Run) bool { return !IsOver(r.Before) && r.Status.Timestamp.After(service.UpdatedAt) }
	config := UpdateConfig(service.Spec)
	return isBusy(service) && config.FailureAction != swarm.UpdateFailureActionContinue && e.streak == 1 && slices.ContainsFunc(e.Failed, isFresh)
}

// allowedFailures returns at how many failures of one replica we give up. The user's limits come before ours.
func (e evidence) allowedFailures(g Goal, seen Observation) int {
	config, attempts := UpdateConfig(g.Spec), int(*RestartPolicy(g.Spec).MaxAttempts)
	ratio := config.MaxFailureRatio
	switch {
	case ratio > 0 && float32(e.failing) <= ratio*float32(e.wanted) && (ratio < 1 || isBusy(seen.Service)):
		return e.streak + 1
	case g.Action == swarmspec.Rebuild && !swarmspec.IsJob(g.Spec) && config.FailureAction != swarm.UpdateFailureActionContinue:
		return 1 // As Swarm would pause an update.
	case attempts > 0:
		return attempts + 1
	}
	return rollout.GiveUpAfter
}

// planned returns the pauses that the user has set for an update: a delay and a monitor for each batch.
func (g Goal) planned(replicas int) time.Duration {
	config := UpdateConfig(g.Spec)
	if g.RollingBack {
		config = g.rollbackConfig()
	}
	batches := 1
	if config.Parallelism > 0 && g.Action != swarmspec.Create {
		batches = max(1, (replicas+int(config.Parallelism)-1)/int(config.Parallelism))
	}
	return time.Duration(batches) * (config.Delay + config.Monitor)
}

// isOnSchedule needs a new task that is well, or work that is under way, and none that is failing or slower to start than those.
func (e evidence) isOnSchedule(seen Observation) bool {
	if len(e.Failed) > 0 || e.unplaced != "" || len(e.Running)+e.completed == 0 {
		return false
	}
	usual := time.Duration(0)
	for _, r := range e.Running {
		usual = max(usual, r.Up.Sub(r.CreatedAt))
	}
	return !slices.ContainsFunc(e.starting, func(r Run) bool {
		return r.DesiredState != swarm.TaskStateReady && seen.Now.Sub(r.CreatedAt) > 2*usual+slowStartMargin
	})
}

func (e evidence) progress() string {
	counts := map[string]int{"running": len(e.Running), "completed": e.completed, "starting": len(e.starting), "old": e.old}
	aim := "running"
	if e.Kind.Finishes() {
		aim = "completed"
	}
	line := fmt.Sprintf("%d/%d %s", counts[aim], e.wanted, aim)
	for _, name := range []string{"running", "starting", "old"} {
		if name != aim && counts[name] > 0 {
			line += fmt.Sprintf(", %d %s", counts[name], name)
		}
	}
	return line
}

func times(count int) string {
	if count == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", count)
}

// events lists the last state of each task and of the update, oldest first. Swarm keeps no other record.
func events(seen Observation) []string {
	var lines []string
	add := func(when time.Time, text string) {
		lines = append(lines, when.UTC().Format("2006-01-02T15:04:05.000Z ")+strings.TrimSuffix(text, ": "))
	}
	for _, r := range seen.Runs {
		add(r.Status.Timestamp, fmt.Sprintf("task %s is %s: %s", r.ID, r.Status.State, r.Status.Err))
	}
	if update := seen.Service.UpdateStatus; update != nil {
		add(seen.Service.UpdatedAt, update.Message)
	}
	slices.Sort(lines)
	return lines
}

// isStalled reports whether a rollout that has no failure of its own goes no further until the service is written.
// Swarm ignores a write of the same spec, and only forgets the update's state, until its updater has sat out the delay.
// It can also miss an update of a global service that comes during a rollback.
func (e evidence) isStalled(g Goal, seen Observation) bool {
	still := min(seen.Steady, seen.Now.Sub(seen.Service.UpdatedAt))
	isBetweenRuns := e.Kind.Finishes() && len(e.Failed) == 0 && e.isIdle()
	switch {
	case e.hasArrived(g):
		return false
	case isPaused(seen.Service): // Work has ended, or another version has failed.
		return e.isCleanRollback(g) || isBetweenRuns && still > UpdateConfig(g.Spec).Delay+settle
	case still < swarmReactionTime || swarmspec.IsJob(g.Spec):
		return false
	case IsRolledBack(seen.Service): // A node has two tasks, one from the updater and one as a restart.
		return g.RollingBack && swarmspec.IsGlobal(g.Spec) && e.old+len(e.starting) == 0 && len(e.Running) > e.wanted
	}
	isUnbegun := UpdateState(seen.Service) == "" && e.Outdated > 0
	isOldStillUp := e.old > e.stopping && e.streak == 0 && len(e.starting) == 0
	return isUnbegun && (e.isCleanRollback(g) || isBetweenRuns || isOldStillUp)
}
