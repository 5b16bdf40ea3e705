package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/wait"
)

// The tasks of a service that was just removed hold its networks until they have stopped.
var draining = wait.Poll{Timeout: time.Minute, MaxPause: time.Second}

// planRemove removes the network and then calls replace, if there is one. On failure it undoes what it did.
func (p *planner) planRemove(ctx context.Context, connected []*member, replace func(context.Context) error) error {
	doing := "removing network " + p.Name
	if replace != nil {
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
		if err := p.remove(ctx); err != nil || replace == nil {
			return err
		}
		return replace(ctx)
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
	if old == nil && p.id != "" && p.id != p.existing.ID {
		if err := p.removeSuccessor(ctx); err != nil {
			return err
		}
	}
	if p.id = p.existing.ID; old == nil {
		if err := p.create(ctx, recipe(*p.existing, p.engine)); err != nil {
			return err
		}
	}
	for _, container := range fixedFirst(disconnected) {
		err = errors.Join(err, p.connect(ctx, container, &p.existing.IPAM))
	}
	return err
}

// removeSuccessor removes a new network that could not take all its containers.
func (p *planner) removeSuccessor(ctx context.Context) error {
	for _, container := range p.joined {
		if err := p.disconnect(ctx, container); err != nil {
			return err
		}
	}
	return p.remove(ctx)
}

func (p *planner) checkRemovable(ctx context.Context) error {
	if slices.Contains([]string{network.NetworkBridge, network.NetworkHost, network.NetworkNone}, p.Name) {
		return fmt.Errorf("it is built into Docker and cannot be removed (%s is a pre-defined network and cannot be removed)", p.Name)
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
	err := draining.Retry(ctx, dockerutil.IsHeldByTask, func(ctx context.Context) error { return p.engine.Delete(ctx, "/networks/"+p.id) })
	if err != nil || p.id == p.existing.ID && p.existing.Scope != "swarm" {
		return err
	}
	return draining.Until(ctx, func(ctx context.Context) (bool, error) {
		left, _, err := p.engine.InspectNetwork(ctx, p.id)
		return left == nil, err
	})
}
