package dockerprune

import (
	"context"
	"fmt"
	"slices"

	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

var endStates = []swarm.TaskState{
	swarm.TaskStateComplete, swarm.TaskStateShutdown, swarm.TaskStateFailed, swarm.TaskStateRejected, swarm.TaskStateRemove, swarm.TaskStateOrphaned,
}

// usage holds the ids of the networks, secrets and configs that the swarm needs.
type usage struct {
	// now is what services and their live tasks use, and wayBack what a rollback would.
	now, wayBack map[string]bool
}

func (p *planner) readUsage(ctx context.Context) (usage, error) {
	used := usage{now: map[string]bool{}, wayBack: map[string]bool{}}
	var services []swarm.Service
	if err := p.engine.Get(ctx, "/services", nil, &services); err != nil {
		return used, err
	}
	for _, service := range services {
		note(used.now, service.Spec)
		if service.PreviousSpec != nil {
			note(used.wayBack, *service.PreviousSpec)
		}
		for _, address := range service.Endpoint.VirtualIPs {
			used.now[address.NetworkID] = true
		}
	}
	var tasks []swarm.Task // An attachment is a plain container on a swarm's network.
	if err := p.engine.Get(ctx, "/tasks", docker.Filter("runtime", "", "container", "attachment"), &tasks); err != nil {
		return used, err
	}
	for _, task := range tasks {
		if !slices.Contains(endStates, task.DesiredState) && !slices.Contains(endStates, task.Status.State) {
			note(used.now, swarm.ServiceSpec{TaskTemplate: task.Spec})
		}
	}
	return used, nil
}

func note(ids map[string]bool, spec swarm.ServiceSpec) {
	for _, reference := range swarmspec.References(spec) {
		ids[*reference.ID] = true
	}
}

// planData removes secrets or configs one by one, since the engine has no prune for them.
func (p *planner) planData(kind string, removed *[]string) func(context.Context, selector) error {
	return func(ctx context.Context, s selector) error {
		*removed = []string{}
		var objects []swarm.Secret
		if err := p.engine.Get(ctx, "/"+kind+"s", nil, &objects); err != nil {
			return docker.UnlessNoSwarm(p.task, err)
		}
		used, err := p.readUsage(ctx)
		if err != nil {
			return err
		}
		ids := map[string]string{}
		var going []string
		for _, object := range objects {
			if !used.now[object.ID] && !used.wayBack[object.ID] && s.selects(object.Spec.Labels, object.CreatedAt) {
				ids[object.Spec.Name] = object.ID
				going = append(going, object.Spec.Name)
			}
		}
		*removed = p.predict(kind+"s", going)
		for _, name := range going {
			p.Do(fmt.Sprintf("removing %s %s", kind, name), func(ctx context.Context) error {
				err := p.engine.Delete(ctx, "/"+kind+"s/"+ids[name])
				if err == nil {
					*removed = append(*removed, name)
				}
				return err
			})
		}
		return nil
	}
}

func (p *planner) planNetworks(ctx context.Context, s selector) error {
	networks, err := p.engine.ListNetworks(ctx)
	if err != nil {
		return err
	}
	builtIn := []string{network.NetworkBridge, network.NetworkHost, network.NetworkNone}
	networks = slices.DeleteFunc(networks, func(n network.Summary) bool {
		return n.Ingress || n.ConfigOnly || slices.Contains(builtIn, n.Name) || !s.selects(n.Labels, n.Created)
	})
	if networks, err = p.withoutSwarmsOwn(ctx, networks); err != nil {
		return err
	}
	var going []string
	for _, candidate := range networks {
		inspected, _, err := p.engine.InspectNetwork(ctx, candidate.ID)
		if err != nil {
			return err
		}
		if inspected != nil && (candidate.Scope == "swarm" || len(inspected.Containers) == 0) {
			going = append(going, candidate.Name)
		}
	}
	p.planNames("networks", "/networks", s.given.Query(), going, &p.result.Networks)
	return nil
}

// withoutSwarmsOwn takes out the networks that the swarm uses, and on a worker all of the swarm's.
func (p *planner) withoutSwarmsOwn(ctx context.Context, networks []network.Summary) ([]network.Summary, error) {
	isSwarms := func(n network.Summary) bool { return n.Scope == "swarm" }
	if !slices.ContainsFunc(networks, isSwarms) {
		return networks, nil
	}
	used, err := p.readUsage(ctx)
	if docker.IsNotManager(err) {
		return slices.DeleteFunc(networks, isSwarms), nil
	}
	return slices.DeleteFunc(networks, func(n network.Summary) bool { return used.now[n.ID] }), err
}
