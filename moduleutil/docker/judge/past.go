package judge

import (
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// Past is a service and its tasks, newest first, as they were when the task began.
// It answers what no record does: about a change by hand, or one that nobody waited for.
type Past struct {
	Service swarm.Service
	Runs    []Run
	Now     time.Time
	// Kind is what the service has been seen to be.
	Kind Kind
}

// RunsOf returns the tasks of one version.
func (p Past) RunsOf(spec swarm.ServiceSpec) []Run {
	own, _ := divide(p.Runs, runsTemplate(spec.TaskTemplate))
	return own
}

// Worked reports whether a version is known to have run well, or had nothing to run.
func (p Past) Worked(spec swarm.ServiceSpec) bool {
	runs := p.RunsOf(spec)
	if len(runs) == 0 {
		return wantedCount(spec, len(p.Runs)) == 0
	}
	if p.Kind.Finishes() {
		done, _ := divide(p.latestTurn(spec), func(r Run) bool { return r.endedWell(StatedKind(spec)) })
		return len(done) >= max(1, wantedCount(spec, 1)) && !p.hasNodesToGo(spec, done)
	}
	failed, _ := divide(runs, Run.Exited)
	isCurrent := swarmspec.SameTask(spec.TaskTemplate, p.Service.Spec.TaskTemplate)
	return slices.ContainsFunc(runs, func(r Run) bool {
		switch {
		case r.IsRunning():
			return len(failed) == 0 || p.Now.Sub(r.Up) >= timeToOutlive(failed, p.Now)
		case r.Exited():
			return r.Container != nil && !r.wasUnhealthy() && r.lifetime() > rollout.LongestCrashWatch
		case isCurrent && !swarmspec.SameTask(r.Spec, spec.TaskTemplate): // The new placement has evicted it.
			return false
		}
		return len(failed) == 0 && r.ranUntilStopped()
	})
}

// hasNodesToGo reports whether global work has yet to succeed on some node. Until Swarm has ended the update, that may be one with only older tasks.
func (p Past) hasNodesToGo(spec swarm.ServiceSpec, done []Run) bool {
	if !swarmspec.IsGlobal(spec) || !swarmspec.SameTask(spec.TaskTemplate, p.Service.Spec.TaskTemplate) {
		return false
	}
	due := p.Runs
	if UpdateState(p.Service) == swarm.UpdateStateCompleted || swarmspec.IsJob(spec) {
		due = p.RunsOf(spec)
	}
	isDone := map[string]bool{}
	for _, r := range done {
		isDone[r.NodeID] = true
	}
	return slices.ContainsFunc(due, func(r Run) bool { return !isDone[r.NodeID] })
}

// latestTurn returns the ended tasks of a version since it was last deployed. That it succeeded before another version came says nothing of now.
func (p Past) latestTurn(spec swarm.ServiceSpec) (turn []Run) {
	isCurrent, isOwn := swarmspec.SameTask(spec.TaskTemplate, p.Service.Spec.TaskTemplate), runsTemplate(spec.TaskTemplate)
	if isCurrent {
		isOwn = Goal{Spec: spec}.matcher(p.Service)
	}
	hasBegun, isOver := map[string]bool{}, map[string]bool{} // By replica, going back in time.
	for _, r := range p.Runs {
		switch replica := replicaOf(r.Task, spec); {
		case !isOwn(r):
			isOver[replica] = isCurrent || hasBegun[replica]
		case r.Exited() && !isOver[replica]:
			turn, hasBegun[replica] = append(turn, r), true
		}
	}
	return turn
}

// HasWorkLeft reports whether some replica's newest task is of the service's own spec, and has not completed.
func (p Past) HasWorkLeft() bool {
	isOwn, isSeen := Goal{Spec: p.Service.Spec}.matcher(p.Service), map[string]bool{}
	return slices.ContainsFunc(p.Runs, func(r Run) bool {
		replica := replicaOf(r.Task, p.Service.Spec)
		isNewest := !isSeen[replica]
		isSeen[replica] = true
		return isNewest && isOwn(r) && r.DesiredState != swarm.TaskStateRemove && r.Status.State != swarm.TaskStateComplete
	})
}

// HasArrived reports whether the service's own spec is known to have worked, and Swarm has nothing left to do for it.
func (p Past) HasArrived() bool {
	isLeftOver := func(r Run) bool { return !HasEnded(r.Task) && !IsStopping(r.Task) }
	_, others := divide(p.Runs, runsTemplate(p.Service.Spec.TaskTemplate))
	isUnplaced := func(r Run) bool {
		return r.Status.State == swarm.TaskStatePending && r.DesiredState == swarm.TaskStateRunning
	}
	switch {
	case UpdateState(p.Service) == swarm.UpdateStateUpdating && !p.Kind.Finishes():
		return false
	case slices.ContainsFunc(others, isLeftOver), slices.ContainsFunc(p.Runs, isUnplaced):
		return false
	}
	return p.Worked(p.Service.Spec) || p.passedSwarmsWatch()
}

// passedSwarmsWatch reports whether Swarm completed the update, and would have stopped it for a failure.
func (p Past) passedSwarmsWatch() bool {
	config := swarmspec.UpdateConfig(p.Service.Spec)
	isStrict := config.FailureAction != swarm.UpdateFailureActionContinue && config.MaxFailureRatio == 0
	hasStarted := slices.ContainsFunc(p.RunsOf(p.Service.Spec), Run.Exited) && !p.Kind.Finishes()
	return isStrict && hasStarted && UpdateState(p.Service) == swarm.UpdateStateCompleted
}

// HasOpenRollout reports whether Swarm's last update of the service is still under way, or has failed.
func (p Past) HasOpenRollout() bool {
	previous := p.Service.PreviousSpec
	if previous == nil || IsRolledBack(p.Service) || p.HasArrived() {
		return false
	}
	return IsUnsettled(p.Service) || len(p.RunsOf(*previous)) > 0 && !swarmspec.SameVersion(previous, &p.Service.Spec)
}

// LastThatWorked returns the service's own spec or Swarm's previous one, or nil if neither is known to have worked.
func (p Past) LastThatWorked() *swarm.ServiceSpec {
	previous := p.Service.PreviousSpec
	switch {
	case p.HasArrived(), wantedCount(p.Service.Spec, 1) == 0: // A way back does not start what was scaled to zero.
		return &p.Service.Spec
	case previous == nil || IsRolledBack(p.Service):
	case p.Worked(*previous):
		return previous
	case len(p.RunsOf(*previous)) == 0 && IsUnsettled(p.Service): // A crash loop soon pushes the earlier tasks out of Swarm's history.
		return previous
	}
	if p.Worked(p.Service.Spec) {
		return &p.Service.Spec
	}
	return nil
}
