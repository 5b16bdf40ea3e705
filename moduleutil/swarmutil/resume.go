package swarmutil

import (
	"context"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
)

// isStalled reports whether a rollout that has no failure of its own goes no further until the service is written.
// Swarm ignores a write of the same spec, and only forgets the update's state, until its updater has sat out the delay.
// It can also miss an update of a global service that comes during a rollback.
func (e evidence) isStalled(g goal, seen observation) bool {
	still := min(seen.steady, seen.now.Sub(seen.service.UpdatedAt))
	isBetweenRuns := e.kind.finishes() && len(e.failed) == 0 && e.isIdle()
	switch {
	case e.hasArrived(g):
		return false
	case isPaused(seen.service): // Work has ended, or another version has failed.
		return e.isBlamelessReturn(g) || isBetweenRuns && still > updateConfig(g.spec).Delay+settle
	case still < patience || IsJob(g.spec):
		return false
	case isRolledBack(seen.service): // A node has two tasks, one from the updater and one as a restart.
		return g.rollingBack && isGlobal(g.spec) && e.old+len(e.starting) == 0 && len(e.running) > e.wanted
	}
	isUnbegun := updateState(seen.service) == "" && e.outdated > 0
	isOldStillUp := e.old > e.stopping && e.streak == 0 && len(e.starting) == 0
	return isUnbegun && (e.isBlamelessReturn(g) || isBetweenRuns || isOldStillUp)
}

// resume takes a stalled rollout further. Any write does that.
func (c *Change) resume(ctx context.Context, service swarm.Service) error {
	if !c.last.needsResuming {
		return nil
	}
	return ansible.Afresh(ctx, func(ctx context.Context) error {
		again, err := c.reread(ctx)
		if again.Current == nil || updateState(*again.Current) != updateState(service) {
			return err
		}
		return again.update(ctx, again.Current.Spec)
	})
}
