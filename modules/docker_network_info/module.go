// Describe a Docker network.
//
// It works on any engine, in a swarm or not.
package dockernetworkinfo

import (
	"context"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
)

// Module is docker_network_info.
var Module = ansible.Module[options]{Name: "docker_network_info", Validate: validate, Plan: plan}

type options struct {
	// Name of the network, or at least 12 characters of its id.
	Name string `arg:"name,required"`

	docker.Connection
}

type result struct {
	// Whether the network exists.
	Exists bool `json:"exists"`
	// The network under the API's keys, such as `Id`, `Driver`, `IPAM` and `Containers`; null if it does not exist.
	Network docker.Doc `json:"network"`
}

func validate(_ *ansible.Task, opts *options) error {
	return docker.NotEmpty("name", opts.Name)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	_, doc, err := engine.FindNetwork(ctx, opts.Name)
	if err != nil {
		return nil, err
	}
	return &ansible.Plan{Result: &result{Exists: doc != nil, Network: doc}}, nil
}
