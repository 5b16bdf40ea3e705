// Describe a Docker Swarm service.
//
// Run it on a manager, or point `docker_host` at one.
package dockerswarmserviceinfo

import (
	"context"
	"fmt"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmnode "longshore.containers/moduleutil/docker/node"
	"longshore.containers/moduleutil/docker/record"
	"longshore.containers/moduleutil/docker/release"
	swarmservice "longshore.containers/moduleutil/docker/service"
)

// Module is docker_swarm_service_info.
var Module = ansible.Module[options]{Name: "docker_swarm_service_info", Validate: validate, Plan: plan}

const maxLogLines = 10000

type options struct {
	// Name or id of the service.
	Name string `arg:"name,required"`
	// Whether to say how the service stands, and why.
	Health bool `arg:"health" default:"false"`
	// Whether to return the service's tasks.
	Tasks bool `arg:"tasks" default:"false"`
	// Whether to return the end of the service's log. Its logging driver must be one that Docker can read.
	Logs bool `arg:"logs" default:"false"`
	// How many lines of the log to return, up to 10000.
	LogLines int `arg:"log_lines" default:"20"`

	docker.Connection
}

type result struct {
	// Whether the service exists.
	Exists bool `json:"exists"`
	// The service under the API's keys, such as `ID`, `Spec`, `Endpoint` and `UpdateStatus`; null if it does not exist.
	Service docker.Doc `json:"service"`
	// Whether the service exists and is healthy.
	Healthy *bool `json:"healthy,omitempty" returned:"with health=true"`
	// How it stands, as in `docker_stack_info`: one item, or none if it does not exist.
	Services []release.ServiceHealth `json:"services,omitzero" returned:"with health=true"`
	// Why it is not healthy; otherwise empty.
	Cause *string `json:"cause,omitempty" returned:"with health=true"`
	// The tasks that Swarm remembers, newest first, under the API's keys such as `NodeID`, `DesiredState` and `Status`.
	Tasks []docker.Doc `json:"tasks,omitzero" returned:"with tasks=true"`
	// The last lines that the service's containers printed, oldest first.
	Logs []string `json:"logs,omitzero" returned:"with logs=true"`
}

func validate(_ *ansible.Task, opts *options) error {
	if opts.LogLines < 1 || opts.LogLines > maxLogLines {
		return fmt.Errorf("log_lines must be from 1 to %d, not %d", maxLogLines, opts.LogLines)
	}
	return swarmservice.CheckName(opts.Name)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	var doc docker.Doc
	service, err := swarmservice.Find(ctx, engine, opts.Name, &doc)
	if service == nil {
		doc = nil
	}
	if docker.IsNotManager(err) {
		err = ansible.WithPhrase(err, "%v", swarmnode.ErrNotManager)
	}
	if err := docker.UnlessNoSwarm(task, err); err != nil {
		return nil, err
	}
	found := &result{Exists: service != nil, Service: doc}
	if opts.Health {
		found.Healthy, found.Services, found.Cause = new(false), []release.ServiceHealth{}, new("the service does not exist")
	}
	if opts.Health && service != nil {
		health, err := (&release.Stack{Engine: engine, Task: task}).HealthAlone(ctx, *service)
		if err != nil {
			return nil, err
		}
		found.Healthy, found.Services, found.Cause = &health.Healthy, []release.ServiceHealth{health}, &health.Cause
	}
	if opts.Tasks {
		if found.Tasks, err = swarmservice.TasksOf(ctx, engine, service); err != nil {
			return nil, err
		}
	}
	if opts.Logs {
		if found.Logs, err = maskedLog(ctx, task, engine, service, opts.LogLines); err != nil {
			return nil, err
		}
	}
	return &ansible.Plan{Result: found}, nil
}

func maskedLog(ctx context.Context, task *ansible.Task, engine *docker.Client, service *swarm.Service, count int) ([]string, error) {
	lines, err := swarmservice.LogOf(ctx, engine, service, count)
	if len(lines) > 0 {
		task.NoteVariables(service.Spec)
		task.HideVaulted(record.VaultedOf(ctx, engine, service.Spec)...)
	}
	for i, line := range lines {
		lines[i] = task.Mask(line)
	}
	return lines, err
}
