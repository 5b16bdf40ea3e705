package dockernetwork

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/docker/docker/api/types/network"

	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// canonicalPool spells a pool's addresses in the one way that every engine takes.
func canonicalPool(pool network.IPAMConfig) network.IPAMConfig {
	spelt := network.IPAMConfig{Subnet: swarmspec.Subnet(pool.Subnet), IPRange: swarmspec.Subnet(pool.IPRange), Gateway: swarmspec.Address(pool.Gateway)}
	spelt.AuxAddress = map[string]string{}
	for name, address := range pool.AuxAddress {
		spelt.AuxAddress[name] = swarmspec.Address(address)
	}
	return spelt
}

func flattenPool(index int, pool network.IPAMConfig) map[string]any {
	pool = canonicalPool(pool)
	flat, prefix := map[string]any{}, fmt.Sprintf("ipam_config[%d].", index)
	for key, address := range map[string]string{"subnet": pool.Subnet, "iprange": pool.IPRange, "gateway": pool.Gateway} {
		if address != "" {
			flat[prefix+key] = address
		}
	}
	if len(pool.AuxAddress) > 0 {
		flat[prefix+"aux_addresses"] = pool.AuxAddress
	}
	return flat
}

// checkCreatable refuses what the engine would, while the old network still stands.
func (p *planner) checkCreatable(request network.CreateOptions) {
	if isFalse(request.EnableIPv4) && isSwarmScoped(request) {
		p.Refuse(errors.New("enable_ipv4: IPv4 cannot be disabled in a Swarm scoped network"))
	}
	if err := p.engine.CheckNewPools(request.IPAM); err != nil {
		p.Refuse(fmt.Errorf("ipam_config: %w", err))
	}
	if p.existing != nil || p.task.CheckMode() {
		p.Refuse(p.checkOverlap(request))
	}
}

// checkOverlap looks for a network of the same kind that holds some of the addresses.
func (p *planner) checkOverlap(request network.CreateOptions) error {
	wanted := exclusiveSubnets(request)
	for _, other := range p.networks {
		if other.Name == p.Name || other.Driver != request.Driver || docker.Predicted(p.task, swarmspec.Network, other.Name) == docker.Gone {
			continue
		}
		for _, held := range exclusiveSubnets(requestFor(other, p.engine)) {
			if slices.ContainsFunc(wanted, held.Overlaps) {
				return p.task.Unmet(fmt.Errorf("ipam_config: Pool overlaps with other one on this address space: network %s has %s", other.Name, held))
			}
		}
	}
	return nil
}

// exclusiveSubnets returns the subnets that a network is sure not to share with another of its driver.
func exclusiveSubnets(request network.CreateOptions) (subnets []netip.Prefix) {
	isLocalBridge := request.Driver == "bridge" && !isSwarmScoped(request)
	if !isLocalBridge && request.Driver != "overlay" || isFalse(request.EnableIPv4) || request.IPAM == nil || cmp.Or(request.IPAM.Driver, "default") != "default" {
		return nil
	}
	for _, pool := range request.IPAM.Config {
		subnet, _ := netip.ParsePrefix(pool.Subnet)
		if pool.IPRange == "" && (subnet.Addr().Is4() || isTrue(request.EnableIPv6)) {
			subnets = append(subnets, subnet)
		}
	}
	return subnets
}

// fits reports whether an address, if there is one, lies in one of the pools.
func fits(text string, pools *network.IPAM) bool {
	address, _ := netip.ParseAddr(text)
	return text == "" || pools != nil && slices.ContainsFunc(pools.Config, func(config network.IPAMConfig) bool {
		subnet, _ := netip.ParsePrefix(config.Subnet)
		return subnet.Contains(address)
	})
}
