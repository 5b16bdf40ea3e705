package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker/judge"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// Swarm takes the end of one-shot or periodic work for a failed update, and under failure_action rollback it
// would then run the earlier version again. It would also undo our own return to an earlier spec at the first
// late failure of the version being left. So a task that watches such an update writes failure_action pause, and
// puts rollback back when it is over. The record has the true spec, so the next run can do that after a kill.
//
// Periodic work gets stop-first in the same way. Under start-first, Swarm leaves the old version's next run
// waiting if the new one's is short, and is only rid of it by running the new one again.

// specToWrite returns Wanted, or that with the update_config for the watch.
func (c *Change) specToWrite(isWatched bool) swarm.ServiceSpec {
	if !isWatched || c.Wanted.UpdateConfig == nil || c.isRenewal() || c.entry.Kind == judge.Ignored {
		return c.Wanted
	}
	spec := swarmspec.Clone(c.Wanted)
	if mayEnd := cmp.Or(c.entry.Kind, judge.KindIfItEnds(c.Wanted)).Finishes(); c.asksSwarmToRollBack() && (c.rollingBack || mayEnd) {
		spec.UpdateConfig.FailureAction = swarm.UpdateFailureActionPause
	}
	if c.entry.Kind == judge.Periodic && spec.UpdateConfig.Order == swarm.UpdateOrderStartFirst {
		spec.UpdateConfig.Order = swarm.UpdateOrderStopFirst
	}
	c.hasInterimConfig = *spec.UpdateConfig != *c.Wanted.UpdateConfig
	return spec
}

func (c *Change) asksSwarmToRollBack() bool {
	return swarmspec.UpdateConfig(c.Wanted).FailureAction == swarm.UpdateFailureActionRollback
}

func (s *Stack) withInterimConfig() []*Change {
	return filter(slices.Concat(swarmspec.OrZero(s.back).changes, s.changes), func(c *Change) bool { return c.hasInterimConfig })
}

func (s *Stack) restoreUpdateConfigs(ctx context.Context) error {
	var failures []error
	for _, c := range s.withInterimConfig() {
		if err := s.takeTurn(ctx); errors.As(err, new(rollout.NoRollback)) { // The newer release writes its own.
			c.hasInterimConfig = false
			continue
		}
		failures = append(failures, ansible.RetryOnConflict(ctx, func(ctx context.Context) error { return s.restoreUpdateConfig(ctx, c) }))
	}
	s.endTurn(ctx)
	return errors.Join(failures...)
}

func (s *Stack) restoreUpdateConfig(ctx context.Context, c *Change) error {
	c.hasInterimConfig = false
	again, err := c.Reread(ctx)
	if again.Current == nil || !swarmspec.SameTask(again.Current.Spec.TaskTemplate, c.Wanted.TaskTemplate) {
		return err
	}
	if s.owesARollback(c, again.Current.PreviousSpec) {
		if err = again.Update(ctx, *again.Current.PreviousSpec, "previous"); err == nil {
			s.left = append(s.left, fmt.Sprintf("Swarm is rolling service %s back, as its failure_action asks", c.Wanted.Name))
		}
		return err
	}
	if c.hasInterimConfig = c.asksSwarmToRollBack() && c.isHalfway(); c.hasInterimConfig {
		return nil
	}
	spec := swarmspec.Clone(again.Current.Spec)
	spec.UpdateConfig = c.Wanted.UpdateConfig
	return again.Update(ctx, spec)
}

// owesARollback reports whether an update has really failed, which Swarm would have undone had it not been told to pause.
func (s *Stack) owesARollback(c *Change, previous *swarm.ServiceSpec) bool {
	if !c.asksSwarmToRollBack() || c.rollingBack || s.Rollout.OnFailure != "leave" || c.entry.BeforeKind == judge.OneShot {
		return false
	}
	hasFailed := c.last.State == rollout.Failed && len(c.last.Failed) > 0
	return hasFailed && swarmspec.SameVersion(previous, c.entry.Before)
}

// isHalfway reports whether a write would have Swarm go on to further replicas, whose end it would answer by running them all again.
func (c *Change) isHalfway() bool {
	isUnseen := c.last.Kind == ""
	return judge.KindIfItEnds(c.Wanted).Finishes() && c.last.State != rollout.Completed && (isUnseen || c.last.Outdated > 0)
}
