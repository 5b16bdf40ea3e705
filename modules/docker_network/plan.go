package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/wait"
)

// The tasks of a service that was just removed hold its networks until they have stopped.
var draining = wait.Poll{Timeout: time.Minute, MaxPause: time.Second}

type planner struct {
	options
	ansible.Plan
	task     *ansible.Task
	engine   *dockerutil.Client
	existing *network.Inspect
	// id is that of the network as it is at each step.
	id     string
	result result
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	p := &planner{options: opts, task: task, result: result{Actions: []string{}, Differences: []string{}}}
	p.Result = &p.result
	if p.engine, err = opts.Connect(ctx, task); err != nil {
		return nil, err
	}
	p.existing, p.result.Network, err = p.engine.FindNetwork(ctx, opts.Name)
	if p.existing != nil && p.existing.Driver == "" && opts.State == "present" { // It would seem to differ, and be replaced.
		p.existing, p.result.Network, err = p.engine.AwaitNetwork(ctx, p.existing.ID)
	}
	if err != nil {
		return nil, err
	}
	if p.existing != nil {
		p.id, p.Name = p.existing.ID, p.existing.Name
	}
	if opts.State == "absent" {
		return &p.Plan, p.absent(ctx)
	}
	return &p.Plan, p.present(ctx)
}

func (p *planner) note(format string, args ...any) {
	p.result.Actions = append(p.result.Actions, fmt.Sprintf(format, args...))
}

func (p *planner) absent(ctx context.Context) error {
	if p.result.Network = nil; p.existing == nil {
		return nil
	}
	connected, _, err := p.readMembers(ctx)
	if err != nil {
		return err
	}
	p.Before, p.After = map[string]any{"exists": true}, map[string]any{"exists": false}
	return p.planRemove(ctx, connected, nil)
}

func (p *planner) present(ctx context.Context) error {
	request, err := p.request()
	if err := cmp.Or(p.checkVersions(p.engine), err, checkPools(p.IPAMConfig)); err != nil {
		return err
	}
	var current *network.CreateOptions
	if p.existing != nil {
		current = new(requestFor(*p.existing, p.engine))
	}
	before, after := p.compare(request, current)
	if current != nil {
		p.result.Differences = append(p.result.Differences, diff.Keys(before, after)...)
	}
	recreates := current != nil && (p.Force || len(p.result.Differences) > 0)
	before["exists"], after["exists"] = current != nil, true
	p.Before, p.After = before, after

	var connected, wanted []*member
	if recreates || len(p.Connected) > 0 {
		if connected, wanted, err = p.readMembers(ctx); err != nil {
			return err
		}
		before["connected"], after["connected"] = memberNames(connected), memberNames(wanted)
	}
	if recreates {
		if err := p.planRemove(ctx, connected, &request); err != nil {
			return err
		}
		connected = nil
	} else if current == nil {
		p.Do("creating network "+p.Name, func(ctx context.Context) error { return p.create(ctx, request) })
	}
	if recreates || current == nil {
		p.note("Created network %s with driver %s", p.Name, request.Driver)
	}
	p.planMembers(connected, wanted, request.IPAM)
	if p.Changes() {
		p.Await("reading network "+p.Name, func(ctx context.Context) (err error) {
			_, p.result.Network, err = p.engine.InspectNetwork(ctx, p.id)
			return err
		})
	}
	return nil
}

func (p *planner) planMembers(connected, wanted []*member, pools *network.IPAM) {
	for _, container := range wanted {
		if !slices.Contains(connected, container) {
			p.note("Connected container %s", container.name())
			p.Do("connecting container "+container.name()+" to network "+p.Name, func(ctx context.Context) error { return p.connect(ctx, container, pools) })
		}
	}
	for _, container := range connected {
		if !slices.Contains(wanted, container) {
			p.note("Disconnected container %s", container.name())
			p.Do("disconnecting container "+container.name()+" from network "+p.Name, func(ctx context.Context) error { return p.disconnect(ctx, container) })
		}
	}
}

// planRemove removes the network and, if there is a successor, creates that. On failure it undoes what it did.
func (p *planner) planRemove(ctx context.Context, connected []*member, successor *network.CreateOptions) error {
	doing := "removing network " + p.Name
	if successor != nil {
		doing = "re-creating network " + p.Name
	}
	if err := p.checkRemovable(ctx); err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	for _, name := range memberNames(connected) {
		p.note("Disconnected container %s", name)
	}
	p.note("Removed network %s", p.Name)
	var disconnected []*member
	p.Do(doing, func(ctx context.Context) error {
		for _, container := range connected {
			endpoint, err := p.endpointOf(ctx, container)
			if err == nil && endpoint != nil {
				container.endpoint = *endpoint
				if err = p.disconnect(ctx, container); err == nil {
					disconnected = append(disconnected, container)
				}
			}
			if err != nil {
				return err
			}
		}
		if err := p.remove(ctx); err != nil || successor == nil {
			return err
		}
		return p.create(ctx, *successor)
	})
	p.Rescue(func(ctx context.Context, cause error) error {
		if err := p.putBack(ctx, disconnected); err != nil {
			return fmt.Errorf("%w; putting the old network back failed too: %w", cause, err)
		}
		return fmt.Errorf("%w; the old network is in place, with its containers", cause)
	})
	return nil
}

func (p *planner) putBack(ctx context.Context, disconnected []*member) error {
	ctx, cancel := ansible.Cleanup(ctx)
	defer cancel()
	old, _, err := p.engine.InspectNetwork(ctx, p.existing.ID)
	if err != nil {
		return err
	}
	if p.id = p.existing.ID; old == nil {
		if err := p.create(ctx, recipe(*p.existing, p.engine)); err != nil {
			return err
		}
	}
	for _, container := range disconnected {
		err = errors.Join(err, p.connect(ctx, container, &p.existing.IPAM))
	}
	return err
}

func (p *planner) checkRemovable(ctx context.Context) error {
	if slices.Contains([]string{network.NetworkBridge, network.NetworkHost, network.NetworkNone}, p.Name) {
		return errors.New("it is built into Docker and cannot be removed")
	}
	if p.existing.Scope != "swarm" {
		return nil
	}
	var services []swarm.Service
	if err := p.engine.Get(ctx, "/services", nil, &services); err != nil {
		return err
	}
	var users []string
	for _, service := range services {
		if slices.ContainsFunc(service.Spec.TaskTemplate.Networks, func(on swarm.NetworkAttachmentConfig) bool { return on.Target == p.id }) ||
			slices.ContainsFunc(service.Endpoint.VirtualIPs, func(on swarm.EndpointVirtualIP) bool { return on.NetworkID == p.id }) {
			users = append(users, service.Spec.Name)
		}
	}
	if slices.Sort(users); len(users) > 0 {
		return p.task.Unmet(fmt.Errorf("it is in use by service %s", strings.Join(users, ", ")))
	}
	return nil
}

func (p *planner) remove(ctx context.Context) error {
	heldByTask := func(err error) bool { return strings.Contains(err.Error(), "in use by task") }
	err := draining.Retry(ctx, heldByTask, func(ctx context.Context) error { return p.engine.Delete(ctx, "/networks/"+p.id) })
	if err != nil || p.existing != nil && p.existing.Scope != "swarm" {
		return err
	}
	return draining.Until(ctx, func(ctx context.Context) (bool, error) {
		left, _, err := p.engine.InspectNetwork(ctx, p.id)
		return left == nil, err
	})
}

func (p *planner) create(ctx context.Context, request network.CreateOptions) (err error) {
	p.id, err = p.engine.CreateNetwork(ctx, p.task, p.Name, request)
	return err
}
