package dockerstack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"longshore.containers/moduleutil/docker/compose"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/wait"
)

const swarmScope = "swarm"

var lingering = wait.Poll{Timeout: time.Minute, MaxPause: time.Second}

// checkNetwork returns what is wrong with a network of the stack's own, and under which key.
func checkNetwork(wanted compose.Network) (key string, err error) {
	if wanted.External {
		return "", nil
	}
	if driver := wanted.Options.Driver; slices.Contains([]string{"bridge", "host", "macvlan", "ipvlan"}, driver) {
		return "driver", fmt.Errorf("a %s network is local to one node, so services cannot join it; use overlay", driver)
	}
	for _, pool := range swarmspec.OrZero(wanted.Options.IPAM).Config {
		if pool.Subnet+pool.Gateway+pool.IPRange != "" {
			err = cmp.Or(err, docker.CheckPool(pool))
		}
	}
	return "ipam", err
}

// planNetworks plans the networks that a service joins.
func (p *planner) planNetworks(ctx context.Context) error {
	networks, err := p.engine.ListNetworks(ctx)
	if err != nil {
		return err
	}
	existing := map[string]*network.Summary{}
	for i, found := range networks {
		if existing[found.ID] = &networks[i]; existing[found.Name] == nil || found.Scope == swarmScope {
			existing[found.Name] = &networks[i]
		}
	}
	for _, wanted := range p.project.Networks {
		if wanted.External {
			p.refuse(p.findExternal(ctx, wanted.Key, wanted.Name, existing[wanted.Name]))
		} else if _, refusal := checkNetwork(wanted); refusal == nil { // Validate has noted the others.
			p.refuse(p.planNetwork(wanted.Key, wanted.Name, wanted.Options, existing[wanted.Name]))
		}
	}
	return nil
}

func (p *planner) findExternal(ctx context.Context, key, name string, found *network.Summary) error {
	switch {
	case found == nil:
		p.ids[swarmspec.Network][name] = name
		if docker.Predicted(p.task, swarmspec.Network, name) != docker.Usable {
			p.unmet(p.project.Errorf("networks", key, "", "network %q is declared as external, but could not be found", name))
		}
		return nil
	case found.Scope == swarmScope:
		p.ids[swarmspec.Network][name] = found.ID
		return nil
	case container.NetworkMode(name).IsUserDefined():
		return p.project.Errorf("networks", key, "", "network %q is declared as external, but its scope is %s and not swarm", name, found.Scope)
	}
	ids, err := swarmservice.NetworkIDs(ctx, p.engine, []string{name})
	p.ids[swarmspec.Network][name] = cmp.Or(ids[name], name)
	return docker.UnlessNoSwarm(p.task, err)
}

func (p *planner) planNetwork(key, name string, wanted network.CreateOptions, current *network.Summary) error {
	if p.ids[swarmspec.Network][name] != "" { // Two keys name one network.
		return nil
	}
	if current == nil {
		if err := p.engine.CheckNewPools(wanted.IPAM); err != nil {
			return p.project.Errorf("networks", key, "ipam", "%w", err)
		}
		p.ids[swarmspec.Network][name] = name
		docker.Predict(p.task, swarmspec.Network, name, docker.Usable)
		p.show(swarmspec.Network, name, nil, networkSettings(wanted))
		p.do("creating network "+name, func(ctx context.Context) error { return p.createNetwork(ctx, name, wanted) })
		return nil
	}
	p.ids[swarmspec.Network][name] = current.ID
	if current.Labels[swarmspec.StackLabel] != p.Name {
		p.unmet(p.project.Errorf("networks", key, "", "network %s exists and is not this stack's; declare it with external: true", name))
		return nil
	}
	if swarmspec.OrZero(wanted.EnableIPv6) && !current.EnableIPv6 { // `docker stack deploy` ignores the key, so this is no new fault.
		p.task.Warn("network %s was made without IPv6, and Swarm cannot change that; give it a new name to have enable_ipv6 take effect", name)
	}
	before, after := networkSettings(comparedPart(*current, wanted)), networkSettings(wanted)
	if keys := diff.Keys(before, after); len(keys) > 0 {
		p.show(swarmspec.Network, name, before, after)
		p.unmet(p.project.Errorf("networks", key, "", "Swarm cannot change %s of network %s; give it a new name, such as name: %[2]s_v2",
			strings.Join(keys, ", "), name))
	}
	return nil
}

// comparedPart returns a network's options without those that Swarm fills in where wanted is silent.
func comparedPart(current network.Summary, wanted network.CreateOptions) network.CreateOptions {
	options := network.CreateOptions{
		Driver:   cmp.Or(current.Driver, wanted.Driver), // It has none until Swarm has set it up.
		Internal: current.Internal, Attachable: current.Attachable, Labels: current.Labels, Options: maps.Clone(current.Options),
	}
	maps.DeleteFunc(options.Options, func(key, _ string) bool {
		_, asked := wanted.Options[key]
		return !asked && key != "encrypted"
	})
	if current.Driver == "" {
		options.Options, options.IPAM = wanted.Options, wanted.IPAM
	} else if wanted.IPAM != nil {
		options.IPAM = &network.IPAM{}
		if wanted.IPAM.Driver != "" {
			options.IPAM.Driver = current.IPAM.Driver
		}
		if len(subnets(wanted.IPAM)) > 0 {
			options.IPAM.Config = askedOfPools(current.IPAM.Config, wanted.IPAM.Config)
		}
	}
	return options
}

// askedOfPools returns the pools without the gateways that Swarm has chosen by itself.
func askedOfPools(current, wanted []network.IPAMConfig) []network.IPAMConfig {
	pools := slices.Clone(current)
	for i, pool := range pools {
		if !slices.ContainsFunc(wanted, func(w network.IPAMConfig) bool {
			return w.Gateway != "" && swarmspec.Subnet(w.Subnet) == swarmspec.Subnet(pool.Subnet)
		}) {
			pools[i].Gateway = ""
		}
	}
	return pools
}

// networkSettings returns a network's options under Compose's keys.
func networkSettings(options network.CreateOptions) map[string]any {
	ipam := map[string]any{"subnets": subnets(options.IPAM)}
	if options.IPAM != nil {
		var gateways, ranges []string
		for _, pool := range options.IPAM.Config {
			if pool.Gateway != "" {
				gateways = append(gateways, swarmspec.Address(pool.Gateway))
			}
			if pool.IPRange != "" {
				ranges = append(ranges, swarmspec.Subnet(pool.IPRange))
			}
		}
		ipam["driver"], ipam["gateways"], ipam["ip_ranges"] = options.IPAM.Driver, gateways, ranges
	}
	return diff.Rules{Defaults: map[string]any{"internal": false, "attachable": false, "ipam.driver": ""}, Sets: []string{"ipam.subnets", "ipam.gateways", "ipam.ip_ranges"}}.Normalize(map[string]any{
		"driver": options.Driver, "driver_opts": options.Options, "internal": options.Internal,
		"attachable": options.Attachable, "labels": options.Labels, "ipam": ipam,
	})
}

func subnets(ipam *network.IPAM) (list []string) {
	if ipam == nil {
		return nil
	}
	for _, pool := range ipam.Config {
		if pool.Subnet != "" {
			list = append(list, swarmspec.Subnet(pool.Subnet))
		}
	}
	return list
}

func (p *planner) createNetwork(ctx context.Context, name string, wanted network.CreateOptions) (err error) {
	p.ids[swarmspec.Network][name], err = p.engine.CreateNetwork(ctx, p.task, name, wanted)
	return err
}

// outwaitRemovedNetwork looks at why Swarm refused a service. After `docker stack rm`, a node goes on
// listing a network until its containers have stopped; once that is over, a new plan creates it again.
func (p *planner) outwaitRemovedNetwork(ctx context.Context, spec swarm.ServiceSpec, refusal error) error {
	for _, joined := range spec.TaskTemplate.Networks {
		if !docker.IsNetworkNotFound(refusal, joined.Target) {
			continue
		}
		err := lingering.Until(ctx, func(ctx context.Context) (bool, error) {
			found, _, err := p.engine.InspectNetwork(ctx, joined.Target)
			return found == nil, err
		})
		if err == nil {
			return ansible.Conflict(refusal)
		}
	}
	return refusal
}
