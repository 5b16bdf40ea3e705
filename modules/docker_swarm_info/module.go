// Describe a swarm, with its join tokens, and list its nodes, services and tasks.
//
// It fails on an engine that is no manager, but even then returns
// `can_talk_to_docker`, `docker_swarm_active` and `docker_swarm_manager`.
package dockerswarminfo

import (
	"context"
	"encoding/json"
	"errors"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmnode "longshore.containers/moduleutil/docker/node"
)

// Module is docker_swarm_info.
var Module = ansible.Module[options]{Name: "docker_swarm_info", Validate: validate, Plan: plan}

type options struct {
	// Whether to return `nodes`.
	Nodes bool `arg:"nodes" default:"false"`
	// Filters of `docker node ls`, such as `role` or `node.label`, each with a value or a list of them.
	NodesFilters map[string]any `arg:"nodes_filters"`
	// Whether to return `services`.
	Services bool `arg:"services" default:"false"`
	// Filters of `docker service ls`, such as `name` or `label`, each with a value or a list of them.
	ServicesFilters map[string]any `arg:"services_filters"`
	// Whether to return `tasks`.
	Tasks bool `arg:"tasks" default:"false"`
	// Filters for tasks, such as `service`, `node` or `desired-state`, each with a value or a list of them.
	TasksFilters map[string]any `arg:"tasks_filters"`
	// Whether to return `swarm_unlock_key`.
	UnlockKey bool `arg:"unlock_key,not_secret" default:"false"`
	// Whether the lists hold the API's whole objects in place of summaries.
	Verbose bool `arg:"verbose_output" default:"false"`

	docker.Connection
}

type result struct {
	// Whether the engine answered.
	CanTalk bool `json:"can_talk_to_docker" returned:"always" failure:"keep"`
	// Whether the engine belongs to a swarm.
	Active bool `json:"docker_swarm_active" returned:"always" failure:"keep"`
	// Whether the engine is a manager that can serve requests.
	Manager bool `json:"docker_swarm_manager" returned:"always" failure:"keep"`
	// The swarm under the API's keys, such as `ID`, `Spec` and `JoinTokens`.
	Facts docker.Doc `json:"swarm_facts,omitzero"`
	// The key that unlocks a restarted manager; null if managers are not locked.
	UnlockKey *textOrNull `json:"swarm_unlock_key,omitzero" returned:"when unlock_key is true"`
	// For each node `ID`, `Hostname`, `Status`, `Availability`, `ManagerStatus` and `EngineVersion`.
	Nodes []docker.Doc `json:"nodes,omitzero" returned:"when nodes is true"`
	// For each service `ID`, `Name`, `Mode`, `Replicas`, `Image` and `Ports`.
	Services []docker.Doc `json:"services,omitzero" returned:"when services is true"`
	// For each task `ID`, `ContainerID`, `Image`, `Node`, `DesiredState`, `CurrentState` and `Error`.
	Tasks []docker.Doc `json:"tasks,omitzero" returned:"when tasks is true"`
}

type textOrNull string

func (t textOrNull) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(t))
}

func validate(_ *ansible.Task, opts *options) error {
	return errors.Join(
		docker.CheckFilters("nodes_filters", opts.NodesFilters),
		docker.CheckFilters("services_filters", opts.ServicesFilters),
		docker.CheckFilters("tasks_filters", opts.TasksFilters),
	)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	found := &result{}
	return &ansible.Plan{Result: found}, found.read(ctx, task, opts)
}

func (r *result) read(ctx context.Context, task *ansible.Task, opts options) error {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return err
	}
	r.CanTalk = true
	if err := engine.Get(ctx, "/swarm", nil, &r.Facts); err != nil {
		local, localErr := swarmnode.Local(ctx, engine)
		if localErr != nil {
			return localErr
		}
		r.Active = swarmnode.IsMember(local)
		return swarmnode.Failure("reading the swarm", err)
	}
	r.Active, r.Manager = true, true
	if opts.UnlockKey {
		key, err := swarmnode.UnlockKey(ctx, engine)
		if err != nil {
			return err
		}
		r.UnlockKey = (*textOrNull)(&key)
	}
	lists := lister{engine: engine, verbose: opts.Verbose}
	if opts.Nodes {
		if r.Nodes, err = lists.nodes(ctx, opts.NodesFilters); err != nil {
			return err
		}
	}
	if opts.Services {
		if r.Services, err = lists.services(ctx, opts.ServicesFilters); err != nil {
			return err
		}
	}
	if opts.Tasks {
		r.Tasks, err = lists.tasks(ctx, opts.TasksFilters)
	}
	return err
}
