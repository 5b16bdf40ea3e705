// Describe a Docker Swarm service.
//
// Run it on a manager, or point `docker_host` at one.
package main

import (
	"context"
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/nodeutil"
	"longshore.containers/moduleutil/swarmutil"
)

var module = ansible.Module[options]{Name: "docker_swarm_service_info", Plan: plan}

func main() { module.Main() }

type options struct {
	// Name or id of the service.
	Name string `arg:"name,required"`

	dockerutil.Connection
}

type result struct {
	// Whether the service exists.
	Exists bool `json:"exists"`
	// The service under the API's keys, such as `ID`, `Spec`, `Endpoint` and `UpdateStatus`; null if it does not exist.
	Service dockerutil.Doc `json:"service"`
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	var doc dockerutil.Doc
	service, err := swarmutil.FindService(ctx, engine, opts.Name, &doc)
	if service == nil {
		doc = nil
	}
	if dockerutil.IsNotManager(err) {
		err = fmt.Errorf("%w (%w)", err, nodeutil.ErrNotManager)
	}
	if err := dockerutil.UnlessNoSwarm(task, err); err != nil {
		return nil, err
	}
	return &ansible.Plan{Result: &result{Exists: service != nil, Service: doc}}, nil
}
