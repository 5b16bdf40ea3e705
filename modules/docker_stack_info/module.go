// List the stacks of a Docker swarm.
//
// Run it on a manager, or point `docker_host` at one. It does not need the docker program.
package dockerstackinfo

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"

	"github.com/fvbommel/sortorder"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Module is docker_stack_info.
var Module = ansible.Module[options]{Name: "docker_stack_info", Plan: plan}

type options struct {
	docker.StackConnection
}

type result struct {
	// The stacks that have a service, by name.
	Results []stack `json:"results"`

	docker.StackOutput
}

type stack struct {
	// The stack's name.
	Name string `json:"Name"`
	// How many services it has, as text.
	Services string `json:"Services"`
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	services, err := swarmservice.List(ctx, engine, docker.Filter("label", swarmspec.StackLabel))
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
	return &ansible.Plan{Result: &result{stacks, docker.PrintStackItems(stacks)}}, nil
}
