package compose

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/compose-spec/compose-go/v2/types"
	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"
	"github.com/docker/go-connections/nat"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Service is a service of the files, with the spec that `docker stack deploy` sends before it resolves the image.
type Service struct {
	Key  string
	Spec swarm.ServiceSpec
	// DependsOn is by the names of the stack's other services.
	DependsOn map[string]swarmspec.Condition
	// Doubts are sorted by name. [Project.Settle] decides them.
	Doubts []Doubt
}

// A converter makes the spec of one service.
type converter struct {
	*loader
	key     string
	service types.ServiceConfig
	deploy  types.DeployConfig
	faults  []error
}

func (c *converter) refuse(key string, err error) {
	if err != nil {
		c.faults = append(c.faults, c.Errorf("services", c.key, key, "%w", err))
	}
}

func (c *converter) ignore(what string) {
	c.warn("%v", c.Errorf("services", c.key, "", "a stack ignores %s", what))
}

func (l *loader) convert(inactive []tree) {
	for _, key := range sortedKeys(l.typed.Services) {
		c := &converter{loader: l, key: key, service: l.typed.Services[key], deploy: swarmspec.OrZero(l.typed.Services[key].Deploy)}
		service := c.convert()
		c.refuse("", swarmspec.CheckSize(service.Spec))
		if l.Faults = append(l.Faults, c.faults...); c.faults == nil {
			l.Services = append(l.Services, service)
		}
	}
	l.convertNetworks()
	l.convertData(inactive)
}

func (c *converter) convert() Service {
	labels := c.withStackLabel(c.deploy.Labels)
	labels[swarmspec.ImageLabel] = c.service.Image
	converted := Service{Key: c.key, DependsOn: c.dependencies()}
	converted.Spec = swarm.ServiceSpec{
		Annotations: swarm.Annotations{Name: c.scoped(c.key), Labels: labels},
		TaskTemplate: swarm.TaskSpec{
			ContainerSpec: c.container(),
			Resources:     c.resources(),
			RestartPolicy: c.restartPolicy(),
			Placement:     placement(c.deploy.Placement),
			Networks:      c.attachments(),
		},
		Mode:           c.mode(),
		UpdateConfig:   updateConfig(c.deploy.UpdateConfig),
		RollbackConfig: updateConfig(c.deploy.RollbackConfig),
		EndpointSpec:   &swarm.EndpointSpec{Mode: swarm.ResolutionMode(strings.ToLower(c.deploy.EndpointMode)), Ports: c.ports()},
	}
	if logging := c.service.Logging; logging != nil {
		converted.Spec.TaskTemplate.LogDriver = &swarm.Driver{Name: logging.Driver, Options: logging.Options}
	}
	converted.Spec.TaskTemplate.ContainerSpec.Env, converted.Doubts = c.environment()
	return converted
}

// scoped returns the name that the stack gives to an entry.
func (l *loader) scoped(key string) string { return l.Stack + "_" + key }

func (l *loader) withStackLabel(sets ...map[string]string) map[string]string {
	labels := map[string]string{}
	for _, set := range sets {
		maps.Copy(labels, set)
	}
	labels[swarmspec.StackLabel] = l.Stack
	return labels
}

func (c *converter) image() string {
	parsed, err := reference.ParseAnyReference(c.service.Image)
	switch named, isNamed := parsed.(reference.Named); {
	case c.service.Image == "":
		if c.loader.faults == nil { // Or it may be the key that was at fault.
			c.refuse("image", errors.New("no image specified"))
		}
	case err != nil:
		c.refuse("image", fmt.Errorf("%q: %w", c.service.Image, err))
	case isNamed:
		return reference.FamiliarString(reference.TagNameOnly(named))
	}
	return c.service.Image
}

// dependencies leaves out a service that is not deployed. `docker stack deploy` lets any name pass in the short form.
func (c *converter) dependencies() map[string]swarmspec.Condition {
	conditions := map[string]swarmspec.Condition{}
	for _, key := range sortedKeys(c.service.DependsOn) {
		dependency := c.service.DependsOn[key]
		condition := swarmspec.Condition(cmp.Or(dependency.Condition, types.ServiceConditionStarted))
		switch _, isDeployed := c.typed.Services[key]; {
		case isDeployed:
			conditions[c.scoped(key)] = condition
		case condition != swarmspec.Started && dependency.Required:
			c.refuse("depends_on", fmt.Errorf("service %s is not in the files, or its profile is off; give required: false if it may be missing", key))
		case dependency.Required:
			c.ignore("depends_on " + key + ", which it does not deploy")
		}
	}
	return conditions
}

func (c *converter) mode() (mode swarm.ServiceMode) {
	count := cmp.Or(c.deploy.Replicas, c.service.Scale)
	if c.service.Scale != nil && *c.service.Scale != *count {
		c.refuse("", errors.New("scale and deploy.replicas differ; give only one"))
	}
	var replicas *uint64
	if count != nil && *count < 0 {
		c.refuse("deploy.replicas", errors.New("must not be negative"))
	} else if count != nil {
		replicas = new(uint64(*count))
	}
	switch c.deploy.Mode {
	case "", swarmspec.Replicated:
		return swarm.ServiceMode{Replicated: &swarm.ReplicatedService{Replicas: replicas}}
	case swarmspec.ReplicatedJob:
		return swarm.ServiceMode{ReplicatedJob: &swarm.ReplicatedJob{MaxConcurrent: replicas, TotalCompletions: replicas}}
	case swarmspec.Global:
		mode.Global = &swarm.GlobalService{}
	case swarmspec.GlobalJob:
		mode.GlobalJob = &swarm.GlobalJob{}
	default:
		c.refuse("deploy.mode", fmt.Errorf("Unknown mode: %s", c.deploy.Mode))
		return mode
	}
	if replicas != nil {
		c.refuse("deploy.replicas", errors.New("replicas can only be used with replicated or replicated-job mode"))
	}
	return mode
}

// either returns a setting that a service may give at its top or under deploy.
func either[T comparable](c *converter, key string, value T, underDeploy string, other T) T {
	var none T
	if value != none && other != none && value != other {
		c.refuse("", fmt.Errorf("%s and deploy.%s differ; give only one", key, underDeploy))
	}
	return cmp.Or(value, other)
}

func (c *converter) resources() *swarm.ResourceRequirements {
	limits, reserved := swarmspec.OrZero(c.deploy.Resources.Limits), swarmspec.OrZero(c.deploy.Resources.Reservations)
	resources := &swarm.ResourceRequirements{}
	limit := swarm.Limit{
		NanoCPUs:    nanoCPUs(either(c, "cpus", c.service.CPUS, "resources.limits.cpus", float32(limits.NanoCPUs))),
		MemoryBytes: int64(either(c, "mem_limit", c.service.MemLimit, "resources.limits.memory", limits.MemoryBytes)),
		Pids:        either(c, "pids_limit", c.service.PidsLimit, "resources.limits.pids", limits.Pids),
	}
	if c.deploy.Resources.Limits != nil || limit != (swarm.Limit{}) {
		resources.Limits = &limit
	}
	memory := either(c, "mem_reservation", c.service.MemReservation, "resources.reservations.memory", reserved.MemoryBytes)
	if c.deploy.Resources.Reservations == nil && memory == 0 {
		return resources
	}
	resources.Reservations = &swarm.Resources{NanoCPUs: nanoCPUs(float32(reserved.NanoCPUs)), MemoryBytes: int64(memory)}
	for _, generic := range reserved.GenericResources {
		if discrete := generic.DiscreteResourceSpec; discrete != nil {
			wanted := swarm.GenericResource{DiscreteResourceSpec: &swarm.DiscreteGenericResource{Kind: discrete.Kind, Value: discrete.Value}}
			resources.Reservations.GenericResources = append(resources.Reservations.GenericResources, wanted)
		}
	}
	return resources
}

// nanoCPUs goes by the decimal digits: 0.1 as a float is a little more than a tenth.
func nanoCPUs(cpus float32) int64 {
	exact, isNumber := new(big.Rat).SetString(strconv.FormatFloat(float64(cpus), 'f', -1, 32))
	if !isNumber {
		return -1
	}
	nanos, _ := exact.Mul(exact, big.NewRat(1e9, 1)).Float64()
	return int64(nanos)
}

// restartPolicy goes by restart only where deploy has no policy, as the Specification says.
func (c *converter) restartPolicy() *swarm.RestartPolicy {
	if policy := c.deploy.RestartPolicy; policy != nil {
		return &swarm.RestartPolicy{
			Condition: swarm.RestartPolicyCondition(policy.Condition), MaxAttempts: policy.MaxAttempts,
			Delay: (*time.Duration)(policy.Delay), Window: (*time.Duration)(policy.Window),
		}
	}
	name, count, _ := strings.Cut(c.service.Restart, ":")
	attempts, err := strconv.ParseUint(cmp.Or(count, "0"), 10, 64)
	switch {
	case c.service.Restart == "" && c.isAwaitedToEnd(): // Compose never restarts by default, and Swarm always does.
		return &swarm.RestartPolicy{Condition: swarm.RestartPolicyConditionNone}
	case c.service.Restart == "":
		return nil
	case name == "no", name == "false": // In a playbook, no without quotes is false.
		return &swarm.RestartPolicy{Condition: swarm.RestartPolicyConditionNone}
	case name == "always", name == "unless-stopped":
		return &swarm.RestartPolicy{Condition: swarm.RestartPolicyConditionAny}
	case name == "on-failure" && err == nil:
		return &swarm.RestartPolicy{Condition: swarm.RestartPolicyConditionOnFailure, MaxAttempts: &attempts}
	}
	c.refuse("restart", fmt.Errorf("unknown restart policy: %s", c.service.Restart))
	return nil
}

// isAwaitedToEnd reports whether the service is no job, and another waits for it to complete.
func (c *converter) isAwaitedToEnd() bool {
	if c.awaited == nil {
		c.awaited = map[string]bool{}
		for _, service := range c.typed.Services {
			for key, dependency := range service.DependsOn {
				c.awaited[key] = c.awaited[key] || dependency.Condition == types.ServiceConditionCompletedSuccessfully
			}
		}
	}
	return c.awaited[c.key] && !strings.HasSuffix(c.deploy.Mode, "-job")
}

func placement(given types.Placement) *swarm.Placement {
	converted := &swarm.Placement{Constraints: given.Constraints, MaxReplicas: given.MaxReplicas}
	for _, preference := range given.Preferences {
		converted.Preferences = append(converted.Preferences, swarm.PlacementPreference{Spread: &swarm.SpreadOver{SpreadDescriptor: preference.Spread}})
	}
	return converted
}

func updateConfig(given *types.UpdateConfig) *swarm.UpdateConfig {
	if given == nil {
		return nil
	}
	return &swarm.UpdateConfig{
		Parallelism: *cmp.Or(given.Parallelism, new(uint64(1))), Delay: time.Duration(given.Delay), Monitor: time.Duration(given.Monitor),
		FailureAction: given.FailureAction, MaxFailureRatio: given.MaxFailureRatio, Order: given.Order,
	}
}

func (c *converter) ports() (ports []swarm.PortConfig) {
	for _, port := range c.service.Ports {
		first, last, err := nat.ParsePortRange(cmp.Or(port.Published, "0"))
		if err != nil || port.Target == 0 {
			c.refuse("ports", fmt.Errorf("%s:%d is no port or range of ports with a target", port.Published, port.Target))
			continue
		}
		if port.HostIP != "" && port.HostIP != "0.0.0.0" && port.HostIP != "::" && len(c.Warnings) < maxWarnings {
			c.warn("ignoring IP-address (%s:%s:%d/%s) service will listen on '0.0.0.0'", port.HostIP, port.Published, port.Target, cmp.Or(port.Protocol, "tcp"))
		}
		for published := first; published <= last && c.spend(valueBytes); published++ {
			ports = append(ports, swarm.PortConfig{
				Protocol: swarm.PortConfigProtocol(port.Protocol), TargetPort: port.Target, PublishedPort: uint32(published),
				PublishMode: swarm.PortConfigPublishMode(port.Mode),
			})
		}
	}
	ports = lastOfEach(ports, func(port swarm.PortConfig) swarm.PortConfig {
		port.Protocol, port.PublishMode = cmp.Or(port.Protocol, swarm.PortConfigProtocolTCP), ""
		return port
	})
	slices.SortStableFunc(ports, func(a, b swarm.PortConfig) int { return cmp.Compare(a.PublishedPort, b.PublishedPort) })
	return ports
}

// lastOfEach keeps, of the items with one identity, the last in the place of the first.
func lastOfEach[T any, K comparable](items []T, identity func(T) K) (kept []T) {
	places := map[K]int{}
	for _, item := range items {
		if at, isRepeat := places[identity(item)]; isRepeat {
			kept[at] = item
			continue
		}
		places[identity(item)], kept = len(kept), append(kept, item)
	}
	return kept
}

func networksOf(service types.ServiceConfig) map[string]*types.ServiceNetworkConfig {
	if len(service.Networks) == 0 {
		return map[string]*types.ServiceNetworkConfig{"default": nil}
	}
	return service.Networks
}

func (c *converter) attachments() (attachments []swarm.NetworkAttachmentConfig) {
	joined := networksOf(c.service)
	for _, key := range sortedKeys(joined) {
		defined, isDefined := c.typed.Networks[key]
		if !isDefined && key != "default" {
			c.refuse("", fmt.Errorf("undefined network %q", key))
		}
		given := swarmspec.OrZero(joined[key])
		attachment := swarm.NetworkAttachmentConfig{Target: c.nameOf(key, defined.Name, defined.External), Aliases: given.Aliases, DriverOpts: given.DriverOpts}
		if container.NetworkMode(attachment.Target).IsUserDefined() && *cmp.Or(given.UseServiceNameAlias, new(true)) {
			attachment.Aliases = append(attachment.Aliases, c.key)
		}
		attachments = append(attachments, attachment)
	}
	slices.SortStableFunc(attachments, func(a, b swarm.NetworkAttachmentConfig) int { return strings.Compare(a.Target, b.Target) })
	return attachments
}
