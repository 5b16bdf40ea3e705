package dockerstack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/compose"
	"longshore.containers/moduleutil/docker/record"
	"longshore.containers/moduleutil/docker/release"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

func (p *planner) listServices(ctx context.Context, query url.Values) (services []swarm.Service, err error) {
	services, err = swarmservice.List(ctx, p.engine, query)
	return services, docker.UnlessNoSwarm(p.task, err)
}

// addFromFiles plans the networks, secrets and configs, and gives the stack its services.
func (p *planner) addFromFiles(ctx context.Context, current []swarm.Service) error {
	for _, part := range []func(context.Context) error{p.planData, p.planNetworks} {
		if err := part(ctx); err != nil {
			return err
		}
	}
	var specs []swarm.ServiceSpec
	for _, service := range p.project.Services {
		specs = append(specs, service.Spec)
	}
	p.stack.Auth, p.stack.FromFiles = p.auth(specs), true
	surplus := map[string]*swarm.Service{}
	for _, service := range current {
		surplus[record.Key(service.Spec.Name)] = &service
	}
	for _, service := range p.project.Services {
		existing := surplus[record.Key(service.Spec.Name)]
		delete(surplus, record.Key(service.Spec.Name))
		change := p.stack.Add(existing, p.wanted(service, existing))
		change.DependsOn, change.Force = service.DependsOn, existing != nil && p.restarting[existing.ID]
	}
	if err := p.pinImages(ctx, p.stack.Changes()); err != nil {
		return err
	}
	if err := p.labelLogins(ctx, p.stack.Changes(), current); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(surplus)) {
		if p.Prune {
			p.stack.Prune(*surplus[key])
		} else {
			p.restartOrLeave(*surplus[key])
		}
	}
	return nil
}

// addWithoutFiles gives the stack its services from the record, or as they run.
func (p *planner) addWithoutFiles(ctx context.Context, current []swarm.Service) error {
	p.project = &compose.Project{}
	var specs []swarm.ServiceSpec
	for _, service := range current {
		specs = append(specs, service.Spec)
	}
	p.stack.Auth = p.auth(specs)
	if p.goesBack() {
		return p.addFromRecord(ctx, current)
	}
	for _, service := range current {
		p.restartOrLeave(service)
	}
	return nil
}

func (p *planner) addFromRecord(ctx context.Context, current []swarm.Service) error {
	goBack, number := p.stack.ReturnFrom, p.RollbackFrom
	if p.RollbackTo != nil {
		goBack, number = p.stack.ReturnTo, p.RollbackTo
	}
	if err := goBack(ctx, current, *number); err != nil {
		return err
	}
	p.sayWhatStays(current)
	return p.labelRestoredLogins(ctx, current)
}

// sayWhatStays names the services that going back does not touch: finished work, and those that no release has.
func (p *planner) sayWhatStays(current []swarm.Service) {
	if len(p.stack.Writes()) == 0 {
		return
	}
	var lines []string
	for _, service := range current {
		if !slices.ContainsFunc(p.stack.Changes(), func(c *release.Change) bool { return c.ID == service.ID }) {
			lines = append(lines, asLine("leaving service "+service.Spec.Name+" as it is"))
		}
	}
	slices.Sort(lines)
	p.result.Stdout += strings.Join(lines, "")
}

func (p *planner) planServices(ctx context.Context, current []swarm.Service) error {
	if err := p.stack.Decide(ctx); err != nil {
		return err
	}
	var writes []*release.Change
	var pruned []swarm.Service
	for _, change := range p.stack.Writes() {
		before, after := (*swarm.ServiceSpec)(nil), &change.Wanted
		if change.Current != nil {
			before = &change.Current.Spec
		}
		if change.IsPruned {
			pruned, after = append(pruned, *change.Current), nil
		} else {
			writes = append(writes, change)
		}
		p.showService(change.Wanted.Name, before, after)
		p.lines[change] = lineOf(change)
		p.result.Stdout += p.lines[change]
	}
	p.specs.kept = len(current) - len(pruned)
	if err := errors.Join(p.checkConflicts(ctx, writes, pruned), p.checkVolumes(ctx, writes)); err != nil {
		return err
	}
	if number := p.stack.Number(); number != 0 {
		p.result.Release = &number
	}
	p.stack.Plan(&p.Plan)
	p.stack.Follow(&p.Plan, &p.result.Rollout)
	p.Await("noting the release", func(context.Context) error {
		if p.stack.Number() == 0 { // It could not be recorded.
			p.result.Release = nil
		}
		return nil
	})
	return p.pruneVersions(ctx, writes, pruned)
}

// lineOf returns what stdout says of a write, as the docker program does, and what it waits for.
func lineOf(change *release.Change) string {
	line := change.Doing()
	if change.Current != nil && !change.IsPruned {
		line += " (id: " + change.ID + ")"
	}
	if awaited := change.Awaits(); awaited != nil {
		line += " after " + strings.Join(awaited, ", ")
	}
	if change.GoesLast {
		line += " once the rest is up"
	}
	return asLine(line)
}

func (p *planner) afterWrite(ctx context.Context, change *release.Change, err error) error {
	if err != nil {
		return p.withPhrase(p.outwaitRemovedNetwork(ctx, change.Wanted, err))
	}
	p.done += p.lines[change]
	return nil
}

func (p *planner) networkNames() map[string]string {
	names := map[string]string{}
	for name, id := range p.ids[swarmspec.Network] {
		names[id] = name
	}
	return names
}

// checkConflicts finds, before anything changes, the writes that Swarm would refuse because of another service.
func (p *planner) checkConflicts(ctx context.Context, writes []*release.Change, pruned []swarm.Service) error {
	changes := slices.DeleteFunc(slices.Clone(p.stack.Changes()), func(c *release.Change) bool { return c.IsPruned })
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
		if key, conflict := conflict(change, others, holders, p.goesBack()); conflict != nil {
			p.unmet(p.project.Errorf("services", p.keyOf(change.Wanted), key, "%w", conflict))
		}
	}
	return nil
}

// conflict returns what stands in a change's way, and its Compose key. It adds the service's ports to holders.
func conflict(change *release.Change, others []swarm.Service, holders map[string]string, goesBack bool) (key string, err error) {
	name := change.Wanted.Name
	if change.Decide() == swarmspec.Rebuild && !goesBack {
		if mode := swarmspec.Mode(change.Current.Spec); mode != swarmspec.Mode(change.Wanted) {
			return "deploy.mode", fmt.Errorf("service %s is %s, and Swarm cannot change that; remove the service first, or rename it and prune", name, mode)
		}
		return "networks", fmt.Errorf("this engine cannot change the networks of service %s; remove the service first", name)
	}
	if slices.ContainsFunc(others, func(other swarm.Service) bool { return strings.EqualFold(other.Spec.Name, name) }) {
		return "", fmt.Errorf("service %s exists and is not this stack's", name)
	}
	for _, port := range swarmspec.IngressPorts(change.Wanted) {
		if holder := holders[port]; holder != "" && holder != name { // swarmspec.Check reports a service's own repeats.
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
