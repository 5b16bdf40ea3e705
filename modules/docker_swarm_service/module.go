// Create, update and remove a Docker Swarm service, and wait for its rollout.
//
// Run it on a manager, or point `docker_host` at one. Tasks restart only when
// their containers change. Durations are written like `1m30s`, and a bare number
// is nanoseconds. Sizes are written like `512M`, in powers of 1024.
package dockerswarmservice

import (
	"strings"

	"longshore.containers/moduleutil/docker/release"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/registry"
	"longshore.containers/moduleutil/rollout"
)

// Module is docker_swarm_service.
var Module = ansible.Module[options]{Name: "docker_swarm_service", Validate: validate, Plan: plan}

type options struct {
	// Name of the service.
	Name string `arg:"name,required"`
	// Whether the service should exist.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// What becomes of settings that the task leaves out. `reset_on_update` does not
	// compare them, but resets them in an update made for another reason. `keep`
	// leaves them alone. `reset` makes the task the whole truth. Omitted, a task that would take a service out of its stack fails.
	OmittedOptions string `arg:"omitted_options" choices:"reset_on_update,keep,reset" default:"reset_on_update"`
	// Image to run. Without a digest it matches a service that is pinned to any digest of the same tag.
	// Needed with `state=present`, except that under `omitted_options=keep` an existing service keeps its own, digest included.
	Image string `arg:"image"`
	// An image to get away from. If the service runs it, it goes back to the last spec with another image that is known to have worked.
	// If it has left the image earlier nothing is done, and one that it never ran fails the task. Without a digest it matches any
	// digest of the tag. It cannot be combined with settings of the service.
	RollbackFrom string `arg:"rollback_from"`
	// Whether to ask the registry for the tag's digest and pin the service to it, so that a moved tag is a change.
	ResolveImage bool `arg:"resolve_image" default:"false"`
	// Login for the image's registry. Omitted, it comes from the Docker configuration and its helpers.
	RegistryAuth *registry.Login `arg:"registry_auth"`
	// Whether to replace the tasks even if nothing has changed.
	ForceUpdate bool `arg:"force_update" default:"false"`

	// How tasks are scheduled. A change removes the service and creates it anew.
	Mode string `arg:"mode" choices:"replicated,global,replicated-job,global-job" default:"replicated"`
	// Number of tasks, or of a job's completions. `-1` is 1 for a new service and leaves an existing one alone.
	Replicas int `arg:"replicas" default:"-1"`
	// How many tasks of a `replicated-job` run at once; 1 when omitted.
	MaxConcurrent *uint64 `arg:"max_concurrent"`
	// Labels of the service itself.
	Labels map[string]any `arg:"labels"`
	// Networks to join. Each is a name or id, or a dict with `name`, `aliases` and `options`.
	Networks []any `arg:"networks"`
	// Ports to publish.
	Publish []port `arg:"publish"`
	// Whether the service's name resolves to one virtual address or to those of its tasks.
	EndpointMode *string `arg:"endpoint_mode" choices:"vip,dnsrr"`
	// Which nodes get tasks.
	Placement placement `arg:"placement"`
	// The most that a task may use.
	Limits limits `arg:"limits"`
	// What a node must have free to get a task.
	Reservations reservations `arg:"reservations"`
	// Where the containers' output goes.
	Logging logging `arg:"logging"`
	// When a task that has ended is replaced.
	RestartConfig restartConfig `arg:"restart_config"`
	// How an update moves through the tasks.
	UpdateConfig updateConfig `arg:"update_config"`
	// How a rollback moves through the tasks.
	RollbackConfig rollbackConfig `arg:"rollback_config"`

	containerOptions
	rollout.Options
	release.Keeping
	flatOptions
	docker.Connection

	// env and attachments are what validate has read. The files of env may be pipes, which can be read once.
	env         []string
	attachments []attachment
}

func (o options) Resource() string { return "service " + strings.ToLower(o.Name) }

type result struct {
	// `Service created`, `Service updated`, `Service forcefully updated`, `Service rebuilt`,
	// `Service unchanged`, `Service removed` or `Service absent`.
	Msg string `json:"msg"`
	// Names of the settings that an update or a rebuild changed.
	Changes []string `json:"changes" failure:"keep"`
	// Whether the service was removed and created anew.
	Rebuilt bool `json:"rebuilt" failure:"keep"`
	// The service's settings under flat names such as `image`, `replicas`, `limit_memory` and
	// `update_delay`, in bytes and nanoseconds. What is not set is null. Empty with `state=absent`.
	Service facts `json:"swarm_service,omitzero"`
	// An older name of `swarm_service`, which the items of a `for_each` leave out.
	DockerService facts `json:"ansible_docker_service,omitzero"`
	// An older name of `swarm_service`, which the items of a `for_each` leave out.
	SwarmService facts `json:"ansible_swarm_service,omitzero"`
	// How the rollout went.
	Rollout *rollout.Report `json:"rollout,omitempty" returned:"when the task waited for a rollout" failure:"keep"`
}
