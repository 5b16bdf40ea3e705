package dockernode

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	swarmnode "longshore.containers/moduleutil/docker/node"
	"longshore.containers/moduleutil/wait"
)

func (c *change) planWait(ctx context.Context, plan *ansible.Plan) (err error) {
	var drain *swarmnode.Drain
	if c.Availability == string(swarm.NodeAvailabilityDrain) {
		if err := c.checkWatcherStays(ctx); err != nil {
			return err
		}
		if drain, err = swarmnode.NewDrain(ctx, c.engine, c.node.ID); err != nil {
			return err
		}
	}
	plan.Await("waiting for node "+c.node.String(), func(ctx context.Context) error {
		var waiting []string
		err := wait.Poll{Timeout: wait.Seconds(c.WaitTimeout), MaxPause: 2 * time.Second}.Until(ctx, func(ctx context.Context) (_ bool, err error) {
			if waiting, err = c.outstanding(ctx, drain); len(waiting) > 0 {
				c.task.Progress("node " + c.Hostname + ": " + strings.Join(waiting, ", "))
			}
			return len(waiting) == 0, c.unlessSteppedDown(err)
		})
		if errors.Is(err, wait.ErrTimeout) {
			return fmt.Errorf("%w: %s", err, strings.Join(waiting, ", "))
		}
		return err
	})
	return nil
}

func (c *change) checkWatcherStays(ctx context.Context) error {
	if c.Role != string(swarm.NodeRoleWorker) || !c.node.Votes() {
		return nil
	}
	local, err := swarmnode.Local(ctx, c.engine)
	if err == nil && local.NodeID == c.node.ID {
		return fmt.Errorf("node %s cannot follow its own drain once it is demoted; run the task on another manager, or drain it first", c.node)
	}
	return err
}

// outstanding returns what is not yet as the task asks. drain is nil if it asks for none.
func (c *change) outstanding(ctx context.Context, drain *swarmnode.Drain) (waiting []string, err error) {
	if err := c.refresh(ctx); err != nil {
		return nil, err
	}
	switch role := swarm.NodeRole(c.Role); {
	case role == swarm.NodeRoleManager && !c.node.IsReachable():
		waiting = append(waiting, fmt.Sprintf("it is %s and not yet a reachable manager", c.node.Status.State))
	case role == swarm.NodeRoleWorker && c.node.Votes():
		waiting = append(waiting, "it is still a manager")
	}
	if drain == nil {
		return waiting, nil
	}
	tasks, stranded, err := drain.Look(ctx, c.node.Node)
	if len(tasks) == 0 {
		for _, replica := range stranded {
			c.task.Warn("No other node can take %s", replica)
		}
	}
	return append(waiting, tasks...), err
}
