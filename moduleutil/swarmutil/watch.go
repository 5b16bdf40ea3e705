package swarmutil

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"
	"github.com/docker/docker/pkg/stdcopy"

	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

func poll(options rollout.Options) wait.Poll {
	return wait.Poll{Timeout: options.Timeout(), MaxPause: 200 * time.Millisecond}
}

// Target returns the rollout of this change, for [rollout.Options.Follow].
func (c *Change) Target() rollout.Target {
	target := rollout.Target{Name: "service " + c.Wanted.Name, Poll: poll(c.Rollout), Observe: c.observer(false), Logs: c.logs}
	if action := c.Decide(); action == Update || action == Rebuild {
		target.Revert = c.revert
	}
	return target
}

// watcher remembers, between two looks, what [judge] cannot see in one.
type watcher struct {
	*Change
	goal goal
	// failures outlast Swarm's own history, which may be one task long.
	failures   map[string]swarm.Task
	containers map[string]*container.State
	picture    string
	since      time.Time
}

func (c *Change) observer(rollingBack bool) func(context.Context) (rollout.Verdict, error) {
	w := &watcher{Change: c, goal: goal{rollingBack: rollingBack}, failures: map[string]swarm.Task{}, containers: map[string]*container.State{}}
	return w.observe
}

func (w *watcher) observe(ctx context.Context) (rollout.Verdict, error) {
	service, err := FindService(ctx, w.Engine, w.ID)
	if err != nil || service == nil {
		return rollout.Verdict{State: rollout.Failed, Cause: "someone else removed the service"}, err
	}
	seen := observation{service: *service, now: wait.Now(ctx), containers: w.containers}
	if seen.tasks, err = listTasks(ctx, w.Engine, w.ID); err != nil {
		return rollout.Verdict{}, err
	}
	if w.goal.earlier == nil {
		w.aim(seen.tasks)
	}
	if isGlobal(service.Spec) || slices.ContainsFunc(seen.tasks, isStopping) {
		if seen.nodes, err = listNodes(ctx, w.Engine); err != nil {
			return rollout.Verdict{}, err
		}
	}
	if w.action == Rebuild {
		if seen.predecessors, err = stillRunning(ctx, w.Engine, w.earlier); err != nil {
			return rollout.Verdict{}, err
		}
	}
	w.remember(ctx, &seen)
	verdict := judge(w.goal, seen)
	if verdict.State == rollout.Completed && w.hasUnreportedExit(ctx, seen.tasks) {
		verdict.State = rollout.InProgress
	}
	return verdict, nil
}

// hasUnreportedExit asks this node about a few of the new tasks: on a busy one, Swarm hears of an exit late.
func (w *watcher) hasUnreportedExit(ctx context.Context, tasks []swarm.Task) bool {
	started := slices.DeleteFunc(slices.Clone(tasks), func(task swarm.Task) bool {
		return task.Status.State != swarm.TaskStateRunning || w.goal.earlier[task.ID] == swarm.TaskStateRunning
	})
	return slices.ContainsFunc(started[:min(len(started), 5)], func(task swarm.Task) bool {
		state := w.containerState(ctx, task)
		return state != nil && !state.Running
	})
}

func (w *watcher) aim(first []swarm.Task) {
	w.goal.spec, w.goal.written, w.goal.earlier = w.Wanted, w.action != Keep, map[string]swarm.TaskState{}
	earlier := w.earlier
	if w.action == Keep {
		earlier = first
	}
	for _, task := range earlier {
		w.goal.earlier[task.ID] = task.Status.State
	}
	if w.action == Update {
		w.goal.after, w.goal.replacesAll = w.Current.Version.Index, !w.goal.rollingBack && !samePorts(w.Wanted, w.Current.Spec)
	}
}

func (w *watcher) remember(ctx context.Context, seen *observation) {
	forgotten := maps.Clone(w.failures)
	var states []string
	for _, task := range seen.tasks {
		delete(forgotten, task.ID)
		if !hasEnded(task) {
			states = append(states, task.ID+string(task.Status.State))
		} else if _, known := w.failures[task.ID]; !known && hasFailed(task, w.Wanted) {
			w.containers[task.ID] = w.containerState(ctx, task)
			task.DesiredState = swarm.TaskStateRemove // As it is by the time that Swarm forgets it.
			w.failures[task.ID] = task
		}
	}
	seen.tasks = slices.AppendSeq(seen.tasks, maps.Values(forgotten))
	slices.Sort(states)
	if picture := strings.Join(states, " "); picture != w.picture || w.since.IsZero() {
		w.picture, w.since = picture, seen.now
	}
	seen.steady = seen.now.Sub(w.since)
}

// containerState tells more than Swarm records. It returns nil for a container on another node.
func (w *watcher) containerState(ctx context.Context, task swarm.Task) *container.State {
	var found struct{ State *container.State }
	if status := task.Status.ContainerStatus; status != nil && status.ContainerID != "" {
		_ = w.Engine.Get(ctx, "/containers/"+status.ContainerID+"/json", nil, &found)
	}
	return found.State
}

func listNodes(ctx context.Context, engine *dockerutil.Client) (map[string]swarm.Node, error) {
	var nodes []swarm.Node
	if err := engine.Get(ctx, "/nodes", nil, &nodes); err != nil {
		return nil, fmt.Errorf("listing nodes: %w", err)
	}
	byID := map[string]swarm.Node{}
	for _, node := range nodes {
		byID[node.ID] = node
	}
	return byID, nil
}

// stillRunning counts how many of a removed service's tasks have not stopped.
func stillRunning(ctx context.Context, engine *dockerutil.Client, tasks []swarm.Task) (count int, err error) {
	var ids []string
	for _, task := range tasks {
		if !hasEnded(task) {
			ids = append(ids, task.ID)
		}
	}
	var left []swarm.Task
	for batch := range slices.Chunk(ids, 100) {
		var found []swarm.Task
		if err := engine.Get(ctx, "/tasks", dockerutil.Filter("id", batch...), &found); err != nil {
			return 0, fmt.Errorf("listing tasks: %w", err)
		}
		left = append(left, slices.DeleteFunc(found, hasEnded)...)
	}
	if len(left) == 0 {
		return 0, nil
	}
	nodes, err := listNodes(ctx, engine)
	return len(slices.DeleteFunc(left, func(task swarm.Task) bool { return isLost(task, nodes) })), err
}

func (c *Change) logs(ctx context.Context, failed rollout.FailedTask) ([]string, error) {
	if failed.Container == "" {
		return nil, nil
	}
	stream, err := c.Engine.TaskLogs(ctx, failed.ID, container.LogsOptions{ShowStdout: true, ShowStderr: true, Tail: strconv.Itoa(rollout.LogLines)})
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	var text bytes.Buffer
	if c.Wanted.TaskTemplate.ContainerSpec.TTY {
		_, err = io.Copy(&text, stream)
	} else {
		_, err = stdcopy.StdCopy(&text, &text, stream)
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, err
}

// revert puts back the spec from before the change. Swarm writes to a service
// while it updates it, so the attempt may have to be repeated.
func (c *Change) revert(ctx context.Context) (observe func(context.Context) (rollout.Verdict, error), err error) {
	err = wait.Poll{Timeout: 10 * time.Second}.Retry(ctx, dockerutil.IsOutOfSequence, func(ctx context.Context) error {
		observe, err = c.revertOnce(ctx)
		return err
	})
	return observe, err
}

func (c *Change) revertOnce(ctx context.Context) (func(context.Context) (rollout.Verdict, error), error) {
	service, err := FindService(ctx, c.Engine, c.ID)
	if err != nil {
		return nil, err
	}
	old := c.Current.Spec
	back := &Change{Engine: c.Engine, Task: c.Task, Current: service, Wanted: old, Rollout: c.Rollout, ID: c.ID, decided: true}
	switch {
	case service != nil && Same(service.Spec, old): // Swarm got there first.
		return back.observer(true), nil
	case service == nil || !sameTask(service.Spec.TaskTemplate, c.Wanted.TaskTemplate):
		return nil, errors.New("someone else has changed the service since")
	case c.action == Update && c.Engine.Speaks("1.28") && !IsJob(old) && service.PreviousSpec != nil && Same(*service.PreviousSpec, old):
		// Swarm's own rollback goes by rollback_config, and restores the registry credentials.
		back.action = Update
		if err := back.noteWhatIs(ctx); err != nil {
			return nil, err
		}
		return back.observer(true), back.update(ctx, []string{"previous"})
	}
	back.action, back.Auth = c.action, c.Auth
	return back.observer(true), back.Apply(ctx)
}
