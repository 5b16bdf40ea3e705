package dockernetwork

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/network"

	"longshore.containers/moduleutil/docker"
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

// isOn tells a connection from the empty entry that a refused connect leaves on a running container.
func isOn(endpoint *network.EndpointSettings, running bool) bool {
	return endpoint != nil && (!running || endpoint.EndpointID != "")
}

// fixedFirst puts the containers with a fixed address first, before another is handed that address.
func fixedFirst(members []*member) []*member {
	var fixed, others []*member
	for _, container := range members {
		asked := container.endpoint.IPAMConfig
		if asked != nil && asked.IPv4Address+asked.IPv6Address != "" {
			fixed = append(fixed, container)
		} else {
			others = append(others, container)
		}
	}
	return append(fixed, others...)
}

// readMembers sorts the engine's containers into those on the network and those that should be.
// It leaves out the containers of services, whose networks are Swarm's business.
func (p *planner) readMembers(ctx context.Context) (connected, wanted []*member, err error) {
	var all []*member
	if err := p.engine.Get(ctx, "/containers/json", url.Values{"all": {"1"}}, &all); err != nil {
		return nil, nil, fmt.Errorf("listing containers: %w", err)
	}
	for _, container := range all {
		endpoint, noted := p.noted[container.ID]
		switch {
		case container.Labels["com.docker.swarm.task.id"] != "":
		case p.existing != nil && isOn(container.NetworkSettings.Networks[p.Name], container.isRunning()):
			connected = append(connected, container)
		case noted:
			container.endpoint = endpoint
			p.stranded = append(p.stranded, container)
		}
	}
	if p.State == "absent" {
		return connected, nil, nil
	}
	for _, name := range p.Connected {
		i := slices.IndexFunc(all, func(m *member) bool { return m.name() == strings.TrimPrefix(name, "/") })
		if i < 0 && len(name) >= docker.ShortID {
			i = slices.IndexFunc(all, func(m *member) bool { return strings.HasPrefix(m.ID, name) })
		}
		if i < 0 {
			p.Refuse(p.task.Unmet(fmt.Errorf("connected: container %s does not exist", name)))
		} else if !slices.Contains(wanted, all[i]) {
			wanted = append(wanted, all[i])
		}
	}
	for _, container := range slices.Concat(connected, p.stranded) {
		if (p.Appends || len(p.Connected) == 0 || !container.isRunning()) && !slices.Contains(wanted, container) {
			wanted = append(wanted, container)
		}
	}
	return connected, wanted, nil
}

// macAPI is the first API version in which a connect honours a MAC address.
const macAPI = "1.54"

// details is what only inspecting a container tells.
type details struct {
	State           struct{ Running, Restarting bool }
	Config          struct{ MacAddress string }
	NetworkSettings struct {
		Networks map[string]*network.EndpointSettings
	}
}

func (p *planner) inspect(ctx context.Context, container *member) (found details, err error) {
	_, err = p.engine.Find(ctx, "/containers/"+container.ID+"/json", &found)
	return found, err
}

// endpointOf returns how a container is connected to the network, or nil.
func (p *planner) endpointOf(ctx context.Context, container *member) (*network.EndpointSettings, error) {
	found, err := p.inspect(ctx, container)
	endpoint := found.NetworkSettings.Networks[p.Name]
	if !isOn(endpoint, found.State.Running && !found.State.Restarting) {
		return nil, err
	}
	return endpoint, err
}

// checkMACs refuses a re-create that would lose a chosen MAC address, unless it is forced. The engine tells
// a chosen address from a generated one only for a container's first network.
func (p *planner) checkMACs(ctx context.Context, members []*member) error {
	if p.engine.Speaks(macAPI) || !p.engine.Speaks("1.44") { // Earlier, the address belonged to the container.
		return nil
	}
	for _, container := range members {
		found, err := p.inspect(ctx, container)
		if err != nil {
			return fmt.Errorf("reading container %s: %w", container.name(), err)
		}
		endpoint := found.NetworkSettings.Networks[p.Name]
		if endpoint == nil || endpoint.MacAddress == "" || endpoint.MacAddress != found.Config.MacAddress && found.State.Running {
			continue
		}
		loss := fmt.Sprintf("container %s loses its MAC address %s on network %s: keeping it takes Docker API %s", container.name(), endpoint.MacAddress, p.Name, macAPI)
		if p.Force {
			p.task.Warn("%s; create the container anew to get it back", loss)
		} else {
			p.Refuse(p.task.Unmet(fmt.Errorf("in a re-create, %s; set force to accept that", loss)))
		}
	}
	return nil
}

// connect gives a container the settings that it had, and its fixed addresses where they fit the pools.
func (p *planner) connect(ctx context.Context, container *member, pools *network.IPAM) error {
	old := container.endpoint
	settings := &network.EndpointSettings{Aliases: old.Aliases, Links: old.Links, DriverOpts: old.DriverOpts, GwPriority: old.GwPriority}
	if p.engine.Speaks(macAPI) {
		settings.MacAddress = old.MacAddress
	}
	if fixed := old.IPAMConfig; fixed != nil && fits(fixed.IPv4Address, pools) && fits(fixed.IPv6Address, pools) {
		settings.IPAMConfig = fixed
	}
	err := p.changeMember(ctx, container, "connect", network.ConnectOptions{Container: container.ID, EndpointConfig: settings})
	if err != nil && !docker.IsAlreadyConnected(err) { // Someone else was quicker.
		return err
	}
	p.joined = append(p.joined, container)
	p.did(connectedOne, container.name())
	return nil
}

func (p *planner) disconnect(ctx context.Context, container *member) error {
	err := p.changeMember(ctx, container, "disconnect", network.DisconnectOptions{Container: container.ID, Force: true})
	if err == nil {
		p.did(disconnectedOne, container.name())
	}
	return err
}

func (p *planner) changeMember(ctx context.Context, container *member, verb string, body any) error {
	return docker.Write(ctx, func(ctx context.Context) error {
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
