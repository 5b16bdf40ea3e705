// Describe a Docker volume.
//
// A volume belongs to one engine, so in a swarm ask the node that has it.
package dockervolumeinfo

import (
	"context"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
)

// Module is docker_volume_info.
var Module = ansible.Module[options]{Name: "docker_volume_info", Validate: validate, Plan: plan}

type options struct {
	// Name of the volume.
	Name string `arg:"name,required" aliases:"volume_name"`

	docker.Connection
}

type result struct {
	// Whether the volume exists.
	Exists bool `json:"exists"`
	// The volume under the API's keys, such as `Driver`, `Mountpoint` and `Options`; null if it does not exist.
	Volume docker.Doc `json:"volume"`
}

func validate(_ *ansible.Task, opts *options) error {
	return docker.NotEmpty("name", opts.Name)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	_, doc, err := engine.FindVolume(ctx, opts.Name)
	if err != nil {
		return nil, err
	}
	return &ansible.Plan{Result: &result{Exists: doc != nil, Volume: doc}}, nil
}
