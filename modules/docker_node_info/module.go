// Describe the nodes of a swarm.
//
// Run it on a manager. Nodes that are down are included until they are removed.
package dockernodeinfo

import (
	"context"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmnode "longshore.containers/moduleutil/docker/node"
)

// Module is docker_node_info.
var Module = ansible.Module[options]{Name: "docker_node_info", Plan: plan}

type options struct {
	// Nodes to describe, each by host name or at least 12 characters of its id.
	// Those that do not exist are left out. Omitted, it is all of them.
	Names []string `arg:"name"`
	// Whether to describe just the node that answers, whatever `name` says.
	Self bool `arg:"self" default:"false"`

	docker.Connection
}

type result struct {
	// The nodes under the API's keys, such as `ID`, `Description`, `Spec`, `Status` and `ManagerStatus`.
	Nodes []docker.Doc `json:"nodes"`
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	nodes, err := swarmnode.List(ctx, engine)
	if err != nil {
		return nil, err
	}
	if opts.Self {
		local, err := swarmnode.Local(ctx, engine)
		if err != nil {
			return nil, err
		}
		opts.Names = []string{local.NodeID}
	}
	chosen := nodes
	if opts.Names != nil {
		chosen = nil
		for _, name := range opts.Names {
			chosen = append(chosen, nodes.Named(name)...)
		}
	}
	found := &result{Nodes: []docker.Doc{}}
	for _, node := range chosen {
		found.Nodes = append(found.Nodes, node.Doc)
	}
	return &ansible.Plan{Result: found}, nil
}
