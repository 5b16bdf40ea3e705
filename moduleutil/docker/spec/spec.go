// Package spec holds the canonical form of a Swarm service's spec, and the checks on one. It makes no call.
// Import it as swarmspec.
package spec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/swarm"
)

// What Swarm does where a spec is silent.
const (
	DefaultMonitor      = 5 * time.Second
	defaultRestartDelay = 5 * time.Second
	defaultStopGrace    = 10 * time.Second
)

// The modes of a service.
const (
	Replicated    = "replicated"
	Global        = "global"
	ReplicatedJob = "replicated-job"
	GlobalJob     = "global-job"
)

// Mode returns the name of a spec's mode.
func Mode(spec swarm.ServiceSpec) string {
	switch {
	case spec.Mode.Global != nil:
		return Global
	case spec.Mode.ReplicatedJob != nil:
		return ReplicatedJob
	case spec.Mode.GlobalJob != nil:
		return GlobalJob
	}
	return Replicated
}

// IsJob reports whether a spec's tasks run to completion.
func IsJob(spec swarm.ServiceSpec) bool {
	return Mode(spec) == ReplicatedJob || Mode(spec) == GlobalJob
}

// IsGlobal reports whether a service or job runs one task on each node.
func IsGlobal(spec swarm.ServiceSpec) bool { return Mode(spec) == Global || Mode(spec) == GlobalJob }

// Image returns a spec's image; a plugin service has none.
func Image(spec swarm.ServiceSpec) string {
	if spec.TaskTemplate.ContainerSpec == nil {
		return ""
	}
	return spec.TaskTemplate.ContainerSpec.Image
}

// Clone returns a deep copy of one of the API's structs.
func Clone[T any](value T) (clone T) {
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &clone)
	}
	if err != nil {
		panic(err)
	}
	return clone
}

// Ensure returns what a field points to, after pointing it at initial if it was nil.
func Ensure[T any](field **T, initial T) *T {
	if *field == nil {
		*field = &initial
	}
	return *field
}

// Canonical returns a copy of spec in which equal meanings have one spelling:
// Swarm's defaults are filled in, and what has no order is sorted.
// It is for comparing and showing, not for sending.
func Canonical(spec swarm.ServiceSpec) swarm.ServiceSpec {
	spec = Clone(spec)
	switch Mode(spec) {
	case Replicated:
		Ensure(&Ensure(&spec.Mode.Replicated, swarm.ReplicatedService{}).Replicas, 1)
	case ReplicatedJob:
		Ensure(&spec.Mode.ReplicatedJob.TotalCompletions, *Ensure(&spec.Mode.ReplicatedJob.MaxConcurrent, 1))
	}
	spec.UpdateConfig, spec.RollbackConfig = UpdateConfig(spec), UpdateConfig(swarm.ServiceSpec{UpdateConfig: spec.RollbackConfig})
	endpoint := Ensure(&spec.EndpointSpec, swarm.EndpointSpec{})
	endpoint.Mode = cmp.Or(endpoint.Mode, swarm.ResolutionModeVIP)
	for i := range endpoint.Ports {
		port := &endpoint.Ports[i]
		port.Protocol = cmp.Or(port.Protocol, swarm.PortConfigProtocolTCP)
		port.PublishMode = cmp.Or(port.PublishMode, swarm.PortConfigPublishModeIngress)
	}
	sortSet(endpoint.Ports)
	MoveNetworks(&spec)
	canonicalTask(&spec.TaskTemplate)
	return spec
}

// MoveNetworks moves a service's networks from where engines before API 1.25 kept them.
func MoveNetworks(spec *swarm.ServiceSpec) {
	older := &spec.Networks //nolint:staticcheck // Old services still have the field.
	if len(spec.TaskTemplate.Networks) == 0 {
		spec.TaskTemplate.Networks = *older
	}
	*older = nil
}

func canonicalTask(task *swarm.TaskSpec) {
	task.Runtime = cmp.Or(task.Runtime, swarm.RuntimeContainer)
	task.RestartPolicy = RestartPolicy(swarm.ServiceSpec{TaskTemplate: *task})
	placement := Ensure(&task.Placement, swarm.Placement{})
	placement.Platforms = nil // They follow from the image.
	slices.Sort(placement.Constraints)
	if task.Resources != nil && task.Resources.Reservations != nil {
		sortSet(task.Resources.Reservations.GenericResources)
	}
	for _, network := range task.Networks {
		slices.Sort(network.Aliases)
	}
	sortSet(task.Networks)
	if task.ContainerSpec != nil {
		canonicalContainer(task.ContainerSpec)
	}
}

func canonicalImage(image string) string {
	if named, err := reference.ParseNormalizedNamed(image); err == nil {
		return reference.FamiliarString(reference.TagNameOnly(named))
	}
	return image
}

func canonicalContainer(spec *swarm.ContainerSpec) {
	spec.Image = canonicalImage(spec.Image)
	spec.Isolation = cmp.Or(spec.Isolation, container.IsolationDefault)
	Ensure(&spec.Init, false)
	Ensure(&spec.StopGracePeriod, defaultStopGrace)
	if spec.Privileges != nil && *spec.Privileges == (swarm.Privileges{}) {
		spec.Privileges = nil
	}
	// Of two values for one variable the last counts, so those keep their order.
	slices.SortStableFunc(spec.Env, func(a, b string) int {
		return strings.Compare(strings.SplitN(a, "=", 2)[0], strings.SplitN(b, "=", 2)[0])
	})
	spec.CapabilityAdd, spec.CapabilityDrop = capabilities(spec.CapabilityAdd), capabilities(spec.CapabilityDrop)
	slices.Sort(spec.Groups)
	for i, line := range spec.Hosts {
		address, _, _ := strings.Cut(line, " ")
		spec.Hosts[i] = Address(address) + line[len(address):]
	}
	slices.Sort(spec.Hosts)
	if spec.DNSConfig != nil {
		for i, server := range spec.DNSConfig.Nameservers {
			spec.DNSConfig.Nameservers[i] = Address(server)
		}
		slices.Sort(spec.DNSConfig.Options)
	}
	for i := range spec.Mounts {
		item := &spec.Mounts[i]
		item.Type, item.Consistency = cmp.Or(item.Type, mount.TypeBind), "" // Swarm does not store a consistency.
		if item.BindOptions != nil && item.BindOptions.Propagation == mount.PropagationRPrivate {
			item.BindOptions.Propagation = ""
		}
	}
	slices.SortStableFunc(spec.Mounts, func(a, b mount.Mount) int { return strings.Compare(a.Target, b.Target) })
	sortSet(spec.Secrets)
	sortSet(spec.Configs)
	sortSet(spec.Ulimits)
}

func capabilities(names []string) []string {
	for i, name := range names {
		names[i] = strings.TrimPrefix(strings.ToUpper(name), "CAP_")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func sortSet[T any](items []T) {
	if len(items) < 2 {
		return
	}
	type keyed struct {
		text []byte
		item T
	}
	sorted := make([]keyed, len(items))
	for i, item := range items {
		sorted[i].item = item
		sorted[i].text, _ = json.Marshal(item)
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return bytes.Compare(a.text, b.text) })
	for i := range sorted {
		items[i] = sorted[i].item
	}
}

// WithDigest pins an image that is not pinned yet, and keeps its spelling.
func WithDigest(image, digest string) string {
	if strings.Contains(image, "@") {
		return image
	}
	if !strings.Contains(image[strings.LastIndex(image, "/")+1:], ":") {
		image += ":latest"
	}
	return image + "@" + digest
}

// RestartPolicy returns a spec's policy, with Swarm's defaults filled in.
func RestartPolicy(spec swarm.ServiceSpec) *swarm.RestartPolicy {
	policy := OrZero(spec.TaskTemplate.RestartPolicy)
	policy.Condition = cmp.Or(policy.Condition, swarm.RestartPolicyConditionAny)
	Ensure(&policy.Delay, defaultRestartDelay)
	Ensure(&policy.MaxAttempts, 0)
	Ensure(&policy.Window, 0)
	return &policy
}

// UpdateConfig returns how a spec is updated, with Swarm's defaults filled in.
func UpdateConfig(spec swarm.ServiceSpec) *swarm.UpdateConfig {
	config := *cmp.Or(spec.UpdateConfig, &swarm.UpdateConfig{Parallelism: 1})
	config.FailureAction = cmp.Or(config.FailureAction, swarm.UpdateFailureActionPause)
	config.Monitor = cmp.Or(config.Monitor, DefaultMonitor)
	config.Order = cmp.Or(config.Order, swarm.UpdateOrderStopFirst)
	return &config
}
