package swarmutil

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// StackLabel holds the name of the stack that an object belongs to.
const StackLabel = "com.docker.stack.namespace"

// InStack returns the query that narrows a list to the objects of one stack.
func InStack(name string) url.Values { return dockerutil.Filter("label", StackLabel+"="+name) }

// Stack changes the services of a stack, watches them as one, and can undo what it did.
type Stack struct {
	Name    string
	Engine  *dockerutil.Client
	Task    *ansible.Task
	Rollout rollout.Options
	// Auth is as in [Change].
	Auth func(image string) (string, error)

	changes []*Change
	// applied and removed are what has gone through, in order.
	applied []*Change
	removed []*Change // Each would put its service back.
	// earlier holds, by service id, the tasks from before the first write.
	earlier map[string][]swarm.Task
}

// Add makes a service part of the stack. current is nil if it does not exist.
func (s *Stack) Add(current *swarm.Service, wanted swarm.ServiceSpec) *Change {
	change := &Change{Engine: s.Engine, Task: s.Task, Current: current, Wanted: wanted, Auth: s.Auth}
	s.changes = append(s.changes, change)
	return change
}

// Apply makes one of the stack's changes. Swarm itself writes to a service that it is updating;
// Apply goes on after that, because a new plan would forget how to undo the changes before this one.
func (s *Stack) Apply(ctx context.Context, change *Change) (err error) {
	if s.earlier == nil && s.Rollout.Waits() {
		if s.earlier, err = s.tasks(ctx); err != nil {
			return err
		}
	}
	change.earlier = s.earlier[change.ID]
	willPass := func(err error) bool {
		if !dockerutil.IsOutOfSequence(err) {
			// Swarm frees a port a moment after the update that gives it up.
			return slices.ContainsFunc(s.applied, func(done *Change) bool { return strings.Contains(err.Error(), "("+done.ID+") as ") })
		}
		fresh, _ := FindService(ctx, s.Engine, change.ID)
		if fresh == nil || !Same(fresh.Spec, change.Current.Spec) {
			return false
		}
		change.Current = fresh
		return true
	}
	if err := (wait.Poll{Timeout: 10 * time.Second}).Retry(ctx, willPass, change.Apply); err != nil {
		return err
	}
	s.applied = append(s.applied, change)
	return nil
}

// Remove removes a service from the stack.
func (s *Stack) Remove(ctx context.Context, service swarm.Service) error {
	gone := &Change{ID: service.ID, Wanted: service.Spec}
	if err := s.Engine.ReadSpec(ctx, "/services/"+service.ID, &gone.Stored); err != nil {
		return err
	}
	if err := s.Engine.Delete(ctx, "/services/"+service.ID); err != nil {
		return err
	}
	s.removed = append(s.removed, gone)
	return nil
}

// AwaitStopped waits until no task of the stack runs.
func (s *Stack) AwaitStopped(ctx context.Context) error {
	var left int
	err := poll(s.Rollout).Until(ctx, func(ctx context.Context) (bool, error) {
		view, err := s.look(ctx)
		left = 0
		for id := range view.tasks {
			left += view.live(id)
		}
		if left > 0 {
			s.Task.Progress(fmt.Sprintf("stack %s: %d stopping", s.Name, left))
		}
		return left == 0, err
	})
	if errors.Is(err, wait.ErrTimeout) {
		return fmt.Errorf("%w with %d still running", err, left)
	}
	return err
}

// Target returns the rollout of the whole stack, for [rollout.Options.Follow].
func (s *Stack) Target(replacesSomething bool) rollout.Target {
	watch := &stackWatcher{Stack: s}
	target := rollout.Target{Name: "stack " + s.Name, Poll: poll(s.Rollout), Observe: watch.observe, Logs: watch.logs}
	if replacesSomething {
		target.Revert = s.revert
	}
	return target
}

// Undo is the rescue for a write that Swarm refused after others had gone through.
func (s *Stack) Undo(ctx context.Context, cause error) error {
	if len(s.applied)+len(s.removed) == 0 {
		return cause
	}
	observe, err := s.revert(ctx)
	if err == nil {
		_, err = rollout.Target{Name: "stack " + s.Name + " (rolling back)", Poll: poll(s.Rollout), Observe: observe}.Watch(ctx, s.Task)
	}
	if err != nil {
		return fmt.Errorf("%w; rolling back failed too: %w", cause, err)
	}
	return fmt.Errorf("%w; the other services were rolled back", cause)
}

// revert undoes the writes, the last first. One that fails does not stop the others.
func (s *Stack) revert(ctx context.Context) (func(context.Context) (rollout.Verdict, error), error) {
	view, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	back := &Stack{Name: s.Name, Engine: s.Engine, Task: s.Task, Auth: s.Auth}
	var failures []error
	note := func(name string, err error) {
		if err != nil {
			failures = append(failures, fmt.Errorf("service %s: %w", name, err))
		}
	}
	for _, change := range slices.Backward(s.applied) {
		if change.action == Create {
			note(change.Wanted.Name, back.Remove(ctx, swarm.Service{ID: change.ID}))
			continue
		}
		now := view.services[change.ID]
		undo := back.Add(&now, change.Current.Spec)
		undo.ID, undo.earlier, undo.decided = change.ID, view.tasks[change.ID], true
		if !Same(now.Spec, undo.Wanted) {
			undo.action = Update
		}
		_, err := change.revert(ctx)
		note(change.Wanted.Name, err)
	}
	for _, gone := range s.removed {
		restore := back.Add(nil, gone.Wanted)
		restore.Stored = gone.Stored
		note(gone.Wanted.Name, restore.Apply(ctx))
	}
	return (&stackWatcher{Stack: back, rollingBack: true}).observe, errors.Join(failures...)
}

// stackView is one look at a whole stack, by service id.
type stackView struct {
	services map[string]swarm.Service
	tasks    map[string][]swarm.Task
	// nodes is nil when no verdict depends on them.
	nodes map[string]swarm.Node
}

func (s *Stack) look(ctx context.Context) (view stackView, err error) {
	var services []swarm.Service
	if err := s.Engine.Get(ctx, "/services", InStack(s.Name), &services); err != nil {
		return view, fmt.Errorf("listing services: %w", err)
	}
	if view.tasks, err = s.tasks(ctx); err != nil {
		return view, err
	}
	view.services = map[string]swarm.Service{}
	needsNodes := false
	for _, service := range services {
		view.services[service.ID] = service
		needsNodes = needsNodes || isGlobal(service.Spec)
	}
	for id, tasks := range view.tasks {
		_, exists := view.services[id]
		needsNodes = needsNodes || !exists || slices.ContainsFunc(tasks, isStopping)
	}
	if needsNodes {
		view.nodes, err = listNodes(ctx, s.Engine)
	}
	return view, err
}

func (s *Stack) tasks(ctx context.Context) (map[string][]swarm.Task, error) {
	var tasks []swarm.Task
	if err := s.Engine.Get(ctx, "/tasks", InStack(s.Name), &tasks); err != nil {
		return nil, fmt.Errorf("listing tasks: %w", err)
	}
	byService := map[string][]swarm.Task{}
	for _, task := range tasks {
		byService[task.ServiceID] = append(byService[task.ServiceID], task)
	}
	return byService, nil
}

// live counts the tasks of a removed service that have not stopped.
func (v stackView) live(serviceID string) (count int) {
	for _, task := range v.tasks[serviceID] {
		if !hasEnded(task) && !isLost(task, v.nodes) {
			count++
		}
	}
	return count
}
