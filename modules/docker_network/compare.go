package dockernetwork

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/network"
)

// differenceOrder is the order of the options in diff.differences.
var differenceOrder = []string{
	"config_only", "config_from", "driver", "driver_options", "ipam_driver", "ipam_driver_options", "ipam_config",
	"enable_ipv4", "enable_ipv6", "internal", "scope", "attachable", "ingress", "labels",
}

// originalDifferences returns the keys that differ as community.docker lists them: an option of which
// the network has nothing goes by its bare name, and a pool that differs by every key that the task gives it.
func originalDifferences(keys []string, wanted network.CreateOptions, existing *network.Inspect) []string {
	names := []string{}
	for _, option := range differenceOrder {
		differing := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return optionOf(key) != option })
		switch {
		case len(differing) == 0:
		case option == "labels" && len(existing.Labels) == 0,
			option == "driver_options" && len(existing.Options) == 0,
			option == "ipam_config" && len(existing.IPAM.Config) == 0:
			names = append(names, option)
		case option == "ipam_config":
			names = append(names, wholePools(differing, wanted.IPAM.Config)...)
		default:
			names = append(names, differing...)
		}
	}
	return names
}

func optionOf(key string) string {
	option, _, _ := strings.Cut(key, ".")
	option, _, _ = strings.Cut(option, "[")
	return option
}

func wholePools(differing []string, pools []network.IPAMConfig) (names []string) {
	for i, pool := range pools {
		given := flattenPool(i, pool)
		if !slices.ContainsFunc(differing, func(key string) bool { return given[key] != nil }) {
			continue
		}
		for _, key := range []string{"subnet", "iprange", "gateway", "aux_addresses"} {
			name := fmt.Sprintf("ipam_config[%d].%s", i, key)
			if given[name] != nil {
				names = append(names, name)
			}
		}
	}
	return names
}

// isSwarmScoped reports whether Swarm, and not the engine, would keep the network.
func isSwarmScoped(request network.CreateOptions) bool {
	return request.Scope == "swarm" || request.Driver == "overlay"
}

// checkSwarmKeeps refuses the settings that Swarm accepts and then drops.
func (p *planner) checkSwarmKeeps(request network.CreateOptions) error {
	staysInSwarm := request.Scope == "" && p.old != nil && p.old.Scope == "swarm" && p.old.Driver == request.Driver
	if !isSwarmScoped(request) && !staysInSwarm {
		return nil
	}
	if p.isNodeLocal(request.Driver) && (len(request.Options) > 0 || request.IPAM != nil) {
		return fmt.Errorf("Swarm keeps no driver_options or ipam options for a %s network; "+
			"put them in a config_only network on each node, and name that in config_from", request.Driver)
	}
	for _, pool := range cmp.Or(request.IPAM, &network.IPAM{}).Config {
		if len(pool.AuxAddress) > 0 {
			return fmt.Errorf("Swarm keeps no aux_addresses, so those of subnet %s would not be reserved; use iprange to keep addresses free", pool.Subnet)
		}
	}
	return nil
}

// isNodeLocal reports whether each node sets such a network up by itself. A plugin's shows by its lack of an IPAM driver.
func (p *planner) isNodeLocal(driver string) bool {
	if slices.Contains([]string{"bridge", "macvlan", "ipvlan"}, driver) {
		return true
	}
	return driver != "overlay" && p.existing != nil && p.existing.Driver == driver && p.existing.IPAM.Driver == ""
}

// withoutAdded takes out the option that Swarm adds to those of an IPAM driver.
func withoutAdded(current, wanted network.CreateOptions) network.CreateOptions {
	const serial = "com.docker.network.ipam.serial"
	if current.Scope != "swarm" || wanted.IPAM != nil && wanted.IPAM.Options[serial] != "" {
		return current
	}
	ipam := *current.IPAM
	ipam.Options = maps.Clone(ipam.Options)
	delete(ipam.Options, serial)
	current.IPAM = &ipam
	return current
}
