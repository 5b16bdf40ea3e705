package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmservice "longshore.containers/moduleutil/docker/service"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// Remove adds the steps that remove a service and, if the options say so, wait until its tasks have stopped.
func Remove(plan *ansible.Plan, engine *docker.Client, service swarm.Service, options rollout.Options) {
	var tasks []swarm.Task
	plan.Do("removing service "+service.Spec.Name, func(ctx context.Context) (err error) {
		if options.Waits() {
			if tasks, err = swarmservice.ListTasks(ctx, engine, service.ID); err != nil {
				return err
			}
		}
		return engine.Delete(ctx, "/services/"+service.ID)
	})
	if options.Waits() {
		plan.Await("waiting for the tasks of service "+service.Spec.Name+" to stop", func(ctx context.Context) error {
			return poll(options).Until(ctx, func(ctx context.Context) (bool, error) {
				left, err := stillRunning(ctx, engine, tasks)
				return left == 0, err
			})
		})
	}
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
