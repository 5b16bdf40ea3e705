package release

import (
	"context"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker/judge"
)

// resume takes a stalled rollout further. Any write does that.
func (c *Change) resume(ctx context.Context, service swarm.Service) error {
	if !c.last.NeedsResuming {
		return nil
	}
	return ansible.RetryOnConflict(ctx, func(ctx context.Context) error {
		again, err := c.Reread(ctx)
		if again.Current == nil || judge.UpdateState(*again.Current) != judge.UpdateState(service) {
			return err
		}
		return again.Update(ctx, again.Current.Spec)
	})
}
