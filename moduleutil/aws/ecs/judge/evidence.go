package judge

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

// A Goal is the change that a wait is about.
type Goal struct {
	// Deployment is the PRIMARY one in the write's reply; it has no id under another controller.
	Deployment Deployment
	// IsOurs tells that this task started the deployment.
	IsOurs bool
	// OldCount is the count that the write replaced, if it changed it.
	OldCount *int
	Started  time.Time
	// Born is when the service was created. A deleted one of the same name is older.
	Born time.Time
	// Stopped is the id of the deployment that this one rolls back. ECS may revive an older deployment for that.
	Stopped string
	// HasDeadline tells that the user has said how long to wait.
	HasDeadline bool
}

// IsExternal reports whether another controller than ECS runs the deployments.
func (g Goal) IsExternal() bool { return g.kind() == external }

func (g Goal) kind() kind {
	switch {
	case g.Deployment.Id == "":
		return external
	case g.Deployment.RolloutState == "COMPLETED":
		return settling
	}
	return deploying
}

// An Observation is one look at the service, with what earlier ones have shown.
type Observation struct {
	Now     time.Time
	Service Service
	// Stopped are the service's stopping and stopped tasks; nil if they were not read.
	Stopped    []ending.Task
	Definition ending.Definition
	// UpSince is when the youngest running task started, where that matters.
	UpSince time.Time
	// AreHealthy tells that all the running tasks of the deployment pass a health check of their own.
	AreHealthy bool
	// Seen and Ran tell whether a look has shown the goal's deployment, and a running task of it.
	Seen, Ran bool
	// Advanced is when ECS last retired an old task in favour of a new one.
	Advanced time.Time
}

// evidence is an observation, read against a goal. It is the second step of a verdict.
type evidence struct {
	ours Deployment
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
	// protected counts the tasks that ECS has said it cannot stop.
	protected int
}

func (g Goal) gather(o Observation) evidence {
	e := evidence{ours: o.Service.Deployment(g.Deployment.Id), makingRoom: o.Stopped == nil}
	// A failed deployment that has no tasks can leave the list between two looks. Its event stays.
	if e.ours.Id == "" && slices.ContainsFunc(o.Service.Events, g.Deployment.failedIn) {
		e.ours.RolloutState = "FAILED"
	}
	stoppedAt := func(task ending.Task) time.Time { return cmp.Or(task.StoppingAt, task.StoppedAt, o.Now) }
	for _, task := range slices.SortedStableFunc(slices.Values(o.Stopped), func(a, b ending.Task) int { return stoppedAt(b).Compare(stoppedAt(a)) }) {
		e.makingRoom = e.makingRoom || !task.HasEnded()
		if task.StartedBy != g.Deployment.Id || !Broke(task) {
			continue
		}
		end := ending.Read(task, o.Definition, nil)
		e.failed, e.cause = append(e.failed, end.Decider), cmp.Or(e.cause, end.Cause)
		if g.IsOurs || !stoppedAt(task).Before(g.Started) {
			e.failures++
		}
		if !task.StartedAt.IsZero() {
			e.proof = max(e.proof, rollout.TimeToOutlive(stoppedAt(task).Sub(task.StartedAt), o.Now.Sub(stoppedAt(task))))
		}
	}
	latest := find(g.recentEvents(o.Service), func(e event) bool { return e.isComplaint() || e.isSteadyState() })
	if latest.isComplaint() {
		e.complaint = latest
	}
	// That count includes the tasks that found no room.
	if o.Stopped == nil && (!e.isUnplaced() || !g.awaitsRoom(e)) {
		e.failures = e.ours.FailedTasks - g.Deployment.FailedTasks
	}
	e.protected = find(g.recentEvents(o.Service), func(e event) bool { return e.protected() > 0 || e.isSteadyState() }).protected()
	return e
}

// Broke tells a failure from a task that was scaled in, drained or stopped by hand. In a service, any exit is one.
func Broke(task ending.Task) bool {
	return task.StopCode == "TaskFailedToStart" || task.StopCode == "EssentialContainerExited" || strings.Contains(task.StoppedReason, "health check")
}

// recentEvents returns the events of the goal's deployment, newest first.
func (g Goal) recentEvents(service Service) []event {
	return slices.DeleteFunc(slices.Clone(service.Events), func(e event) bool { return e.CreatedAt.Before(g.Deployment.CreatedAt) })
}

// MayBeCrashing reports whether the stopped tasks are worth reading of a service that looks complete.
func (g Goal) MayBeCrashing(o Observation) bool {
	started := find(o.Service.Events, event.isStart)
	return g.kind() == deploying || o.Service.Deployment(g.Deployment.Id).FailedTasks > 0 || o.Now.Sub(started.CreatedAt) < time.Hour
}

// Youngest returns what an [Observation] needs to know of the running tasks. The time is zero if they show nothing.
func (g Goal) Youngest(o Observation, running []ending.Task) (started time.Time, areHealthy bool) {
	running = slices.DeleteFunc(running, func(task ending.Task) bool {
		return task.StartedBy != g.Deployment.Id || task.LastStatus != "RUNNING" || task.StartedAt.IsZero()
	})
	switch {
	case len(running) == 0:
		return started, false
	case len(running) < o.Service.DesiredCount: // The count that we saw is behind.
		return o.Now, false
	}
	areHealthy = !slices.ContainsFunc(running, func(task ending.Task) bool { return task.HealthStatus != "HEALTHY" })
	return slices.MaxFunc(running, func(a, b ending.Task) int { return a.StartedAt.Compare(b.StartedAt) }).StartedAt, areHealthy
}
