package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmservice "longshore.containers/moduleutil/docker/service"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// portReleaseTimeout is how long Swarm may hold a port after the update that gives it up.
const portReleaseTimeout = 10 * time.Second

// Stack changes the services of a stack, watches them as one, and can undo what it did.
type Stack struct {
	Name    string
	Engine  *docker.Client
	Task    *ansible.Task
	Rollout rollout.Options
	// Auth is as in [Change].
	Auth func(image string) (string, error)

	changes []*Change
	// applied and removed are what has gone through, in order.
	applied, removed []*Change
	// earlier holds, by service id, the tasks from before the first write.
	earlier map[string][]swarm.Task
	// lone marks one service that is watched on its own.
	lone bool
	// isNew marks a deploy that replaces nothing, and isRefused one that Swarm has refused halfway.
	isNew, isRefused bool
	// back holds the changes that undo these.
	back *Stack
	// left says what a rollback has not put back.
	left []string
}

// Add makes a service part of the stack. current is nil if it does not exist.
func (s *Stack) Add(current *swarm.Service, wanted swarm.ServiceSpec) *Change {
	change := &Change{Writer: swarmservice.Writer{Engine: s.Engine, Task: s.Task, Current: current, Wanted: wanted, Auth: s.Auth}, Rollout: s.Rollout}
	s.changes = append(s.changes, change)
	return change
}

// survey notes the tasks from before the first write, which the wait and the way back go by.
func (s *Stack) survey(ctx context.Context) (err error) {
	if s.earlier != nil || !s.Rollout.Waits() {
		return nil
	}
	if s.earlier, err = s.tasks(ctx); err != nil {
		return err
	}
	for _, change := range s.changes {
		if change.history == nil && change.Current != nil {
			change.history = newHistory(ctx, s.Engine, s.Task, s.earlier[change.Current.ID])
		}
	}
	return nil
}

// Apply makes one of the stack's changes. Swarm itself writes to a service that it is updating;
// Apply goes on after that, because a new plan would forget how to undo the changes before this one.
func (s *Stack) Apply(ctx context.Context, change *Change) error {
	if err := s.survey(ctx); err != nil {
		return err
	}
	// Swarm frees a port a moment after the update that gives it up.
	isBeingFreed := func(err error) bool {
		return slices.ContainsFunc(s.applied, func(done *Change) bool { return docker.IsPortInUseBy(err, done.ID) })
	}
	var refusal error
	err := ansible.RetryOnConflict(ctx, func(ctx context.Context) error {
		err := wait.Poll{Timeout: portReleaseTimeout}.Retry(ctx, isBeingFreed, change.Apply)
		if docker.IsOutOfSequence(err) && change.Refresh(ctx) {
			return err
		}
		refusal = err
		return nil
	})
	if err = cmp.Or(err, refusal); err == nil {
		s.applied = append(s.applied, change)
	}
	return err
}

// Remove removes a service from the stack.
func (s *Stack) Remove(ctx context.Context, service swarm.Service) error {
	if err := s.survey(ctx); err != nil {
		return err
	}
	gone := &Change{Writer: swarmservice.Writer{ID: service.ID, Current: &service, Wanted: service.Spec}}
	if s.Rollout.OnFailure == "rollback" {
		gone.history = newHistory(ctx, s.Engine, s.Task, s.earlier[service.ID])
		if err := s.Engine.ReadSpec(ctx, "/services/"+service.ID, &gone.Stored); err != nil {
			return err
		}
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
		seen, err := s.look(ctx)
		left = 0
		for id := range seen.tasks {
			left += seen.live(id)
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
