package swarmutil

import (
	"context"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
)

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
