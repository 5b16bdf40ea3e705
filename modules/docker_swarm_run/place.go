package dockerswarmrun

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/swarm"

	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// namesANode matches a constraint with which people keep a service at its data.
var namesANode = regexp.MustCompile(`(?i)^\s*node\.(id|hostname|labels\.\S+?)\s*==`)

// place returns the node for the command, and the service's task there. Either is zero if there is none to go by.
func (r *run) place(ctx context.Context, like swarm.Service) (model swarm.Task, nodeID string, err error) {
	tasks, err := swarmservice.ListTasks(ctx, r.Engine, like.ID)
	if err == nil {
		err = r.readNodes(ctx)
	}
	if err != nil {
		return model, "", err
	}
	tasks = thatRan(tasks)
	if r.Node != "" {
		nodeID, err = r.namedNode()
		if i := slices.IndexFunc(tasks, func(task swarm.Task) bool { return task.NodeID == nodeID }); i >= 0 {
			model = tasks[i]
		}
		return model, nodeID, err
	}
	volume := localVolume(like.Spec)
	for _, task := range tasks {
		if r.isAvailable(task.NodeID) {
			return task, task.NodeID, nil
		}
		if volume != "" { // Any other node would make an empty volume, or have another replica's.
			name := cmp.Or(r.nodes[task.NodeID].Description.Hostname, task.NodeID)
			return model, "", r.Task.Unmet(fmt.Errorf("its volume %s is on node %s, which is down, paused or drained; to use another node's, give node", volume, name))
		}
	}
	isPinned := slices.ContainsFunc(swarmspec.OrZero(like.Spec.TaskTemplate.Placement).Constraints, namesANode.MatchString)
	if volume != "" && len(r.nodes) > 1 && !isPinned {
		err = r.Task.Unmet(fmt.Errorf("it has no task that shows which node has its volume %s; give node", volume))
	}
	return model, "", err
}

// thatRan returns the tasks that have had a container: first those that run, by slot, and then the others, newest first.
func thatRan(tasks []swarm.Task) []swarm.Task {
	var running, others []swarm.Task
	for _, task := range tasks {
		switch {
		case task.Status.State == swarm.TaskStateRunning && task.DesiredState == swarm.TaskStateRunning:
			running = append(running, task)
		case swarmspec.OrZero(task.Status.ContainerStatus).ContainerID != "":
			others = append(others, task)
		}
	}
	slices.SortFunc(running, func(a, b swarm.Task) int { return cmp.Or(a.Slot-b.Slot, strings.Compare(a.NodeID, b.NodeID)) })
	slices.SortFunc(others, func(a, b swarm.Task) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return append(running, others...)
}

// localVolume returns the name of a volume that each node has its own copy of, or "". One with an address is on a server.
func localVolume(spec swarm.ServiceSpec) string {
	for _, mounted := range spec.TaskTemplate.ContainerSpec.Mounts {
		driver := swarmspec.OrZero(swarmspec.OrZero(mounted.VolumeOptions).DriverConfig)
		isShared := cmp.Or(driver.Name, "local") != "local" || strings.Contains(driver.Options["o"], "addr=")
		if mounted.Type == mount.TypeVolume && mounted.Source != "" && !isShared {
			return mounted.Source
		}
	}
	return ""
}

func (r *run) namedNode() (string, error) {
	var available []string
	for id, node := range r.nodes {
		if (id == r.Node || node.Description.Hostname == r.Node) && r.isAvailable(id) {
			available = append(available, id)
		}
	}
	switch len(available) {
	case 0:
		return "", r.Task.Unmet(fmt.Errorf("the swarm has no node %s that is ready and active", r.Node))
	case 1:
		return available[0], nil
	}
	return "", fmt.Errorf("%d nodes are named %s; give the id of one", len(available), r.Node)
}

func (r *run) isAvailable(nodeID string) bool {
	node := r.nodes[nodeID]
	return node.Status.State == swarm.NodeStateReady && node.Spec.Availability == swarm.NodeAvailabilityActive
}

func (r *run) readNodes(ctx context.Context) error {
	var nodes []swarm.Node
	if err := r.Engine.Get(ctx, "/nodes", nil, &nodes); err != nil {
		return fmt.Errorf("listing nodes: %w", err)
	}
	r.nodes = map[string]swarm.Node{}
	for _, node := range nodes {
		r.nodes[node.ID] = node
	}
	return nil
}
