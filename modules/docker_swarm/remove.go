package dockerswarm

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmnode "longshore.containers/moduleutil/docker/node"
	"longshore.containers/moduleutil/wait"
)

// downTimeout allows for a change of leader, after which a silent node is given longer.
const downTimeout = 40 * time.Second

const notDown = "Can not remove the node. The status node is ready and not down."

var errNotManager = errors.New("This node is not a manager.")

func (r *run) planRemove(ctx context.Context) error {
	nodes, err := swarmnode.List(ctx, r.engine)
	if errors.Is(err, swarmnode.ErrNotManager) {
		err = r.task.Unmet(errNotManager)
	}
	if err != nil {
		return err
	}
	named := nodes.Named(r.NodeID)
	if len(named) == 0 {
		r.report("The node is not part of the swarm.")
		return nil
	}
	if len(named) > 1 { // Picking the one that is down would leave the live one to the next run.
		return named.Ambiguous(r.NodeID)
	}
	node := named[0]
	if node.Spec.Role == swarm.NodeRoleManager {
		if err := r.planDemotion(ctx, nodes, node); err != nil {
			return err
		}
	}
	r.showJoined(true)
	if !r.Force && !node.IsDown() {
		r.plan.Await("removing node "+node.String(), func(ctx context.Context) error { return r.awaitDown(ctx, node.ID) })
	}
	r.do("removing node "+node.String(), "Node is removed from swarm cluster.", func(ctx context.Context) error {
		// A demoted manager keeps its vote for some seconds.
		return settling.Retry(ctx, docker.OrOutage(docker.IsStillManager), func(ctx context.Context) error {
			return r.engine.DeleteWith(ctx, "/nodes/"+node.ID, url.Values{"force": {strconv.FormatBool(r.Force)}})
		})
	})
	return nil
}

// planDemotion clears the way for removing a manager, which Swarm never does.
func (r *run) planDemotion(ctx context.Context, nodes swarmnode.Nodes, node swarmnode.Node) error {
	if !r.Force {
		objection := nodes.CheckDemotion(node.ID)
		if objection == nil {
			objection = errors.New("it is a manager; demote it with docker_node first, or set force")
		}
		if node.IsDown() {
			objection = ansible.WithPhrase(objection, "It must be demoted to worker before removal")
		} else {
			objection = ansible.WithPhrase(objection, notDown)
		}
		return r.task.Unmet(fmt.Errorf("refusing to remove node %s: %w", node, objection))
	}
	local, err := r.local(ctx)
	if err != nil {
		return err
	}
	if local.NodeID == node.ID {
		return fmt.Errorf("node %s cannot remove itself; run the task on another manager, or use state=absent", node)
	}
	spec := node.Spec
	spec.Role = swarm.NodeRoleWorker
	r.do("demoting node "+node.String(), "Node is demoted.", func(ctx context.Context) error { return swarmnode.Update(ctx, r.engine, node, spec) })
	return nil
}

func (r *run) awaitDown(ctx context.Context, id string) error {
	err := wait.Poll{Timeout: downTimeout, MaxPause: time.Second}.Until(ctx, func(ctx context.Context) (bool, error) {
		node, err := swarmnode.Read(ctx, r.engine, id)
		return err != nil || node.IsDown(), docker.IgnoreNotFound(err)
	})
	if err != nil {
		r.result.Actions = []string{}
	}
	if errors.Is(err, wait.ErrTimeout) {
		return ansible.WithPhrase(errors.New("it is not down; make it leave with state=absent first, or set force"), notDown)
	}
	return err
}
