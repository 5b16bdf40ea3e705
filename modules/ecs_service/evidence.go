package ecsservice

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"longshore.containers/moduleutil/aws/ecs/ending"
	"longshore.containers/moduleutil/rollout"
)

// A kind of rollout decides what tells that the tasks are healthy. It is the first step of a verdict.
type kind int

const (
	// deploying: ECS calls the deployment COMPLETED.
	deploying kind = iota
	// settling is a deployment that had completed before, as in scaling: ECS calls the service steady.
	settling
	// external: another controller calls its task set steady.
	external
)

// A goal is the change that a wait is about.
type goal struct {
	// deployment is the PRIMARY one in the write's reply; it has no id under another controller.
	deployment deployment
	// isOurs tells that this task started the deployment.
	isOurs bool
	// oldCount is the count that the write replaced, if it changed it.
	oldCount *int
	started  time.Time
	// born is when the service was created. A deleted one of the same name is older.
	born time.Time
}

func (g goal) kind() kind {
	switch {
	case g.deployment.Id == "":
		return external
	case g.deployment.RolloutState == "COMPLETED":
		return settling
	}
	return deploying
}

// An observation is one look at the service, with what earlier ones have shown.
type observation struct {
	now     time.Time
	service serviceState
	// stopped are the service's stopping and stopped tasks; nil if they were not read.
	stopped    []ending.Task
	definition ending.Definition
	// upSince is when the youngest running task started, where that matters.
	upSince time.Time
	// seen and ran tell whether a look has shown the goal's deployment, and a running task of it.
	seen, ran bool
	// advanced is when ECS last retired an old task in favour of a new one.
	advanced time.Time
}

// evidence is an observation, read against a goal. It is the second step of a verdict.
type evidence struct {
	ours deployment
	// failed are the deployment's tasks that broke, newest first, and cause is why the newest did.
	failed []rollout.FailedTask
	cause  string
	// failures counts those since this task began. Earlier ones are no verdict: their cause may have been mended.
	failures int
	// proof is how long a running task must have been up, for those that crashed.
	proof time.Duration
	// complaint is the newest event that tells of a problem, unless the service has been steady since.
	complaint  event
	makingRoom bool
}

func (g goal) gather(o observation) evidence {
	e := evidence{ours: o.service.deployment(g.deployment.Id), makingRoom: o.stopped == nil}
	// A failed deployment that has no tasks can leave the list between two looks. Its event stays.
	if e.ours.Id == "" && slices.ContainsFunc(o.service.Events, g.deployment.failedIn) {
		e.ours.RolloutState = "FAILED"
	}
	stoppedAt := func(task ending.Task) time.Time { return cmp.Or(task.StoppingAt, task.StoppedAt, o.now) }
	for _, task := range slices.SortedStableFunc(slices.Values(o.stopped), func(a, b ending.Task) int { return stoppedAt(b).Compare(stoppedAt(a)) }) {
		e.makingRoom = e.makingRoom || !task.HasEnded()
		if task.StartedBy != g.deployment.Id || !broke(task) {
			continue
		}
		end := ending.Read(task, o.definition, nil)
		e.failed, e.cause = append(e.failed, end.Decider), cmp.Or(e.cause, end.Cause)
		if g.isOurs || !stoppedAt(task).Before(g.started) {
			e.failures++
		}
		if !task.StartedAt.IsZero() {
			e.proof = max(e.proof, rollout.TimeToOutlive(stoppedAt(task).Sub(task.StartedAt), o.now.Sub(stoppedAt(task))))
		}
	}
	if o.stopped == nil {
		e.failures = e.ours.FailedTasks - g.deployment.FailedTasks
	}
	latest := find(g.recentEvents(o.service), func(e event) bool { return e.isComplaint() || e.isSteadyState() })
	if latest.isComplaint() {
		e.complaint = latest
	}
	return e
}

// broke tells a failure from a task that was scaled in, drained or stopped by hand. In a service, any exit is one.
func broke(task ending.Task) bool {
	return task.StopCode == "TaskFailedToStart" || task.StopCode == "EssentialContainerExited" || strings.Contains(task.StoppedReason, "health check")
}

// recentEvents returns the events of the goal's deployment, newest first.
func (g goal) recentEvents(service serviceState) []event {
	return slices.DeleteFunc(slices.Clone(service.Events), func(e event) bool { return e.CreatedAt.Before(g.deployment.CreatedAt) })
}

// mayBeCrashing reports whether the stopped tasks are worth reading of a service that looks complete.
func (g goal) mayBeCrashing(o observation) bool {
	started := find(o.service.Events, event.isStart)
	return g.kind() == deploying || o.service.deployment(g.deployment.Id).FailedTasks > 0 || o.now.Sub(started.CreatedAt) < time.Hour
}
