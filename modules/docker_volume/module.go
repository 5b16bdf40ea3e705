// Create and remove a Docker volume.
//
// Docker cannot change a volume, and creating it anew loses its data, so that happens only
// if `recreate` asks for it. A volume that a container uses, even a stopped one, is never removed.
// A volume belongs to one engine, so in a swarm run the task on each node that needs it.
package dockervolume

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
)

// Module is docker_volume.
var Module = ansible.Module[options]{Name: "docker_volume", Validate: validate, Plan: plan}

type options struct {
	// Name of the volume.
	Name string `arg:"volume_name,required" aliases:"name"`
	// Whether the volume should exist.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// Driver: `local`, or a plugin's name. Omitted, a volume that exists keeps its own.
	Driver string `arg:"driver" default:"local"`
	// Options that the driver must have. Others are tolerated. Omitted, a volume that is created anew keeps those that it had.
	DriverOptions map[string]any `arg:"driver_options" default:"{}"`
	// Labels that the volume must have. It keeps its others, unless `recreate` is `always`.
	Labels map[string]any `arg:"labels"`
	// When to remove an existing volume, with its data, and create it anew. If the volume
	// differs from the task, an explicit `never` leaves it and warns; omitted, the task fails.
	Recreate string `arg:"recreate" choices:"always,never,options-changed" default:"never"`

	docker.Connection

	labels map[string]string
}

func (o options) Resource() string { return "volume " + o.Name }

type result struct {
	// The volume under the API's keys. In check mode it is the volume as it stands, or null.
	Volume docker.Doc `json:"volume"`
	// What was done, one line for each step.
	Actions []string `json:"actions"`
}
