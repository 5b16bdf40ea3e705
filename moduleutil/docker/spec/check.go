package spec

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"
	"github.com/docker/go-units"

	"longshore.containers/moduleutil/ansible"
)

// Dialect is the language in which a spec was asked for, and so in which a [Fault] names a setting.
type Dialect int

// The dialects.
const (
	ServiceOptions Dialect = iota
	ComposeKeys
)

// Fault is something that Swarm would refuse, or drop without a word.
type Fault struct {
	// Setting is an option or a Compose key. It is empty if Err says it all.
	Setting string
	Err     error
}

// setting is a name in each dialect.
type setting [2]string

var serviceName = regexp.MustCompile(`^[a-zA-Z0-9]([\w-]{0,61}[a-zA-Z0-9])?$`)

// The least that Swarm lets a task limit or reserve.
const (
	leastMemory   = 4 << 20
	leastNanoCPUs = 1e6
)

type checker struct {
	dialect Dialect
	faults  []Fault
}

func (c *checker) refuse(refused bool, name setting, format string, args ...any) {
	if refused {
		c.faults = append(c.faults, Fault{name[c.dialect], fmt.Errorf(format, args...)})
	}
}

// refuseWithPhrase is refuse for a fault that playbooks know by the engine's words for it.
func (c *checker) refuseWithPhrase(refused bool, name setting, phrase, message string) {
	if refused {
		c.faults = append(c.faults, Fault{name[c.dialect], ansible.WithPhrase(errors.New(message), "%s", phrase)})
	}
}

func (c *checker) oneOf(name setting, value string, choices ...string) {
	c.refuse(!slices.Contains(choices, value), name, "must be one of %s, not %q", strings.Join(choices, ", "), value)
}

// deployed names a setting that Compose has under deploy.
func deployed(option string) setting { return setting{option, "deploy." + option} }

// Check returns every fault of a spec that shows without the engine.
func Check(spec swarm.ServiceSpec, dialect Dialect) []Fault {
	c := &checker{dialect: dialect}
	full := Canonical(spec)
	task := full.TaskTemplate
	c.refuseWithPhrase(!serviceName.MatchString(spec.Name), setting{}, "name must be valid as a DNS name component",
		fmt.Sprintf("%q is not a valid name for a service: use up to 63 letters, digits, _ and -, with a letter or digit at each end", spec.Name))
	c.oneOf(deployed("endpoint_mode"), string(full.EndpointSpec.Mode), "vip", "dnsrr")
	c.oneOf(setting{"restart_config.condition", "deploy.restart_policy.condition"}, string(task.RestartPolicy.Condition), "none", "on-failure", "any")
	c.pace("update_config", full.UpdateConfig, "continue", "rollback", "pause")
	c.pace("rollback_config", full.RollbackConfig, "continue", "rollback", "pause")
	c.refuse(IsJob(spec) && spec.UpdateConfig != nil, deployed("update_config"), "a job cannot have update_config or rollback_config")
	for _, constraint := range task.Placement.Constraints {
		compares := strings.Contains(constraint, "==") || strings.Contains(constraint, "!=")
		c.refuse(!compares, deployed("placement.constraints"), "%q must compare with == or !=", constraint)
	}
	c.refuseWithPhrase(full.EndpointSpec.Mode == swarm.ResolutionModeDNSRR && len(IngressPorts(spec)) > 0, setting{"publish", "ports"},
		"port published with ingress mode can't be used with dnsrr mode", "with endpoint_mode dnsrr, a port must be published with mode: host")
	c.ports(full.EndpointSpec.Ports)
	resources := OrZero(task.Resources)
	c.amounts("limits", OrZero(resources.Limits).NanoCPUs, OrZero(resources.Limits).MemoryBytes)
	c.amounts("reservations", OrZero(resources.Reservations).NanoCPUs, OrZero(resources.Reservations).MemoryBytes)
	test := OrZero(OrZero(task.ContainerSpec).Healthcheck).Test
	// The engine would run no check, and the tasks would never start.
	c.refuse(len(test) > 0 && !slices.Contains([]string{"", "CMD", "CMD-SHELL", "NONE"}, test[0]), setting{},
		"healthcheck.test, as a list, must start with CMD, CMD-SHELL or NONE")
	return c.faults
}

// ports refuses the first port that is published twice, in whichever modes. A range may repeat thousands.
func (c *checker) ports(ports []swarm.PortConfig) {
	seen := map[string]bool{}
	for _, port := range ports {
		name := publishedName(port)
		if port.PublishedPort != 0 && seen[name] {
			c.refuse(true, setting{"publish", "ports"}, "duplicate published ports provided: %s", name)
			return
		}
		seen[name] = true
	}
}

func (c *checker) pace(option string, config *swarm.UpdateConfig, failureActions ...string) {
	c.oneOf(deployed(option+".failure_action"), config.FailureAction, failureActions...)
	c.refuse(config.Order != swarm.UpdateOrderStartFirst && config.Order != swarm.UpdateOrderStopFirst, setting{"", "deploy"},
		"%s.order must be start-first or stop-first, not %s", option, config.Order)
	c.refuse(config.MaxFailureRatio < 0 || config.MaxFailureRatio > 1, setting{"", "deploy"},
		"%s.max_failure_ratio must be between 0 and 1, not %v", option, config.MaxFailureRatio)
}

func (c *checker) amounts(option string, nanoCPUs, memory int64) {
	named := func(key string) setting { return setting{option + key, "deploy.resources." + option + key} }
	c.refuse(nanoCPUs != 0 && nanoCPUs < leastNanoCPUs, named(".cpus"), "invalid cpu value %g: Must be at least 0.001", float64(nanoCPUs)/1e9)
	c.refuse(memory != 0 && memory < leastMemory, named(".memory"), "invalid memory value %s: Must be at least 4MiB", units.BytesSize(float64(memory)))
}

// OrZero returns what a pointer points to, or the zero value for nil.
func OrZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// IngressPorts returns the ports, such as 80/tcp, that no other service can publish.
func IngressPorts(spec swarm.ServiceSpec) (ports []string) {
	for _, port := range OrZero(spec.EndpointSpec).Ports {
		if port.PublishedPort != 0 && port.PublishMode != swarm.PortConfigPublishModeHost {
			ports = append(ports, publishedName(port))
		}
	}
	return ports
}

func publishedName(port swarm.PortConfig) string {
	return fmt.Sprintf("%d/%s", port.PublishedPort, cmp.Or(port.Protocol, swarm.PortConfigProtocolTCP))
}
