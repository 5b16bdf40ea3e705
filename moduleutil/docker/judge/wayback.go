package judge

import (
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

const (
	FinishedWork rollout.NoRollback = "that would run finished work again"
	// oneDeploy is how far apart the updates of one deploy of a stack begin, at most.
	oneDeploy = 3 * time.Second
	// onTrial is for how long a later run may take back a service that a deploy added.
	onTrial = 10 * time.Minute
)

// Past is a service and its tasks, newest first, as they were when the task began.
type Past struct {
	service swarm.Service
	runs    []Run
	now     time.Time
}

// NewPast returns the past of a service that had these runs at the time now.
func NewPast(service swarm.Service, runs []Run, now time.Time) Past { return Past{service, runs, now} }

// WithHindsight takes in the exits of tasks that were young when the task began: those proved nothing by running.
func (p Past) WithHindsight(later map[string]Run) Past {
	p.runs = slices.Clone(p.runs)
	for i, r := range p.runs {
		if r.IsRunning() && later[r.ID].Exited() && p.now.Sub(r.Up) < rollout.LongestCrashWatch {
			p.runs[i] = later[r.ID]
		}
	}
	return p
}

func (p Past) runsOf(spec swarm.ServiceSpec) []Run {
	isOwn := RunsTemplate(spec.TaskTemplate)
	return slices.DeleteFunc(slices.Clone(p.runs), func(r Run) bool { return !isOwn(r) })
}

// replacedBy returns the tasks of the version that came before one that has tasks.
func (p Past) replacedBy(spec swarm.ServiceSpec) []Run {
	isOwn := RunsTemplate(spec.TaskTemplate)
	older := p.runs[slices.IndexFunc(p.runs, isOwn):]
	_, previous := Goal{Spec: spec}.Versions(Observation{Service: p.service, Runs: older}, isOwn)
	return previous
}

// Worked reports whether a version is known to have run well, or had nothing to run.
func (p Past) Worked(spec swarm.ServiceSpec) bool {
	runs := p.runsOf(spec)
	if len(runs) == 0 {
		return wantedCount(spec, len(p.runs)) == 0
	}
	finishes := MayFinish(spec, p.replacedBy(spec))
	didItsWork := func(r Run) bool { return finishes && r.endedWell(StatedKind(spec)) }
	failed := slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return !r.Exited() || didItsWork(r) })
	return slices.ContainsFunc(runs, func(r Run) bool {
		switch {
		case r.IsRunning():
			return len(failed) == 0 || p.now.Sub(r.Up) >= timeToOutlive(failed, p.now)
		case r.Exited():
			return didItsWork(r) || r.Container != nil && !r.WasUnhealthy() && r.lifetime() > rollout.LongestCrashWatch
		}
		// The service's own spec has stopped a task only if its placement no longer fits it.
		wasEvicted := swarmspec.SameTask(spec.TaskTemplate, p.service.Spec.TaskTemplate) && !swarmspec.SameTask(r.Spec, spec.TaskTemplate)
		return r.Status.State == swarm.TaskStateShutdown && len(failed) == 0 && r.Status.ContainerStatus != nil && !wasEvicted
	})
}

// IsFinishedWork reports whether writing a version again would run a job or one-shot service again.
// With no task left to tell, a version that could be one is taken for one.
func (p Past) IsFinishedWork(spec swarm.ServiceSpec) bool {
	if KindIfItEnds(spec) != OneShot || wantedCount(spec, 1) == 0 {
		return false
	}
	runs := p.runsOf(spec)
	if swarmspec.IsJob(spec) || StatedKind(spec) == OneShot || len(runs) == 0 && len(p.runs) > 0 {
		return true
	}
	return !slices.ContainsFunc(runs, Run.IsRunning) && slices.ContainsFunc(runs, func(r Run) bool { return r.endedWell("") })
}

// IsWork reports whether the service is finished work, and no server whose last release exited with 0.
func (p Past) IsWork() bool {
	spec := p.service.Spec
	return p.IsFinishedWork(spec) && (len(p.runsOf(spec)) == 0 || MayFinish(spec, p.replacedBy(spec)))
}

// LastThatWorked returns the version to go back to from one that this task writes.
func (p Past) LastThatWorked() (swarm.ServiceSpec, error) {
	versions := []swarm.ServiceSpec{p.service.Spec}
	if p.service.PreviousSpec != nil && !IsRolledBack(p.service) {
		versions = append(versions, *p.service.PreviousSpec)
	}
	if UpdateState(p.service) == swarm.UpdateStateUpdating { // The current one is still on trial.
		slices.Reverse(versions)
	}
	if p.IsWork() {
		return swarm.ServiceSpec{}, FinishedWork
	}
	for _, spec := range versions {
		if p.Worked(spec) && !p.IsFinishedWork(spec) {
			return spec, nil
		}
	}
	return swarm.ServiceSpec{}, rollout.NothingWorked
}

// HasOpenRollout reports whether an earlier run's update is still under way, or has failed.
func (p Past) HasOpenRollout() bool {
	spec, previous := p.service.Spec, p.service.PreviousSpec
	if previous == nil || IsRolledBack(p.service) {
		return false
	}
	if swarmspec.SameTask(spec.TaskTemplate, previous.TaskTemplate) && swarmspec.SamePorts(spec, *previous) {
		return wantedCount(spec, 0) > wantedCount(*previous, 0) && slices.ContainsFunc(p.runs, p.awaitsANodeSinceTheWrite)
	}
	replaced := p.runsOf(*previous)
	isLive := func(r Run) bool { return !HasEnded(r.Task) }
	return isBusy(p.service) || slices.ContainsFunc(replaced, isLive) || !p.Worked(spec) && (isPaused(p.service) || len(replaced) > 0)
}

func (p Past) awaitsANodeSinceTheWrite(r Run) bool {
	return r.Status.State == swarm.TaskStatePending && r.CreatedAt.Sub(p.service.UpdatedAt).Abs() < swarmReactionTime
}

// BeforeOpenRollout returns the version to go back to from an earlier run's update.
func (p Past) BeforeOpenRollout() (swarm.ServiceSpec, error) {
	spec := *p.service.PreviousSpec
	switch {
	case p.IsFinishedWork(spec):
		return spec, FinishedWork
	case len(p.runsOf(spec)) > 0 && !p.Worked(spec): // A crash loop soon pushes the earlier tasks out of Swarm's history.
		return spec, rollout.NothingWorked
	}
	return spec, nil
}

// UpdatedTogether reports whether two services' last updates belong to one deploy.
func UpdatedTogether(a, b swarm.Service) bool {
	if a.PreviousSpec == nil || IsRolledBack(a) || UpdateState(a) == "" || UpdateState(b) == "" {
		return false
	}
	first, second := a.UpdateStatus, b.UpdateStatus
	if first.StartedAt == nil || second.StartedAt == nil || first.CompletedAt != nil && first.CompletedAt.Before(*second.StartedAt) {
		return false
	}
	return first.StartedAt.Sub(*second.StartedAt).Abs() <= oneDeploy
}

// WasAddedBeside reports whether the recent deploy that updated another service created this one, which it does just after its updates.
func (p Past) WasAddedBeside(other swarm.Service) bool {
	if p.service.PreviousSpec != nil || IsRolledBack(other) || UpdateState(other) == "" || other.UpdateStatus.StartedAt == nil {
		return false
	}
	created := p.service.CreatedAt
	after := created.Sub(*other.UpdateStatus.StartedAt)
	return p.now.Sub(created) < onTrial && created.Sub(other.CreatedAt) > oneDeploy && after > -time.Second && after <= oneDeploy
}
