package dockernetwork

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	swarmservice "longshore.containers/moduleutil/docker/service"
	"longshore.containers/moduleutil/wait"
)

// The tasks of a service that was just removed hold its networks until they have stopped.
var draining = wait.Poll{Timeout: time.Minute, MaxPause: time.Second}

// planRemove removes the network, if it is there, and then calls replace, if there is one. On failure it undoes what it did.
func (p *planner) planRemove(ctx context.Context, connected []*member, replace func(context.Context) error) error {
	doing := "removing network " + p.Name
	if replace != nil {
		doing = "re-creating network " + p.Name
	}
	if p.existing != nil {
		if err := p.checkRemovable(ctx); err != nil {
			return fmt.Errorf("%s: %w", doing, err)
		}
		for _, name := range memberNames(connected) {
			p.predict(disconnectedOne, name)
		}
		p.predict(removed, p.Name)
	}
	p.Exclusive = true
	p.Together(func() {
		p.Do(doing, func(ctx context.Context) error {
			err := p.takeApart(ctx, connected, replace != nil)
			if err != nil || replace == nil {
				return err
			}
			return replace(ctx)
		})
		p.Rescue(func(ctx context.Context, cause error) error {
			if err := p.putBack(ctx); err != nil {
				return fmt.Errorf("%w; putting the old network back failed too: %w", cause, err)
			}
			return fmt.Errorf("%w; the old network is in place, with its containers", cause)
		})
		p.Do(doing, p.removeNotes)
	})
	return nil
}

func (p *planner) takeApart(ctx context.Context, connected []*member, comesBack bool) error {
	if p.existing == nil {
		return nil
	}
	var members []*member
	for _, container := range connected {
		endpoint, err := p.endpointOf(ctx, container)
		if err != nil {
			return err
		}
		if endpoint != nil {
			container.endpoint = *endpoint
			members = append(members, container)
		}
	}
	if comesBack {
		if err := p.writeNote(ctx, members); err != nil {
			return err
		}
	}
	for _, container := range members {
		if err := p.disconnect(ctx, container); err != nil {
			return err
		}
		p.stranded = append(p.stranded, container)
	}
	return p.remove(ctx)
}

func (p *planner) putBack(ctx context.Context) error {
	old, _, err := p.engine.InspectNetwork(ctx, p.old.ID)
	if err != nil {
		return err
	}
	if old == nil && p.id != "" && p.id != p.old.ID {
		if err := p.removeSuccessor(ctx); err != nil {
			return err
		}
	}
	p.id = p.old.ID
	if old == nil {
		if err := p.create(ctx, requestToRestore(*p.old, p.engine)); err != nil {
			return err
		}
	}
	for _, container := range fixedFirst(p.stranded) {
		err = errors.Join(err, p.connect(ctx, container, &p.old.IPAM))
	}
	if err != nil {
		return err
	}
	_, p.standing, _ = p.engine.InspectNetwork(ctx, p.id) // It is only for the result.
	return p.removeNotes(ctx)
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
		return fmt.Errorf("%s is a pre-defined network and cannot be removed", p.Name)
	}
	if p.existing.Scope != "swarm" {
		return nil
	}
	services, err := swarmservice.List(ctx, p.engine, nil)
	if err != nil {
		return err
	}
	var users []string
	for _, service := range services {
		if slices.ContainsFunc(service.Spec.TaskTemplate.Networks, func(on swarm.NetworkAttachmentConfig) bool { return on.Target == p.id }) ||
			slices.ContainsFunc(service.Endpoint.VirtualIPs, func(on swarm.EndpointVirtualIP) bool { return on.NetworkID == p.id }) {
			users = append(users, service.Spec.Name)
		}
	}
	if len(users) > 0 {
		return p.task.Unmet(fmt.Errorf("it is in use by service %s", strings.Join(users, ", ")))
	}
	return nil
}

func (p *planner) remove(ctx context.Context) error {
	err := draining.Retry(ctx, docker.OrOutage(docker.IsHeldByTask), func(ctx context.Context) error { return p.engine.Delete(ctx, "/networks/"+p.id) })
	if err != nil {
		return err
	}
	p.standing = nil
	p.did(removed, p.Name)
	if p.id == p.old.ID && p.old.Scope != "swarm" {
		return nil
	}
	return draining.Until(ctx, func(ctx context.Context) (bool, error) {
		left, _, err := p.engine.InspectNetwork(ctx, p.id)
		return left == nil, err
	})
}
