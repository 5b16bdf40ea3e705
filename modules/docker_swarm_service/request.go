package dockerswarmservice

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// builder is the one mapping from options to a spec. It lays what the task
// gives over a base: a blank spec, or the service's own.
type builder struct {
	options
	references
	// currentReplicas stands in for replicas: -1.
	currentReplicas *uint64
	// faults are all that is wrong with the options.
	faults []error
}

func (b *builder) over(base swarm.ServiceSpec) swarm.ServiceSpec {
	spec := swarmspec.Clone(base)
	swarmspec.MoveNetworks(&spec)
	spec.Name = cmp.Or(spec.Name, b.Name)
	b.setLabels(&spec.Labels, "labels", b.Labels)
	b.mode(&spec)
	b.pace("update_config", &spec.UpdateConfig, b.UpdateConfig.pace, b.UpdateConfig.FailureAction, base.Name != "")
	b.pace("rollback_config", &spec.RollbackConfig, b.RollbackConfig.pace, b.RollbackConfig.FailureAction, base.Name != "")
	b.endpoint(&spec)
	task := &spec.TaskTemplate
	b.container(swarmspec.Ensure(&task.ContainerSpec, swarm.ContainerSpec{}))
	b.restart(task, base.Name != "")
	b.placement(task)
	b.resources(task)
	b.logging(task)
	b.attach(task)
	if task.Placement != nil && b.Image != swarmspec.Image(base) {
		task.Placement.Platforms = nil
	}
	return spec
}

func (b *builder) fail(err error) { b.refuse(badParameters(err)) }

func (b *builder) refuse(err error) {
	if err != nil {
		b.faults = append(b.faults, fmt.Errorf("planning service %s: %w", b.Name, err))
	}
}

func (b *builder) refuseAll(faults []swarmspec.Fault) {
	for _, fault := range faults {
		if fault.Setting != "" {
			fault.Err = fmt.Errorf("%s: %w", fault.Setting, fault.Err)
		}
		b.refuse(fault.Err)
	}
}

func set[T any](field, option *T) {
	if option != nil {
		*field = *option
	}
}

func setText[T ~string](field *T, option *string) {
	if option != nil {
		*field = T(*option)
	}
}

func setList[T any](field *[]T, option []T) {
	if option != nil {
		*field = option
	}
}

func setMap(field *map[string]string, option map[string]string) {
	if option != nil {
		*field = option
	}
}

// matching returns the item of a base's list that an option's item stands for, or else a blank one.
func matching[T any](items []T, matches func(T) bool) (item T) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return item
}

func (b *builder) labels(option string, values map[string]any) map[string]string {
	labels, err := docker.Labels(option, values)
	b.fail(err)
	return labels
}

// setLabels replaces labels. Under keep, the label that ties a service to its stack stays.
func (b *builder) setLabels(field *map[string]string, option string, values map[string]any) {
	labels := b.labels(option, values)
	if stack := (*field)[swarmspec.StackLabel]; labels != nil && stack != "" && b.OmittedOptions == keep {
		labels = docker.Merged(map[string]string{swarmspec.StackLabel: stack}, labels)
	}
	setMap(field, labels)
}

func (b *builder) duration(option string, text *string) *time.Duration {
	if text == nil {
		return nil
	}
	duration, err := docker.Duration(option, *text)
	b.fail(err)
	return &duration
}

func (b *builder) size(option string, text *string) *int64 {
	if text == nil {
		return nil
	}
	size, err := parseSize(option, *text)
	b.fail(err)
	return &size
}

func (b *builder) mode(spec *swarm.ServiceSpec) {
	replicas := cmp.Or(b.currentReplicas, new(uint64(1)))
	if b.Replicas >= 0 {
		replicas = new(uint64(b.Replicas))
	} else if b.Replicas != -1 {
		b.fail(fmt.Errorf("replicas must be -1 or more, not %d", b.Replicas))
	}
	if b.MaxConcurrent != nil && b.Mode != swarmspec.ReplicatedJob {
		b.fail(errors.New("max_concurrent needs mode: replicated-job"))
	}
	switch b.Mode {
	case swarmspec.Replicated:
		spec.Mode = swarm.ServiceMode{Replicated: &swarm.ReplicatedService{Replicas: replicas}}
	case swarmspec.Global:
		spec.Mode = swarm.ServiceMode{Global: &swarm.GlobalService{}}
	case swarmspec.GlobalJob:
		spec.Mode = swarm.ServiceMode{GlobalJob: &swarm.GlobalJob{}}
	case swarmspec.ReplicatedJob:
		job := cmp.Or(spec.Mode.ReplicatedJob, &swarm.ReplicatedJob{MaxConcurrent: new(uint64(1))})
		job.TotalCompletions, job.MaxConcurrent = replicas, cmp.Or(b.MaxConcurrent, job.MaxConcurrent)
		spec.Mode = swarm.ServiceMode{ReplicatedJob: job}
	}
	if swarmspec.IsJob(*spec) {
		spec.UpdateConfig, spec.RollbackConfig = nil, nil
		if isGiven(b.RollbackConfig) { // Swarm would take it, and never use it.
			b.fail(errors.New("a job cannot have update_config or rollback_config"))
		}
	}
}

// pace fills omitted keys as community.docker does, unless they are to stay as an existing service has them.
func (b *builder) pace(option string, field **swarm.UpdateConfig, given pace, failureAction *string, exists bool) {
	if !isGiven(given) && failureAction == nil {
		return
	}
	blank := swarm.UpdateConfig{FailureAction: swarm.UpdateFailureActionContinue}
	if exists {
		blank = swarm.UpdateConfig{Parallelism: 1}
	}
	config := swarmspec.Ensure(field, blank)
	set(&config.Parallelism, given.Parallelism)
	set(&config.Delay, b.duration(option+".delay", given.Delay))
	set(&config.Monitor, b.duration(option+".monitor", given.Monitor))
	set(&config.FailureAction, failureAction)
	set(&config.Order, given.Order)
	if given.MaxFailureRatio != nil {
		config.MaxFailureRatio = float32(*given.MaxFailureRatio)
	}
	if math.IsNaN(float64(config.MaxFailureRatio)) || math.IsInf(float64(config.MaxFailureRatio), 0) { // A spec cannot hold it.
		b.fail(fmt.Errorf("%s.max_failure_ratio must be a number, not %v", option, *given.MaxFailureRatio))
		config.MaxFailureRatio = 0
	}
}

func (b *builder) restart(task *swarm.TaskSpec, exists bool) {
	given := b.RestartConfig
	if !isGiven(given) {
		return
	}
	blank := swarm.RestartPolicy{Condition: swarm.RestartPolicyConditionNone, Delay: new(time.Duration(0)), Window: new(time.Duration(0))}
	if exists {
		blank = swarm.RestartPolicy{}
	}
	policy := swarmspec.Ensure(&task.RestartPolicy, blank)
	setText(&policy.Condition, given.Condition)
	policy.MaxAttempts = cmp.Or(given.MaxAttempts, policy.MaxAttempts)
	policy.Delay = cmp.Or(b.duration("restart_config.delay", given.Delay), policy.Delay)
	policy.Window = cmp.Or(b.duration("restart_config.window", given.Window), policy.Window)
}

func (b *builder) endpoint(spec *swarm.ServiceSpec) {
	if b.EndpointMode == nil && b.Publish == nil {
		return
	}
	endpoint := swarmspec.Ensure(&spec.EndpointSpec, swarm.EndpointSpec{})
	setText(&endpoint.Mode, b.EndpointMode)
	if b.Publish == nil {
		return
	}
	ports := []swarm.PortConfig{}
	for _, item := range b.Publish {
		for _, wanted := range b.expand(item) {
			old := matching(endpoint.Ports, func(old swarm.PortConfig) bool {
				return old.TargetPort == wanted.TargetPort && old.PublishedPort == wanted.PublishedPort && old.Protocol == wanted.Protocol
			})
			wanted.Name, wanted.PublishMode = old.Name, cmp.Or(wanted.PublishMode, old.PublishMode)
			ports = append(ports, wanted)
		}
	}
	endpoint.Ports = ports
}

func (b *builder) expand(item port) (ports []swarm.PortConfig) {
	first, last, err := parsePorts("publish.target_port", item.Target)
	b.fail(err)
	var published, lastPublished uint32
	if item.Published != nil {
		published, lastPublished, err = parsePorts("publish.published_port", item.Published)
		b.fail(err)
	}
	if lastPublished != 0 && lastPublished-published != last-first {
		b.fail(fmt.Errorf("publish: published_port %v and target_port %v are not equally long", item.Published, item.Target))
	}
	for offset := range last - first + 1 {
		port := swarm.PortConfig{
			TargetPort: first + offset, Protocol: swarm.PortConfigProtocol(item.Protocol), PublishMode: swarm.PortConfigPublishMode(item.Mode),
		}
		if lastPublished != 0 {
			port.PublishedPort = published + offset
		}
		ports = append(ports, port)
	}
	return ports
}

func (b *builder) placement(task *swarm.TaskSpec) {
	given := b.Placement
	if !isGiven(given) {
		return
	}
	placement := swarmspec.Ensure(&task.Placement, swarm.Placement{})
	setList(&placement.Constraints, given.Constraints)
	set(&placement.MaxReplicas, given.MaxPerNode)
	if given.Preferences != nil {
		placement.Preferences = []swarm.PlacementPreference{}
	}
	for _, preference := range given.Preferences {
		label := cmp.Or(preference["spread"], preference["Spread"])
		if len(preference) != 1 || label == "" {
			b.fail(errors.New("each item of placement.preferences must be {spread: LABEL}"))
		}
		placement.Preferences = append(placement.Preferences, swarm.PlacementPreference{Spread: &swarm.SpreadOver{SpreadDescriptor: label}})
	}
}

func (b *builder) resources(task *swarm.TaskSpec) {
	if isGiven(b.Limits) {
		limit := swarmspec.Ensure(&swarmspec.Ensure(&task.Resources, swarm.ResourceRequirements{}).Limits, swarm.Limit{})
		b.amounts("limits", b.Limits.amounts, &limit.NanoCPUs, &limit.MemoryBytes)
		set(&limit.Pids, b.Limits.Pids)
	}
	if !isGiven(b.Reservations) {
		return
	}
	reserved := swarmspec.Ensure(&swarmspec.Ensure(&task.Resources, swarm.ResourceRequirements{}).Reservations, swarm.Resources{})
	b.amounts("reservations", b.Reservations.amounts, &reserved.NanoCPUs, &reserved.MemoryBytes)
	if b.Reservations.Generic != nil {
		reserved.GenericResources = nil
	}
	for _, kind := range slices.Sorted(maps.Keys(b.Reservations.Generic)) {
		count, err := strconv.ParseInt(b.Reservations.Generic[kind], 10, 64)
		if err != nil || count < 1 {
			b.fail(fmt.Errorf("reservations.generic_resources: %s must be a count of 1 or more", kind))
		}
		resource := swarm.GenericResource{DiscreteResourceSpec: &swarm.DiscreteGenericResource{Kind: kind, Value: count}}
		reserved.GenericResources = append(reserved.GenericResources, resource)
	}
}

func (b *builder) amounts(option string, given amounts, nanoCPUs, memory *int64) {
	set(memory, b.size(option+".memory", given.Memory))
	if given.CPUs == nil {
		return
	}
	if cpus := *given.CPUs; math.IsNaN(cpus) || cpus < 0 || cpus > 1e6 {
		b.fail(fmt.Errorf("%s.cpus must be a number of CPUs, not %v", option, cpus))
		return
	}
	// Tools round differently, and a billionth of a CPU is not worth a restart.
	if wanted := int64(*given.CPUs*1e9 + 0.5); max(wanted-*nanoCPUs, *nanoCPUs-wanted) > 1 {
		*nanoCPUs = wanted
	}
}

func (b *builder) logging(task *swarm.TaskSpec) {
	if !isGiven(b.Logging) {
		return
	}
	driver := swarmspec.Ensure(&task.LogDriver, swarm.Driver{})
	if name := b.Logging.Driver; name != nil && *name != driver.Name {
		*driver = swarm.Driver{Name: *name} // One driver's options mean nothing to another.
	}
	b.fail(docker.CheckScalars("logging.options", b.Logging.Options))
	setMap(&driver.Options, docker.Strings(b.Logging.Options))
	if driver.Name == "" && len(driver.Options) == 0 {
		task.LogDriver = nil
	}
}

func (b *builder) attach(task *swarm.TaskSpec) {
	if b.Networks == nil {
		return
	}
	networks := []swarm.NetworkAttachmentConfig{}
	for _, item := range b.attachments {
		id := b.networkIDs[item.Name]
		network := matching(task.Networks, func(old swarm.NetworkAttachmentConfig) bool { return old.Target == id })
		network.Target = id
		setList(&network.Aliases, item.Aliases)
		setMap(&network.DriverOpts, docker.Strings(item.Options))
		networks = append(networks, network)
	}
	task.Networks = networks
}
