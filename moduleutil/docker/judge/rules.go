// Package judge says how a rollout stands, from what was seen of a service and its tasks.
// It makes no call, and may not import the client.
//
// [Service] counts the tasks against the goal (evidence.go), and takes the first of the [rules] that holds.
package judge

import (
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

const (
	// shortestWatch is how long new tasks must stay up at least: one that exits at once is "running" for a moment.
	shortestWatch = 600 * time.Millisecond
	// reportingLag is how much longer a container on another node is watched, since Swarm hears of its exit late.
	reportingLag = 700 * time.Millisecond
	// placementTimeout is how long a task may find no node or address: other tasks may be about to make room.
	placementTimeout = 10 * time.Second
	// schedulingTime is how long Swarm gets to give a global service its tasks.
	schedulingTime = 2 * time.Second
	// swarmReactionTime is how long Swarm may take to act on a write or on the end of a task.
	swarmReactionTime = 10 * time.Second
	// slowStartMargin is how much longer than twice the usual time a task may take to start and still be on schedule.
	slowStartMargin = 10 * time.Second
	// maxAsked is how many of the youngest containers the engine is asked about.
	maxAsked = 8
)

// Action is what the watcher must do for a rollout to go on.
type Action string

const (
	// AskTheEngine is to look at the containers of [Judgement.ToAsk], and judge again.
	AskTheEngine Action = "ask"
	// WriteAgain is to write the same spec, which has Swarm take up an update that it has paused or missed.
	WriteAgain Action = "write"
	// GoBackAgain is to write the earlier spec once more.
	GoBackAgain Action = "go back"
)

// A rule gives the verdict when it holds and none before it does.
type rule struct {
	name  string
	holds func(*evidence) bool
	state rollout.State
	// says is what became of the rollout, after the cause.
	says func(*evidence) string
	next Action
}

func saying(text string) func(*evidence) string { return func(*evidence) string { return text } }

var rules = []rule{
	{name: "the look is older than the write", holds: (*evidence).isStale, state: rollout.InProgress},
	{name: "the label leaves it out", holds: func(e *evidence) bool { return e.Kind == Ignored }, state: rollout.Completed},
	{name: "Swarm undid the way back", holds: (*evidence).wasWayBackUndone, state: rollout.InProgress, next: GoBackAgain},
	{name: "Swarm rolled it back", holds: (*evidence).wasRolledBack, state: rollout.RolledBack, says: saying("Swarm rolled the update back")},
	{name: "someone else wrote", holds: (*evidence).isSuperseded, state: rollout.Failed, says: saying("someone else changed the service")},
	{name: "its work is on record", holds: func(e *evidence) bool { return e.HasSucceeded }, state: rollout.Completed},
	{name: "Swarm paused it for a failure", holds: (*evidence).isPausedForGood, state: rollout.Failed, says: (*evidence).whyPaused},
	{name: RunsNowhere, holds: (*evidence).runsNowhereAsBefore, state: rollout.Completed},
	{name: "its young containers are unconfirmed", holds: func(e *evidence) bool { return e.hasConverged() && len(e.ToAsk()) > 0 }, state: rollout.InProgress, next: AskTheEngine},
	{name: "it has converged", holds: (*evidence).hasConverged, state: rollout.Completed},
	{name: "Swarm is about to act on a failure", holds: (*evidence).swarmMayAct, state: rollout.InProgress},
	{name: "it keeps failing", holds: (*evidence).keepsFailing, state: rollout.Failed, says: (*evidence).howOften},
	{name: "a replica is not restarted", holds: func(e *evidence) bool { return e.abandoned > 0 }, state: rollout.Failed, says: saying("Swarm does not restart it")},
	{name: "a task went with its node", holds: func(e *evidence) bool { return len(e.TakenAway) > 0 }, state: rollout.Failed, says: (*evidence).whyTakenAway},
	{name: "the next try is far off", holds: (*evidence).isPostponed, state: rollout.Failed, says: (*evidence).whenRetried},
	{name: "no node is eligible", holds: func(e *evidence) bool { return e.hasStoodStill() && e.hasNowhereToRun() }, state: rollout.Failed, says: saying(noNodeIsEligible)},
	{name: "no node has room", holds: func(e *evidence) bool { return e.isStuck() && e.unplaced != "" }, state: rollout.Failed},
	{name: "no address is left", holds: func(e *evidence) bool { return e.isStuck() && e.hasNoAddress() }, state: rollout.Failed,
		says: saying("Swarm gives its task no address, most likely because one of its networks has none left")},
	{name: "Swarm has stopped short", holds: (*evidence).isStalled, state: rollout.InProgress, next: WriteAgain},
	{name: "Swarm has left a replica empty", holds: (*evidence).hasEmptyReplica, state: rollout.InProgress, next: WriteAgain},
	{name: "it is under way", holds: func(*evidence) bool { return true }, state: rollout.InProgress},
}

const noNodeIsEligible = "no node fits: none is active and meets the constraints"

// RunsNowhere is the name of the rule for an unchanged global service that no node matches.
const RunsNowhere = "it ran nowhere before either"

// A Judgement is a verdict on one service, with the evidence for it.
type Judgement struct {
	rollout.Verdict
	evidence
	// Rule is the name of the one that decided.
	Rule string
	Next Action
}

// Service says how a service's rollout stands, and what to do next.
func Service(g Goal, seen Observation) Judgement {
	e := gather(g, seen)
	decisive := rules[slices.IndexFunc(rules, func(r rule) bool { return r.holds(e) })]
	verdict := rollout.Verdict{State: decisive.state, Progress: e.progress()}
	if !e.isStale() && e.Kind != Ignored {
		e.explain(&verdict, decisive)
	}
	return Judgement{verdict, *e, decisive.name, decisive.next}
}

func (e *evidence) isStale() bool { return e.Service.Version.Index <= e.After }

func (e *evidence) isSuperseded() bool {
	return !swarmspec.SameTask(e.Service.Spec.TaskTemplate, e.Spec.TaskTemplate) || !swarmspec.SamePorts(e.Service.Spec, e.Spec)
}

// wasRolledBack knows that Swarm can call an update complete as it rolls it back. Only its own rollback leaves no previous spec.
func (e *evidence) wasRolledBack() bool {
	if e.isSuperseded() {
		return IsRolledBack(e.Service) || e.Service.PreviousSpec == nil && UpdateState(e.Service) != ""
	}
	isOurUpdate := e.Action != swarmspec.Keep && !e.RollingBack
	return isOurUpdate && IsRolledBack(e.Service)
}

// wasWayBackUndone reports whether Swarm has acted late on the failed update. It then takes our way back for the spec to undo.
func (e *evidence) wasWayBackUndone() bool {
	return e.RollingBack && e.wasRolledBack() && e.Service.PreviousSpec == nil
}

// isPausedForGood tells a pause that is a failure from one that work caused by ending, that the engine caused, or that the service has got over.
func (e *evidence) isPausedForGood() bool {
	switch {
	case !isPaused(e.Service), e.isCleanRollback(), e.hasOnlyDroppedStarts():
		return false
	case e.Kind.Finishes():
		hasFailed := e.completed < e.Wanted && len(e.Failed) > 0
		return hasFailed && (e.streak > 0 || e.IsIdle())
	}
	return e.streak > 0 || e.old > e.stopping || slices.ContainsFunc(e.Failed, func(r Run) bool { return r.Excused })
}

// isCleanRollback reports whether a rollback has had no failure of its own. Swarm also pauses one for a late failure of the version that it undoes.
func (e *evidence) isCleanRollback() bool { return e.RollingBack && e.streak+e.abandoned == 0 }

// hasOnlyDroppedStarts reports whether every failure of a server was a start that the engine dropped, and that Swarm tries again.
func (e *evidence) hasOnlyDroppedStarts() bool {
	isOwnFault := func(r Run) bool { return !r.wasCancelled() }
	return !e.Kind.Finishes() && len(e.Failed) > 0 && !slices.ContainsFunc(e.Failed, isOwnFault) && e.abandoned+e.postponed == 0
}

// IsIdle reports whether no task runs or is about to. That of periodic work may be waiting for its next round.
func (e *evidence) IsIdle() bool {
	isDue := func(r Run) bool { return e.Kind != Periodic || r.DesiredState != swarm.TaskStateReady }
	return len(e.Running) == 0 && !slices.ContainsFunc(e.starting, isDue)
}

func (e *evidence) hasNowhereToRun() bool { return swarmspec.IsGlobal(e.Spec) && e.Wanted+e.old == 0 }

func (e *evidence) runsNowhereAsBefore() bool {
	return e.MayRunNowhere && e.hasNowhereToRun() && e.Now.Sub(e.Service.UpdatedAt) > schedulingTime
}

// hasArrived reports whether the new version runs, or has completed, in every replica and alone.
func (e *evidence) hasArrived() bool {
	switch {
	case e.old > 0, e.hasNowhereToRun():
		return false
	case e.Kind.Finishes():
		return e.completed >= e.Wanted
	}
	return len(e.Running) == e.Wanted && len(e.starting) == 0
}

// hasConverged reports whether the new version has arrived and, if it is a server, has stayed up for long enough.
func (e *evidence) hasConverged() bool {
	switch {
	case !e.hasArrived():
		return false
	case e.Kind.Finishes():
		return !isBusy(e.Service) || swarmspec.UpdateConfig(e.Service.Spec).FailureAction != swarm.UpdateFailureActionRollback
	case UpdateState(e.Service) == swarm.UpdateStateUpdating:
		return false
	}
	watch := e.watchTime()
	return !slices.ContainsFunc(e.Running, func(r Run) bool {
		if r.Answer == Elsewhere {
			return e.Now.Sub(r.Up) < watch+reportingLag
		}
		return r.Answer == Gone || e.Now.Sub(r.Up) < watch
	})
}

// pace returns the settings that Swarm goes by for this rollout.
func (g Goal) pace() *swarm.UpdateConfig {
	if g.RollingBack {
		return swarmspec.UpdateConfig(swarm.ServiceSpec{UpdateConfig: g.Spec.RollbackConfig})
	}
	return swarmspec.UpdateConfig(g.Spec)
}

// watchTime is how long each task must have been up: Swarm's monitor, and longer than those that crashed.
func (e *evidence) watchTime() time.Duration {
	monitor := e.pace().Monitor
	if e.IsSettled { // A task that Swarm has restarted since is no reason to sit out an hour's monitor.
		monitor = min(monitor, swarmspec.DefaultMonitor)
	}
	if UpdateState(e.Service) == swarm.UpdateStateRollbackStarted { // Swarm never ends the rollback of a global service that had no task to replace.
		monitor += e.pace().Delay + swarmReactionTime
	}
	return max(shortestWatch, monitor, timeToOutlive(e.Failed, e.Now))
}

// ToAsk returns the youngest tasks that the engine has not been asked about. Swarm lists a container as running for a moment after it has exited.
func (e *evidence) ToAsk() []Run {
	if e.Kind.Finishes() {
		return nil
	}
	old := e.watchTime() + rollout.LongestCrashWatch
	young, _ := divide(e.Running, func(r Run) bool { return e.Now.Sub(r.Up) < old })
	unasked, _ := divide(young[:min(len(young), maxAsked)], func(r Run) bool { return r.Answer == "" })
	return unasked
}

// swarmMayAct reports whether Swarm is about to pause or roll back for a failure that we have seen first.
func (e *evidence) swarmMayAct() bool {
	if !isBusy(e.Service) || swarmspec.UpdateConfig(e.Service.Spec).FailureAction == swarm.UpdateFailureActionContinue {
		return false
	}
	isNews := func(r Run) bool { return !IsOver(r.Before) && r.Status.Timestamp.After(e.Service.UpdatedAt) }
	return e.streak == 1 && slices.ContainsFunc(e.Failed, isNews)
}

// keepsFailing reports whether one replica has failed too often. The user's limits come before ours.
func (e *evidence) keepsFailing() bool {
	config, attempts := swarmspec.UpdateConfig(e.Spec), int(*swarmspec.RestartPolicy(e.Spec).MaxAttempts)
	ratio := config.MaxFailureRatio
	isTolerated := ratio > 0 && float32(e.failing) <= ratio*float32(e.Wanted)
	isRebuiltServer := e.Action == swarmspec.Rebuild && !swarmspec.IsJob(e.Spec)
	switch {
	case isTolerated && (ratio < 1 || isBusy(e.Service)):
		return false
	case isRebuiltServer && config.FailureAction != swarm.UpdateFailureActionContinue:
		return e.streak > 0 // As Swarm would pause an update.
	case attempts > 0:
		return e.streak > attempts
	}
	return e.streak >= rollout.GiveUpAfter
}

func (e *evidence) isPostponed() bool {
	return e.postponed > 0 && *swarmspec.RestartPolicy(e.Spec).MaxAttempts == 0
}

func (e *evidence) hasStoodStill() bool { return e.Steady >= placementTimeout }

// isStuck reports whether nothing has moved for a while, and no task is making room.
func (e *evidence) isStuck() bool { return e.hasStoodStill() && e.stopping == 0 }

// hasNoAddress goes by a task that stays new: Swarm reports no error when it cannot allocate one.
func (e *evidence) hasNoAddress() bool {
	return slices.ContainsFunc(e.starting, func(r Run) bool { return r.Status.State == swarm.TaskStateNew })
}

// hasEmptyReplica knows that Swarm, scaling up, counts a task that it has just scaled away if that may not be restarted.
func (e *evidence) hasEmptyReplica() bool {
	isQuiet := e.old+len(e.starting)+len(e.Failed) == 0 && min(e.Steady, e.Now.Sub(e.Service.UpdatedAt)) >= swarmReactionTime
	return e.FollowsScaleDown && isQuiet && swarmspec.Mode(e.Spec) == swarmspec.Replicated && len(e.Running)+e.completed < e.Wanted
}

// isStalled reports whether a rollout with no failure of its own goes no further until the service is written.
func (e *evidence) isStalled() bool {
	still := min(e.Steady, e.Now.Sub(e.Service.UpdatedAt))
	isBetweenRuns := e.Kind.Finishes() && len(e.Failed) == 0 && e.IsIdle()
	hasTwins := e.old+len(e.starting) == 0 && len(e.Running) > e.Wanted // A replica has one task from the updater, and one as a restart.
	switch {
	case e.hasArrived():
		return false
	case isPaused(e.Service) && e.isCleanRollback():
		return true
	case isPaused(e.Service): // Swarm ignores a write until it has sat out the delay.
		delay := swarmspec.UpdateConfig(e.Spec).Delay
		isRestarted := e.hasOnlyDroppedStarts() && len(e.starting) == 0 && len(e.Running) > 0
		return isBetweenRuns && still > delay+shortestWatch || isRestarted && still > delay+e.pace().Monitor
	case still < swarmReactionTime, swarmspec.IsJob(e.Spec):
		return false
	case e.RollingBack && hasTwins && UpdateState(e.Service) != swarm.UpdateStateUpdating:
		return true
	}
	isMissed := UpdateState(e.Service) == "" && e.Outdated > 0
	isOldStillUp := e.old > e.stopping && e.streak+len(e.starting) == 0
	return isMissed && (e.isCleanRollback() || isBetweenRuns || isOldStillUp)
}
