package scaling

import (
	"context"
	"errors"
	"fmt"

	"longshore.containers/moduleutil/ansible"
)

var errInUse = errors.New("a policy or a scheduled action uses it")

// LastLook reports whether something has come to use the target since the plan, and would be deleted with it.
type LastLook func(context.Context) (isUsed bool, err error)

func (c Client) deregisterUnused(ctx context.Context, look LastLook) error {
	switch isUsed, err := look(ctx); {
	case err != nil:
		return err
	case isUsed:
		return errInUse
	}
	return c.Deregister(ctx)
}

// PlanRemoval adds the step that deregisters a target which nothing uses any more.
func (c Client) PlanRemoval(plan *ansible.Plan, look LastLook) {
	isOnlyChange := !plan.Changes()
	plan.Do("deregistering scalable target "+c.target.ResourceID, func(ctx context.Context) error {
		switch err := c.deregisterUnused(ctx, look); {
		case errors.Is(err, errInUse):
			return ansible.Conflict(err)
		case isOnlyChange: // A denial must not pass for a change.
			return err
		default:
			return c.UnlessDenied(err)
		}
	})
}

// UndoRegistration returns a rescue that takes back a target which was registered for something that AWS then refused.
func (c Client) UndoRegistration(look LastLook) func(context.Context, error) error {
	return func(ctx context.Context, cause error) error {
		if err := c.deregisterUnused(ctx, look); err != nil {
			return fmt.Errorf("%w; the new scalable target stays registered: %w", cause, err)
		}
		return fmt.Errorf("%w; the new scalable target was deregistered again", cause)
	}
}
