package dockernetwork

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"

	"github.com/docker/docker/api/types/network"

	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// driver returns the driver that the network is to have. The option's default is only for a new network.
func (p *planner) driver() string {
	isGiven := p.task.Given("driver") && p.Driver != ""
	if isGiven || p.old == nil || p.asked.ConfigOnly || p.old.ConfigOnly && isFalse(p.ConfigOnly) {
		return p.asked.Driver
	}
	return cmp.Or(p.old.Driver, "overlay") // Only Swarm leaves a network without one.
}

// withOmitted adds to the request for a successor what the old network has and the task leaves out.
func (p *planner) withOmitted(request network.CreateOptions) network.CreateOptions {
	old := p.inheritable(request)
	keep := func(field *bool, option *bool, had bool) {
		if option == nil {
			*field = had
		}
	}
	keep(&request.Internal, p.Internal, old.Internal)
	keep(&request.Attachable, p.Attachable, old.Attachable)
	keep(&request.Ingress, p.Ingress, old.Ingress)
	keep(&request.ConfigOnly, p.ConfigOnly, old.ConfigOnly)
	request.Scope = cmp.Or(request.Scope, old.Scope)
	request.EnableIPv4, request.EnableIPv6 = cmp.Or(request.EnableIPv4, old.EnableIPv4), cmp.Or(request.EnableIPv6, old.EnableIPv6)
	if p.ConfigFrom == nil {
		request.ConfigFrom = old.ConfigFrom
	}
	if !p.Force || !p.task.Given("labels") {
		request.Labels = docker.Merged(old.Labels, request.Labels)
	}
	if !p.Force || !p.task.Given("driver_options") {
		request.Options = docker.Merged(old.Options, request.Options)
	}
	if old.IPAM != nil && (p.IPAMDriver == "" || p.IPAMDriver == old.IPAM.Driver) {
		request.IPAM = p.ipamOver(*old.IPAM, request)
	}
	return request
}

// inheritable returns the settings of the old network that the engine would take for this successor.
func (p *planner) inheritable(request network.CreateOptions) network.CreateOptions {
	old := requestToRestore(*p.old, p.engine)
	isSameKind := request.Driver == old.Driver && (request.Scope == "" || request.Scope == p.old.Scope)
	switch {
	case request.ConfigFrom != nil && isSameKind: // The rest comes from that network.
		return network.CreateOptions{Scope: old.Scope, Attachable: old.Attachable}
	case request.ConfigFrom != nil:
		return network.CreateOptions{}
	case request.ConfigOnly && !isSameKind:
		return network.CreateOptions{Labels: old.Labels}
	case !isSameKind:
		return network.CreateOptions{Labels: old.Labels, Internal: old.Internal}
	}
	maps.DeleteFunc(old.Options, func(key, _ string) bool { // The engine's copies of two settings, which would override them.
		return key == "com.docker.network.enable_ipv4" || key == "com.docker.network.enable_ipv6"
	})
	return old
}

// ipamOver lays the task's address settings over the old ones.
func (p *planner) ipamOver(old network.IPAM, request network.CreateOptions) *network.IPAM {
	given := swarmspec.OrZero(request.IPAM)
	ipam := network.IPAM{Driver: old.Driver, Options: old.Options}
	if p.IPAMDriverOptions != nil {
		ipam.Options = given.Options
	}
	for _, pool := range given.Config {
		if i := slices.IndexFunc(old.Config, func(had network.IPAMConfig) bool { return had.Subnet == swarmspec.Subnet(pool.Subnet) }); i >= 0 {
			pool.IPRange, pool.Gateway = cmp.Or(pool.IPRange, old.Config[i].IPRange), cmp.Or(pool.Gateway, old.Config[i].Gateway)
			if pool.AuxAddress == nil {
				pool.AuxAddress = old.Config[i].AuxAddress
			}
		}
		ipam.Config = append(ipam.Config, pool)
	}
	if p.IPAMConfig == nil {
		ipam.Config = slices.DeleteFunc(slices.Clone(old.Config), func(had network.IPAMConfig) bool {
			if subnet, _ := netip.ParsePrefix(had.Subnet); subnet.Addr().Is4() {
				return isFalse(request.EnableIPv4)
			}
			return isFalse(request.EnableIPv6)
		})
	}
	return &ipam
}
