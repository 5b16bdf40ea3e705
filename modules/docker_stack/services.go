package dockerstack

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/release"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

func (p *planner) listServices(ctx context.Context, query url.Values) (services []swarm.Service, err error) {
	services, err = swarmservice.List(ctx, p.engine, query)
	return services, docker.UnlessNoSwarm(p.task, err)
}

func (p *planner) planServices(ctx context.Context, current []swarm.Service) error {
	p.stack.Auth = p.auth()
	surplus := slices.Clone(current)
	var changes []*release.Change
	for _, service := range p.project.Services {
		var existing *swarm.Service
		if i := slices.IndexFunc(surplus, func(s swarm.Service) bool { return strings.EqualFold(s.Spec.Name, service.Spec.Name) }); i >= 0 {
			existing, surplus = new(surplus[i]), slices.Delete(surplus, i, i+1)
		}
		changes = append(changes, p.stack.Add(existing, p.wanted(service, existing)))
	}
	if !p.Prune {
		surplus = nil
	}
	if err := p.pinImages(ctx, changes); err != nil {
		return err
	}
	if err := p.labelLogins(ctx, changes, current); err != nil {
		return err
	}
	writes := slices.DeleteFunc(slices.Clone(changes), func(change *release.Change) bool { return change.Decide() == swarmspec.Keep })
	if err := p.checkConflicts(ctx, changes, writes, surplus); err != nil {
		return err
	}

	if err := p.checkVolumes(ctx, writes); err != nil {
		return err
	}

	p.specs.kept = len(current) - len(surplus)
	for _, service := range surplus { // First, as in Docker: a renamed service must not share its volumes with its old self.
		p.showService(service.Spec.Name, &service.Spec, nil)
		p.doService("removing service "+service.Spec.Name, func(ctx context.Context) error { return p.stack.Remove(ctx, service) })
	}
	slices.SortStableFunc(writes, func(a, b *release.Change) int { return cmp.Compare(turn(a), turn(b)) })
	for _, change := range writes {
		p.planWrite(change)
	}
	p.Check(p.stack.CheckWayBack)
	replacesSomething := len(current) > 0 && len(writes)+len(surplus) > 0
	p.Follow(&p.Plan, p.task, p.stack.Target(replacesSomething), &p.result.Rollout)
	return p.pruneVersions(ctx, writes, surplus)
}

// turn orders the writes so that a port is free before another service takes it.
func turn(change *release.Change) int {
	if change.Current == nil {
		return 2
	}
	wanted := slices.Sorted(slices.Values(swarmspec.IngressPorts(change.Wanted)))
	isFreed := func(port string) bool { _, stays := slices.BinarySearch(wanted, port); return !stays }
	if slices.ContainsFunc(swarmspec.IngressPorts(change.Current.Spec), isFreed) {
		return 0
	}
	return 1
}

func (p *planner) planWrite(change *release.Change) {
	name := change.Wanted.Name
	doing := "creating service " + name
	var before *swarm.ServiceSpec
	if change.Current != nil {
		doing, before = fmt.Sprintf("updating service %s (id: %s)", name, change.ID), &change.Current.Spec
	}
	p.showService(name, before, &change.Wanted)
	p.doService(doing, func(ctx context.Context) error {
		p.fillIDs(&change.Wanted)
		if err := p.stack.Apply(ctx, change); err != nil {
			return p.outwaitRemovedNetwork(ctx, change.Wanted, err)
		}
		return nil
	})
}

func (p *planner) doService(doing string, run func(context.Context) error) {
	p.do(doing, run)
	if p.OnFailure == "rollback" {
		p.Rescue(p.stack.Undo)
	}
}

// checkConflicts finds, before anything changes, the writes that Swarm would refuse because of another service.
func (p *planner) checkConflicts(ctx context.Context, changes, writes []*release.Change, pruned []swarm.Service) error {
	if len(writes) == 0 {
		return nil
	}
	others, err := p.listServices(ctx, nil)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(other swarm.Service) bool {
		return slices.ContainsFunc(pruned, func(s swarm.Service) bool { return s.ID == other.ID }) ||
			slices.ContainsFunc(changes, func(c *release.Change) bool {
				return strings.EqualFold(c.Wanted.Name, other.Spec.Name) && other.Spec.Labels[swarmspec.StackLabel] == p.Name
			})
	})
	holders := map[string]string{}
	for _, other := range others {
		for _, port := range swarmspec.IngressPorts(other.Spec) {
			holders[port] = other.Spec.Name
		}
	}
	for _, change := range changes {
		if key, conflict := conflict(change, others, holders); conflict != nil {
			p.unmet(p.project.Errorf("services", p.keyOf(change.Wanted), key, "%w", conflict))
		}
	}
	return nil
}

// conflict returns what stands in a change's way, and its Compose key. It adds the service's ports to holders.
func conflict(change *release.Change, others []swarm.Service, holders map[string]string) (key string, err error) {
	name := change.Wanted.Name
	if change.Decide() == swarmspec.Rebuild {
		if mode := swarmspec.Mode(change.Current.Spec); mode != swarmspec.Mode(change.Wanted) {
			return "deploy.mode", fmt.Errorf("service %s is %s, and Swarm cannot change that; remove the service first, or rename it and prune", name, mode)
		}
		return "networks", fmt.Errorf("this engine cannot change the networks of service %s; remove the service first", name)
	}
	if slices.ContainsFunc(others, func(other swarm.Service) bool { return strings.EqualFold(other.Spec.Name, name) }) {
		return "", fmt.Errorf("service %s exists and is not this stack's", name)
	}
	for _, port := range swarmspec.IngressPorts(change.Wanted) {
		if holder := holders[port]; holder != "" {
			return "ports", fmt.Errorf("port %s is already published by service %s", port, holder)
		}
		holders[port] = name
	}
	return "", nil
}

// keyOf returns the key that a service has in the files.
func (p *planner) keyOf(spec swarm.ServiceSpec) string {
	return spec.Name[min(len(p.Name)+1, len(spec.Name)):]
}
