package main

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/network"

	"longshore.containers/moduleutil/dockerutil"
)

// member is a container, as far as networks care.
type member struct {
	ID              string `json:"Id"`
	Names           []string
	State           string
	Labels          map[string]string
	NetworkSettings struct {
		Networks map[string]*network.EndpointSettings
	}
	// endpoint is how it was connected, once that has been read.
	endpoint network.EndpointSettings
}

func (m *member) name() string {
	for _, name := range m.Names { // Links add names of the form /parent/alias.
		if strings.Count(name, "/") == 1 {
			return name[1:]
		}
	}
	return m.ID
}

func (m *member) isRunning() bool { return m.State == "running" || m.State == "paused" }

// readMembers sorts the engine's containers into those on the network and those that should be.
// It leaves out the containers of services, whose networks are Swarm's business.
func (p *planner) readMembers(ctx context.Context) (connected, wanted []*member, err error) {
	var all []*member
	if err := p.engine.Get(ctx, "/containers/json", url.Values{"all": {"1"}}, &all); err != nil {
		return nil, nil, fmt.Errorf("listing containers: %w", err)
	}
	for _, container := range all {
		if p.existing == nil || container.Labels["com.docker.swarm.task.id"] != "" {
			continue
		}
		if _, on := container.NetworkSettings.Networks[p.existing.Name]; on {
			connected = append(connected, container)
		}
	}
	if p.State == "absent" {
		return connected, nil, nil
	}
	for _, name := range p.Connected {
		i := slices.IndexFunc(all, func(m *member) bool { return m.name() == strings.TrimPrefix(name, "/") })
		if i < 0 && len(name) >= dockerutil.ShortID {
			i = slices.IndexFunc(all, func(m *member) bool { return strings.HasPrefix(m.ID, name) })
		}
		if i < 0 {
			p.task.Warn("container %s does not exist, so it is not connected to network %s", name, p.Name)
		} else if !slices.Contains(wanted, all[i]) {
			wanted = append(wanted, all[i])
		}
	}
	for _, container := range connected {
		if (p.Appends || len(p.Connected) == 0 || !container.isRunning()) && !slices.Contains(wanted, container) {
			wanted = append(wanted, container)
		}
	}
	return connected, wanted, nil
}

// endpointOf returns how a container is connected to the network, or nil.
func (p *planner) endpointOf(ctx context.Context, container *member) (*network.EndpointSettings, error) {
	var inspected struct {
		NetworkSettings struct {
			Networks map[string]*network.EndpointSettings
		}
	}
	_, err := p.engine.Find(ctx, "/containers/"+container.ID+"/json", &inspected)
	return inspected.NetworkSettings.Networks[p.Name], err
}

// connect gives a container the aliases that it had, and its fixed addresses where they fit the pools.
func (p *planner) connect(ctx context.Context, container *member, pools *network.IPAM) error {
	old := container.endpoint
	settings := &network.EndpointSettings{Aliases: old.Aliases, Links: old.Links, DriverOpts: old.DriverOpts}
	if fixed := old.IPAMConfig; fixed != nil && fits(fixed.IPv4Address, pools) && fits(fixed.IPv6Address, pools) {
		settings.IPAMConfig = fixed
	}
	return p.changeMember(ctx, container, "connect", network.ConnectOptions{Container: container.ID, EndpointConfig: settings})
}

func (p *planner) disconnect(ctx context.Context, container *member) error {
	return p.changeMember(ctx, container, "disconnect", network.DisconnectOptions{Container: container.ID, Force: true})
}

func (p *planner) changeMember(ctx context.Context, container *member, verb string, body any) error {
	return dockerutil.Write(ctx, func(ctx context.Context) error {
		return p.engine.Post(ctx, "/networks/"+p.id+"/"+verb, nil, nil, body)
	}, func(ctx context.Context) (bool, error) {
		endpoint, err := p.endpointOf(ctx, container)
		return (endpoint != nil) == (verb == "connect"), err
	})
}

func memberNames(members []*member) []string {
	names := []string{}
	for _, container := range members {
		names = append(names, container.name())
	}
	slices.Sort(names)
	return names
}
