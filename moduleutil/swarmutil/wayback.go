package swarmutil

import (
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/rollout"
)

const (
	finishedWork rollout.NoWayBack = "that would run finished work again"
	// oneDeploy is how far apart the updates of one deploy of a stack begin, at most.
	oneDeploy = 3 * time.Second
	// onTrial is for how long a later run may take back a service that a deploy added.
	onTrial = 10 * time.Minute
)

// past is a service and its tasks, newest first, as they were when the task began.
type past struct {
	service swarm.Service
	runs    []run
	now     time.Time
}

// withHindsight takes in the exits of tasks that were young when the task began: those proved nothing by running.
func (p past) withHindsight(later map[string]run) past {
	p.runs = slices.Clone(p.runs)
	for i, r := range p.runs {
		if r.isRunning() && later[r.ID].exited() && p.now.Sub(r.up) < rollout.LongestProof {
			p.runs[i] = later[r.ID]
		}
	}
	return p
}

func (p past) runsOf(spec swarm.ServiceSpec) []run {
	isOwn := runsTemplate(spec.TaskTemplate)
	return slices.DeleteFunc(slices.Clone(p.runs), func(r run) bool { return !isOwn(r) })
}

// replacedBy returns the tasks of the version that came before one that has tasks.
func (p past) replacedBy(spec swarm.ServiceSpec) []run {
	isOwn := runsTemplate(spec.TaskTemplate)
	older := p.runs[slices.IndexFunc(p.runs, isOwn):]
	_, previous := goal{spec: spec}.versions(observation{service: p.service, runs: older}, isOwn)
	return previous
}

// worked reports whether a version is known to have run well, or had nothing to run.
func (p past) worked(spec swarm.ServiceSpec) bool {
	runs := p.runsOf(spec)
	if len(runs) == 0 {
		return wantedCount(spec, len(p.runs)) == 0
	}
	finishes := mayFinish(spec, p.replacedBy(spec))
	didItsWork := func(r run) bool { return finishes && r.endedWell(statedKind(spec)) }
	failed := slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return !r.exited() || didItsWork(r) })
	return slices.ContainsFunc(runs, func(r run) bool {
		switch {
		case r.isRunning():
			return len(failed) == 0 || p.now.Sub(r.up) >= timeToOutlive(failed, p.now)
		case r.exited():
			return didItsWork(r) || r.container != nil && !r.wasUnhealthy() && r.lifetime() > rollout.LongestProof
		}
		// The service's own spec has stopped a task only if its placement no longer fits it.
		wasEvicted := sameTask(spec.TaskTemplate, p.service.Spec.TaskTemplate) && !sameTask(r.Spec, spec.TaskTemplate)
		return r.Status.State == swarm.TaskStateShutdown && len(failed) == 0 && r.Status.ContainerStatus != nil && !wasEvicted
	})
}

// isFinishedWork reports whether writing a version again would run a job or one-shot service again.
// With no task left to tell, a version that could be one is taken for one.
func (p past) isFinishedWork(spec swarm.ServiceSpec) bool {
	if kindIfItEnds(spec) != oneShot || wantedCount(spec, 1) == 0 {
		return false
	}
	runs := p.runsOf(spec)
	if IsJob(spec) || statedKind(spec) == oneShot || len(runs) == 0 && len(p.runs) > 0 {
		return true
	}
	return !slices.ContainsFunc(runs, run.isRunning) && slices.ContainsFunc(runs, func(r run) bool { return r.endedWell("") })
}

// isWork reports whether the service is finished work, and no server whose last release exited with 0.
func (p past) isWork() bool {
	spec := p.service.Spec
	return p.isFinishedWork(spec) && (len(p.runsOf(spec)) == 0 || mayFinish(spec, p.replacedBy(spec)))
}

// lastThatWorked returns the version to go back to from one that this task writes.
func (p past) lastThatWorked() (swarm.ServiceSpec, error) {
	versions := []swarm.ServiceSpec{p.service.Spec}
	if p.service.PreviousSpec != nil && !isRolledBack(p.service) {
		versions = append(versions, *p.service.PreviousSpec)
	}
	if updateState(p.service) == swarm.UpdateStateUpdating { // The current one is still on trial.
		slices.Reverse(versions)
	}
	if p.isWork() {
		return swarm.ServiceSpec{}, finishedWork
	}
	for _, spec := range versions {
		if p.worked(spec) && !p.isFinishedWork(spec) {
			return spec, nil
		}
	}
	return swarm.ServiceSpec{}, rollout.NothingWorked
}

// hasOpenRollout reports whether an earlier run's update is still under way, or has failed.
func (p past) hasOpenRollout() bool {
	spec, previous := p.service.Spec, p.service.PreviousSpec
	if previous == nil || isRolledBack(p.service) {
		return false
	}
	if sameTask(spec.TaskTemplate, previous.TaskTemplate) && samePorts(spec, *previous) {
		return wantedCount(spec, 0) > wantedCount(*previous, 0) && slices.ContainsFunc(p.runs, p.awaitsANodeSinceTheWrite)
	}
	replaced := p.runsOf(*previous)
	isLive := func(r run) bool { return !hasEnded(r.Task) }
	return isBusy(p.service) || slices.ContainsFunc(replaced, isLive) || !p.worked(spec) && (isPaused(p.service) || len(replaced) > 0)
}

func (p past) awaitsANodeSinceTheWrite(r run) bool {
	return r.Status.State == swarm.TaskStatePending && r.CreatedAt.Sub(p.service.UpdatedAt).Abs() < swarmReactionTime
}

// beforeOpenRollout returns the version to go back to from an earlier run's update.
func (p past) beforeOpenRollout() (swarm.ServiceSpec, error) {
	spec := *p.service.PreviousSpec
	switch {
	case p.isFinishedWork(spec):
		return spec, finishedWork
	case len(p.runsOf(spec)) > 0 && !p.worked(spec): // A crash loop soon pushes the earlier tasks out of Swarm's history.
		return spec, rollout.NothingWorked
	}
	return spec, nil
}

// updatedTogether reports whether two services' last updates belong to one deploy.
func updatedTogether(a, b swarm.Service) bool {
	if a.PreviousSpec == nil || isRolledBack(a) || updateState(a) == "" || updateState(b) == "" {
		return false
	}
	first, second := a.UpdateStatus, b.UpdateStatus
	if first.StartedAt == nil || second.StartedAt == nil || first.CompletedAt != nil && first.CompletedAt.Before(*second.StartedAt) {
		return false
	}
	return first.StartedAt.Sub(*second.StartedAt).Abs() <= oneDeploy
}

// wasAddedBeside reports whether the recent deploy that updated another service created this one, which it does just after its updates.
func (p past) wasAddedBeside(other swarm.Service) bool {
	if p.service.PreviousSpec != nil || isRolledBack(other) || updateState(other) == "" || other.UpdateStatus.StartedAt == nil {
		return false
	}
	created := p.service.CreatedAt
	after := created.Sub(*other.UpdateStatus.StartedAt)
	return p.now.Sub(created) < onTrial && created.Sub(other.CreatedAt) > oneDeploy && after > -time.Second && after <= oneDeploy
}
