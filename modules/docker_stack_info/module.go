// List the stacks of a Docker swarm, or say how one stands.
//
// Run it on a manager, or point `docker_host` at one. It does not need the docker program.
package dockerstackinfo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"

	"github.com/fvbommel/sortorder"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/release"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Module is docker_stack_info.
var Module = ansible.Module[options]{Name: "docker_stack_info", Validate: validate, Plan: plan}

type options struct {
	// Name of one stack. Omitted, all are listed.
	Name string `arg:"name"`
	// Whether to say how each of the stack's services stands, and why. It needs `name`.
	Health bool `arg:"health" default:"false"`
	// Whether to return the stack's recorded releases. It needs `name`.
	History bool `arg:"history" default:"false"`
	// Whether to return a Compose document of the stack as it runs. It needs `name`. The document holds
	// variables' values, so Ansible does not print the result, as if the task had `no_log`; register it to use it.
	Compose bool `arg:"compose" default:"false"`

	docker.StackConnection
}

type result struct {
	// The stacks that have a service, by name.
	Results []stack `json:"results"`
	// Whether the stack exists and all its services are healthy.
	Healthy *bool `json:"healthy,omitempty" returned:"with health=true"`
	// How each service stands, by name.
	Services []release.ServiceHealth `json:"services,omitzero" returned:"with health=true"`
	// The names of the services that were changed, added or removed by other means since the last recorded release.
	ChangedByHand []string `json:"changed_by_hand,omitzero" returned:"with health=true"`
	// The releases that are kept, oldest first. They hold no variable's value.
	History []release.Summary `json:"history,omitzero" returned:"with history=true"`
	// A document that `docker_stack` deploys with no change, as an item of its `compose`. Images have the digests that run, and secrets and
	// configs are external. Swarm does not keep `depends_on`. A warning names each setting that a Compose file cannot express.
	Compose map[string]any `json:"compose,omitzero" returned:"with compose=true, if the stack exists"`

	docker.StackOutput
}

type stack struct {
	// The stack's name.
	Name string `json:"Name"`
	// How many services it has, as text.
	Services string `json:"Services"`
}

func validate(task *ansible.Task, opts *options) error {
	if opts.Name == "" && (opts.Health || opts.History || opts.Compose || task.Given("name")) {
		return errors.New("name must be the name of a stack")
	}
	if opts.Compose {
		return task.HideResult()
	}
	return nil
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	query := docker.Filter("label", swarmspec.StackLabel)
	if opts.Name != "" {
		query = swarmservice.InStack(opts.Name)
	}
	one := &release.Stack{Name: opts.Name, Engine: engine, Task: task}
	if opts.Health || opts.History {
		if err := one.Read(ctx); err != nil {
			return nil, err
		}
	}
	services, err := swarmservice.List(ctx, engine, query)
	if err := docker.StackFailure(task, err); err != nil {
		return nil, fmt.Errorf("listing stacks: %w", err)
	}
	counts := map[string]int{}
	for _, service := range services {
		counts[service.Spec.Labels[swarmspec.StackLabel]]++
	}
	names := slices.Collect(maps.Keys(counts))
	sort.Sort(sortorder.Natural(names))
	stacks := []stack{}
	for _, name := range names {
		stacks = append(stacks, stack{name, strconv.Itoa(counts[name])})
	}
	found := &result{Results: stacks, StackOutput: docker.PrintStackItems(stacks)}
	if len(services) == 0 && (opts.Health || opts.History || opts.Compose) {
		task.Warn("there is no stack %s: no service belongs to it", opts.Name)
	}
	if opts.History {
		if found.History, err = one.History(ctx, services); err != nil {
			return nil, err
		}
	}
	if opts.Compose && len(services) > 0 {
		if found.Compose, err = export(ctx, task, engine, opts.Name, services); err != nil {
			return nil, err
		}
	}
	if opts.Health {
		if found.Services, err = one.Health(ctx, services); err != nil {
			return nil, err
		}
		found.sumUp()
	}
	return &ansible.Plan{Result: found}, nil
}

func (r *result) sumUp() {
	r.Healthy, r.ChangedByHand = new(len(r.Services) > 0), []string{}
	for _, service := range r.Services {
		if *r.Healthy = *r.Healthy && service.Healthy; service.ChangedByHand {
			r.ChangedByHand = append(r.ChangedByHand, service.Name)
		}
	}
}
