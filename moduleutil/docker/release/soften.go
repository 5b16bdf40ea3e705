package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker/judge"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// softened returns the spec to write. Swarm takes the end of one-shot work for a failed update, and
// under failure_action rollback would run the earlier version again; so it is told to pause until the wait is over.
// So is a way back, which Swarm would undo in favour of the version that failed.
func (c *Change) softened() swarm.ServiceSpec {
	rollsBack := judge.UpdateConfig(c.Wanted).FailureAction == swarm.UpdateFailureActionRollback
	if c.history == nil || !rollsBack || swarmspec.IsJob(c.Wanted) || judge.StatedKind(c.Wanted) == judge.Ignored {
		return c.Wanted
	}
	_, previous := c.goal().Versions(judge.Observation{Service: *c.Current, Runs: c.history.before}, judge.RunsTemplate(c.Wanted.TaskTemplate))
	c.isSoftened = c.rollingBack || len(previous) > 0 && judge.MayFinish(c.Wanted, previous)
	if !c.isSoftened {
		return c.Wanted
	}
	spec := swarmspec.Clone(c.Wanted)
	spec.UpdateConfig.FailureAction = swarm.UpdateFailureActionPause
	return spec
}

func (s *Stack) restoreFailureActions(ctx context.Context) error {
	var failures []error
	if s.back != nil {
		failures = append(failures, s.back.restoreFailureActions(ctx))
	}
	for _, c := range s.changes {
		if c.isSoftened {
			failures = append(failures, ansible.RetryOnConflict(ctx, func(ctx context.Context) error { return s.restoreFailureAction(ctx, c) }))
		}
	}
	return errors.Join(failures...)
}

func (s *Stack) restoreFailureAction(ctx context.Context, c *Change) error {
	c.isSoftened = false
	again, err := c.Reread(ctx)
	if again.Current == nil || !swarmspec.SameTask(again.Current.Spec.TaskTemplate, c.Wanted.TaskTemplate) {
		return err
	}
	if !c.isOwedARollback(again.Current.PreviousSpec) {
		if c.isSoftened = c.isHalfway(); c.isSoftened {
			return nil
		}
		spec := swarmspec.Clone(again.Current.Spec)
		spec.UpdateConfig = c.Wanted.UpdateConfig
		return again.Update(ctx, spec)
	}
	if err = again.Update(ctx, *again.Current.PreviousSpec, "previous"); err == nil {
		s.left = append(s.left, fmt.Sprintf("Swarm is rolling service %s back, as its failure_action asks", c.Wanted.Name))
	}
	return err
}

// isOwedARollback reports whether periodic work has really failed, which Swarm would have undone had it not been told to pause.
func (c *Change) isOwedARollback(previous *swarm.ServiceSpec) bool {
	if c.rollingBack || c.Rollout.OnFailure != "leave" || previous == nil || swarmspec.SameTask(previous.TaskTemplate, c.Wanted.TaskTemplate) {
		return false
	}
	return c.last.State == rollout.Failed && len(c.last.Failed) > 0 && judge.KindIfItEnds(*previous) == judge.Periodic
}

// isHalfway reports whether a write would have Swarm go on to further replicas, whose end it would answer by running them all again.
func (c *Change) isHalfway() bool {
	isUnseen := c.last.Kind == ""
	return judge.KindIfItEnds(c.Wanted).Finishes() && c.last.State != rollout.Completed && (isUnseen || c.last.Outdated > 0)
}

// leftOnPause names the services whose failure_action has not been restored.
func (s *Stack) leftOnPause() (remarks []string) {
	if s.back != nil {
		remarks = s.back.leftOnPause()
	}
	for _, c := range s.changes {
		if c.isSoftened {
			remarks = append(remarks, fmt.Sprintf(
				"service %s has failure_action pause until a task completes its update, or Swarm would run finished work again", c.Wanted.Name))
		}
	}
	return remarks
}
