package docker

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/versions"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// strictAPI is the API version of Docker 25, the first engine to insist on how a pool is written.
const strictAPI = "1.44"

// CheckPool refuses a pool that no engine takes.
func CheckPool(pool network.IPAMConfig) error {
	subnet, err := netip.ParsePrefix(pool.Subnet)
	if err != nil {
		return fmt.Errorf("subnet %q is not a valid CIDR, such as 10.1.0.0/24", pool.Subnet)
	}
	for _, part := range partsOf(pool) {
		address, err := swarmspec.ParseAddress(part.text)
		if err != nil || !subnet.Contains(address) {
			return fmt.Errorf("invalid %s %s: parent subnet %s doesn't contain it", part.kind, part.text, pool.Subnet)
		}
	}
	_, err = netip.ParsePrefix(pool.IPRange)
	if pool.IPRange != "" && err != nil {
		return fmt.Errorf("invalid ip-range %s: %[1]q is not a valid CIDR", pool.IPRange)
	}
	return nil
}

// poolPart is a setting that must lie in a pool's subnet, under the engine's name for it.
type poolPart struct{ kind, text string }

const rangePart = "ip-range"

func partsOf(pool network.IPAMConfig) []poolPart {
	parts := []poolPart{{rangePart, pool.IPRange}, {"gateway", pool.Gateway}}
	for _, name := range slices.Sorted(maps.Keys(pool.AuxAddress)) {
		parts = append(parts, poolPart{"auxiliary address", pool.AuxAddress[name]})
	}
	return slices.DeleteFunc(parts, func(part poolPart) bool { return part.text == "" })
}

// CheckNewPools refuses pools that pass [CheckPool] but that this engine would not create.
// It is only for a network that is about to be made: an upgraded engine keeps those that it has.
func (c *Client) CheckNewPools(ipam *network.IPAM) error {
	objection := strictObjection(ipam)
	if objection == nil || versions.LessThan(c.newest, strictAPI) { // The engine decides, whatever api_version says.
		return nil
	}
	return fmt.Errorf("invalid network config: %w", objection)
}

func strictObjection(ipam *network.IPAM) error {
	if ipam == nil {
		return nil
	}
	for _, pool := range ipam.Config {
		subnet, _ := netip.ParsePrefix(pool.Subnet)
		if subnet != subnet.Masked() {
			return fmt.Errorf("invalid subnet %s: it should be %s", pool.Subnet, subnet.Masked())
		}
		for _, part := range partsOf(pool) {
			prefix, err := netip.ParsePrefix(part.text)
			switch {
			case err != nil:
			case part.kind != rangePart:
				return fmt.Errorf("invalid %s %s: invalid address; it should be %s", part.kind, part.text, prefix.Addr())
			case prefix.Bits() < subnet.Bits():
				return fmt.Errorf("invalid ip-range %s: CIDR block is bigger than its parent subnet %s", part.text, subnet)
			case prefix != prefix.Masked():
				return fmt.Errorf("invalid ip-range %s: it should be %s", part.text, prefix.Masked())
			}
		}
	}
	return nil
}
