package node

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	swarmservice "longshore.containers/moduleutil/docker/service"
)

// Drain follows the tasks of a node as they move to others.
type Drain struct {
	engine *docker.Client
	// moving names the replicas that were on the node, as in "web.2".
	moving map[placeInService]string
}

type placeInService struct {
	service string
	slot    int
}

// NewDrain notes what runs on a node. Call it before the node is drained.
func NewDrain(ctx context.Context, engine *docker.Client, nodeID string) (*Drain, error) {
	var tasks []swarm.Task
	if err := engine.Get(ctx, "/tasks", docker.Filter("node", nodeID), &tasks); err != nil {
		return nil, fmt.Errorf("listing the tasks of node %s: %w", nodeID, err)
	}
	services, err := swarmservice.List(ctx, engine, nil)
	if err != nil {
		return nil, err
	}
	names := map[string]string{}
	for _, service := range services {
		names[service.ID] = service.Spec.Name
	}
	drain := &Drain{engine: engine, moving: map[placeInService]string{}}
	for _, task := range slices.DeleteFunc(tasks, judge.HasEnded) {
		name := fmt.Sprintf("%s.%d", cmp.Or(names[task.ServiceID], task.ServiceID), task.Slot)
		drain.moving[placeInService{task.ServiceID, task.Slot}] = strings.TrimSuffix(name, ".0")
	}
	return drain, nil
}

// Look returns what the drain still waits for, and the replicas that no other node can take.
func (d *Drain) Look(ctx context.Context, node swarm.Node) (waiting, stranded []string, err error) {
	var tasks []swarm.Task
	if err := d.engine.Get(ctx, "/tasks", nil, &tasks); err != nil {
		return nil, nil, fmt.Errorf("listing tasks: %w", err)
	}
	for _, task := range slices.DeleteFunc(tasks, judge.HasEnded) {
		name, wasHere := d.moving[placeInService{task.ServiceID, task.Slot}]
		switch {
		case task.NodeID == node.ID:
			// A node that is down never reports that its tasks have stopped.
			if node.Status.State != swarm.NodeStateDown || !judge.IsStopping(task) {
				waiting = append(waiting, cmp.Or(name, task.ID)+" has not stopped")
			}
		case !wasHere || task.Slot == 0 || judge.IsStopping(task) || task.Status.State == swarm.TaskStateRunning:
			// Unrelated, or arrived. The tasks of a global service have no slot, and do not move.
		case task.Status.State == swarm.TaskStatePending && task.Status.Err != "":
			stranded = append(stranded, name+": "+task.Status.Err)
		default:
			waiting = append(waiting, name+" is not running elsewhere yet")
		}
	}
	slices.Sort(waiting)
	slices.Sort(stranded)
	return waiting, stranded, nil
}
