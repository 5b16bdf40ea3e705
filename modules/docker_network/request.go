package dockernetwork

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/docker/docker/api/types/network"

	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

func isTrue(flag *bool) bool { return flag != nil && *flag }

func isFalse(flag *bool) bool { return flag != nil && !*flag }

func (o options) checkVersions(engine *docker.Client) error {
	return errors.Join(
		engine.Require("1.26", "attachable", o.Attachable != nil),
		engine.Require("1.29", "ingress", isTrue(o.Ingress)),
		engine.Require("1.30", "scope", o.Scope != ""),
		engine.Require("1.30", "config_from", o.ConfigFrom != nil),
		engine.Require("1.30", "config_only", o.ConfigOnly != nil),
		engine.Require("1.48", "enable_ipv4", isFalse(o.EnableIPv4)), // 1.47 takes the setting and ignores it.
		engine.Require("1.47", "enable_ipv4", isTrue(o.EnableIPv4)),
	)
}

// request is the one mapping from options to the API.
func (o options) request() (request network.CreateOptions, err error) {
	request = network.CreateOptions{
		Driver: o.Driver, Scope: o.Scope, Options: docker.Strings(o.DriverOptions), EnableIPv4: o.EnableIPv4, EnableIPv6: o.EnableIPv6,
		Internal: isTrue(o.Internal), Attachable: isTrue(o.Attachable), Ingress: isTrue(o.Ingress), ConfigOnly: isTrue(o.ConfigOnly),
	}
	if request.ConfigOnly {
		request.Driver = "null"
	}
	if o.ConfigFrom != nil && *o.ConfigFrom != "" {
		request.ConfigFrom = &network.ConfigReference{Network: *o.ConfigFrom}
	}
	request.Labels, err = docker.Labels("labels", o.Labels)
	if o.IPAMDriver == "" && len(o.IPAMDriverOptions) == 0 && len(o.IPAMConfig) == 0 {
		return request, err
	}
	faults := []error{err, docker.CheckScalars("ipam_driver_options", o.IPAMDriverOptions)}
	request.IPAM = &network.IPAM{Driver: o.IPAMDriver, Options: docker.Strings(o.IPAMDriverOptions)}
	for _, item := range o.IPAMConfig {
		config := network.IPAMConfig{Subnet: item.Subnet, IPRange: item.IPRange, Gateway: item.Gateway, AuxAddress: item.AuxAddresses}
		if err := docker.CheckPool(config); err != nil {
			faults = append(faults, fmt.Errorf("ipam_config: %w", err))
		}
		request.IPAM.Config = append(request.IPAM.Config, config)
	}
	return request, errors.Join(faults...)
}

// requestFor returns the request that would make a network as it is.
func requestFor(existing network.Inspect, engine *docker.Client) network.CreateOptions {
	request := network.CreateOptions{
		Driver: existing.Driver, Scope: existing.Scope, Options: existing.Options, Labels: existing.Labels, IPAM: &existing.IPAM,
		Internal: existing.Internal, Attachable: existing.Attachable, Ingress: existing.Ingress, ConfigOnly: existing.ConfigOnly,
		EnableIPv6: &existing.EnableIPv6,
	}
	if engine.Speaks("1.47") {
		request.EnableIPv4 = &existing.EnableIPv4
	}
	if existing.ConfigFrom.Network != "" {
		request.ConfigFrom = &existing.ConfigFrom
	}
	return request
}

// requestToRestore is requestFor without what the engine reports but refuses to be given.
func requestToRestore(existing network.Inspect, engine *docker.Client) network.CreateOptions {
	request, pools := requestFor(existing, engine), existing.IPAM.Config
	switch {
	case request.ConfigFrom != nil:
		return network.CreateOptions{Driver: request.Driver, Scope: request.Scope, Attachable: request.Attachable, ConfigFrom: request.ConfigFrom}
	case request.ConfigOnly:
		request.Scope = ""
	}
	request.IPAM.Config = nil
	for _, pool := range pools { // An upgraded engine may refuse the spelling that it once took.
		request.IPAM.Config = append(request.IPAM.Config, canonicalPool(pool))
	}
	request.Options = maps.Clone(request.Options)
	delete(request.Options, "com.docker.network.driver.overlay.vxlanid_list") // Swarm may have handed the id on.
	return request
}

// flatten returns settings under the options' names, with one key for each label and driver option.
func flatten(request network.CreateOptions) map[string]any {
	ipam := cmp.Or(request.IPAM, &network.IPAM{})
	flat := map[string]any{
		"driver": request.Driver, "scope": request.Scope, "internal": request.Internal, "attachable": request.Attachable,
		"ingress": request.Ingress, "enable_ipv4": isTrue(request.EnableIPv4), "enable_ipv6": isTrue(request.EnableIPv6),
		"config_only": request.ConfigOnly, "config_from": cmp.Or(request.ConfigFrom, &network.ConfigReference{}).Network,
		"ipam_driver": ipam.Driver, "ipam_driver_options": diff.Rules{}.Normalize(ipam.Options),
	}
	for key, value := range request.Labels {
		flat["labels."+key] = value
	}
	for key, value := range request.Options {
		flat["driver_options."+key] = value
	}
	return flat
}

// compare returns the settings that the task gives, as they are and as they should be.
// existing is nil for a network that is yet to be made.
func (o options) compare(wanted network.CreateOptions, existing *network.CreateOptions) (before, after map[string]any) {
	before, after = map[string]any{}, flatten(wanted)
	for key, given := range map[string]bool{
		"driver": wanted.Driver != "", "scope": o.Scope != "", "internal": o.Internal != nil, "attachable": o.Attachable != nil,
		"ingress": o.Ingress != nil, "enable_ipv4": o.EnableIPv4 != nil, "enable_ipv6": o.EnableIPv6 != nil, "config_only": o.ConfigOnly != nil,
		"config_from": o.ConfigFrom != nil, "ipam_driver": wanted.IPAM != nil && o.IPAMDriver != "",
		"ipam_driver_options": o.IPAMDriverOptions != nil && (wanted.IPAM != nil || len(o.IPAMDriverOptions) == 0),
	} {
		if !given {
			delete(after, key)
		}
	}
	var pools []network.IPAMConfig
	if existing != nil {
		before, pools = flatten(*existing), existing.IPAM.Config
	}
	for i, config := range cmp.Or(wanted.IPAM, &network.IPAM{}).Config {
		// The pool with the same subnet, or else the one in the same place.
		match := slices.IndexFunc(pools, func(old network.IPAMConfig) bool {
			return swarmspec.Subnet(old.Subnet) == swarmspec.Subnet(config.Subnet)
		})
		if match < 0 && i < len(pools) {
			match = i
		}
		maps.Copy(after, flattenPool(i, config))
		if match >= 0 {
			maps.Copy(before, flattenPool(i, pools[match]))
		}
	}
	maps.DeleteFunc(before, func(key string, _ any) bool { return after[key] == nil })
	return before, after
}
