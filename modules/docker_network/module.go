// Create and remove a Docker network, and connect containers to it.
//
// Docker cannot change a network, so a difference in what the task gives removes
// it, creates it anew and reconnects its containers. It keeps the settings that the task leaves out; under another
// driver or scope, only its labels and `internal`. If that fails, the old network is put back. A network that a service uses is never touched.
//
// Meanwhile the `config_only` network `<name>_note_<random>` records the old network
// and its containers (API 1.30 or later), so that the run after a kill connects them again.
package dockernetwork

import (
	"github.com/docker/docker/api/types/network"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
)

// Module is docker_network.
var Module = ansible.Module[options]{Name: "docker_network", Validate: validate, Plan: plan}

type options struct {
	// Name of the network.
	Name string `arg:"name,required" aliases:"network_name"`
	// Whether the network should exist. `absent` disconnects its containers first.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// Driver, such as `bridge`, `overlay` or `macvlan`. Omitted, a network that exists keeps its own.
	Driver string `arg:"driver" default:"bridge"`
	// Options that the driver must have. Others are tolerated.
	DriverOptions map[string]any `arg:"driver_options" default:"{}"`
	// Labels that the network must have. Others are tolerated.
	Labels map[string]any `arg:"labels" default:"{}"`
	// Where the network exists. Omitted, the driver decides.
	Scope string `arg:"scope" choices:"local,global,swarm"`
	// Whether the network has no way out.
	Internal *bool `arg:"internal"`
	// Whether plain containers may join a swarm's network.
	Attachable *bool `arg:"attachable"`
	// Whether this is the network of the swarm's routing mesh.
	Ingress *bool `arg:"ingress"`
	// Whether containers get IPv4 addresses. `false` needs API 1.48.
	EnableIPv4 *bool `arg:"enable_ipv4"`
	// Whether containers get IPv6 addresses.
	EnableIPv6 *bool `arg:"enable_ipv6"`
	// Whether the network only holds settings, for others to take with `config_from`. Its driver is `null`.
	ConfigOnly *bool `arg:"config_only"`
	// Name of the `config_only` network to take settings from.
	ConfigFrom *string `arg:"config_from"`
	// Driver that hands out addresses.
	IPAMDriver string `arg:"ipam_driver"`
	// All options of that driver.
	IPAMDriverOptions map[string]any `arg:"ipam_driver_options"`
	// Address pools that the network must have.
	IPAMConfig []pool `arg:"ipam_config"`
	// Containers to connect, by name or id. Unless it is empty, other running
	// containers are disconnected. One that does not exist fails the task.
	Connected []string `arg:"connected" aliases:"containers" default:"[]"`
	// Whether `connected` only adds.
	Appends bool `arg:"appends" aliases:"incremental" default:"false"`
	// Whether to create the network anew even if nothing differs. `labels` and `driver_options`, if given, then replace those that it had.
	Force bool `arg:"force" default:"false"`

	docker.Connection

	// asked is what the task gives, in the API's terms.
	asked network.CreateOptions
}

type pool struct {
	// The pool's addresses, in CIDR notation.
	Subnet string `arg:"subnet"`
	// The part of `subnet` that containers get addresses from.
	IPRange string `arg:"iprange"`
	// Address of the gateway.
	Gateway string `arg:"gateway"`
	// Addresses to keep free, as a dict from host name to address. A swarm's network cannot have them.
	AuxAddresses map[string]string `arg:"aux_addresses"`
}

func (o options) Resource() string { return "network " + o.Name }

type result struct {
	// The network under the API's keys. In check mode it is the network as it stands, or null.
	Network docker.Doc `json:"network" failure:"keep"`
	// What was done, one line for each step.
	Actions []string `json:"actions" failure:"keep"`
	// The options whose values the old network did not have.
	Differences []string `json:"differences" failure:"keep"`
}
