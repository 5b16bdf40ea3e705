package release

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
)

// history remembers, between two looks at a service, what cannot be seen in one.
type history struct {
	engine *docker.Client
	task   *ansible.Task
	runs   map[string]judge.Run
	// before are the tasks as they were when this task began.
	before []judge.Run
	began  time.Time
	// scaledAway holds the ids of those that Swarm was removing then. How they ended says nothing of a replica that comes back.
	scaledAway map[string]bool
	// picture is the live tasks and their states, as they have been since then.
	picture string
	since   time.Time
	// isBlind keeps it from asking the engine about containers.
	isBlind bool
}

func newHistory(ctx context.Context, engine *docker.Client, task *ansible.Task, tasks []swarm.Task) *history {
	h := &history{engine: engine, task: task, runs: map[string]judge.Run{}, began: engine.Now(ctx)}
	h.learnPast(ctx, tasks)
	return h
}

// learnPast takes in the tasks as they are before any write.
func (h *history) learnPast(ctx context.Context, tasks []swarm.Task) []judge.Run {
	h.scaledAway = map[string]bool{}
	for _, task := range tasks {
		h.runs[task.ID] = judge.Run{Before: task.Status.State, Up: upSince(task)}
		if task.DesiredState == swarm.TaskStateRemove {
			h.scaledAway[task.ID] = true
		}
	}
	h.before = h.learn(ctx, tasks)
	return h.before
}

func upSince(task swarm.Task) time.Time {
	if task.Status.State != swarm.TaskStateRunning {
		return time.Time{}
	}
	return task.UpdatedAt // The manager's clock; Status.Timestamp is the node's.
}

// learn takes in a look, and returns the tasks newest first. Those that exited outlast
// Swarm's own history, which may be one task long.
func (h *history) learn(ctx context.Context, tasks []swarm.Task) []judge.Run {
	now, known := h.engine.Now(ctx), h.runs
	h.runs = map[string]judge.Run{}
	for id, r := range known {
		if r.Exited() {
			r.DesiredState = swarm.TaskStateRemove // As it is by the time that Swarm forgets it.
			h.runs[id] = r
		}
	}
	var live []string
	for _, task := range tasks {
		if h.scaledAway[task.ID] && judge.HasEnded(task) {
			continue
		}
		r := known[task.ID]
		hadExited := r.Exited()
		r.Task = task
		switch {
		case r.Exited() && !hadExited:
			r.Container = h.inspect(ctx, task)
		case r.IsRunning():
			r.Up = cmp.Or(r.Up, now)
		case task.Status.State == swarm.TaskStateStarting:
			r.Began = cmp.Or(r.Began, task.Status.Timestamp)
		}
		if !judge.HasEnded(task) {
			live = append(live, task.ID+string(task.Status.State))
		}
		h.runs[task.ID] = r
	}
	slices.Sort(live)
	if picture := strings.Join(live, " "); picture != h.picture || h.since.IsZero() {
		h.picture, h.since = picture, now
	}
	return slices.SortedFunc(maps.Values(h.runs), func(a, b judge.Run) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), strings.Compare(a.ID, b.ID))
	})
}

// inspect returns nil for a container on another node.
func (h *history) inspect(ctx context.Context, task swarm.Task) (found *judge.Inspection) {
	status := task.Status.ContainerStatus
	if h.isBlind || status == nil || status.ContainerID == "" || h.engine.Get(ctx, "/containers/"+status.ContainerID+"/json", nil, &found) != nil {
		return nil
	}
	if found != nil && found.State.Health != nil {
		for _, probe := range found.State.Health.Log {
			probe.Output = h.task.Mask(probe.Output)
		}
	}
	return found
}

// ask has the engine answer for the containers of some of the runs.
func (h *history) ask(ctx context.Context, runs, some []judge.Run) {
	for _, r := range some {
		runs[slices.IndexFunc(runs, func(other judge.Run) bool { return other.ID == r.ID })].Answer = judge.AnswerOf(r, h.inspect(ctx, r.Task))
	}
}

func (h *history) tasksBefore() (tasks []swarm.Task) {
	for _, r := range h.before {
		tasks = append(tasks, r.Task)
	}
	return tasks
}

// excuse stops counting the exits so far, and reports whether there were any.
func (h *history) excuse(failed []judge.Run) (some bool) {
	for _, r := range failed {
		if r.Status.State != swarm.TaskStateRejected && !judge.IsOver(r.Before) {
			r.Excused, some = true, true
			h.runs[r.ID] = r
		}
	}
	return some
}
