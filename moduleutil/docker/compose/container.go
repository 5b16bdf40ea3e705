package compose

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/compose-spec/compose-go/v2/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// container returns all of the container's spec but its environment.
func (c *converter) container() *swarm.ContainerSpec {
	s := c.service
	fromFiles, err := c.readLabelFiles(s.LabelFiles, c.variablesOf("services", c.key))
	c.refuse("label_file", err)
	spec := &swarm.ContainerSpec{
		Image: c.image(), Labels: c.withStackLabel(fromFiles, s.Labels), Hostname: s.Hostname, Hosts: hosts(s.ExtraHosts, c.hostsAsListed[c.key]),
		Dir: s.WorkingDir, User: s.User, Groups: s.GroupAdd, Init: s.Init, TTY: s.Tty, OpenStdin: s.StdinOpen, ReadOnly: s.ReadOnly,
		StopSignal: s.StopSignal, StopGracePeriod: (*time.Duration)(s.StopGracePeriod), Isolation: container.Isolation(s.Isolation),
		Sysctls: s.Sysctls, Ulimits: ulimits(s.Ulimits), OomScoreAdj: s.OomScoreAdj,
		Healthcheck: c.healthcheck(), Mounts: c.mounts(), Privileges: c.privileges(),
	}
	spec.Command, spec.Args = c.command()
	spec.CapabilityAdd, spec.CapabilityDrop = capabilities(s.CapAdd, s.CapDrop)
	if len(s.DNS)+len(s.DNSSearch)+len(s.DNSOpts) > 0 {
		spec.DNSConfig = &swarm.DNSConfig{Nameservers: s.DNS, Search: s.DNSSearch, Options: s.DNSOpts}
	}
	c.addFiles(spec)
	return spec
}

// command returns what takes the place of the image's entrypoint, and its arguments. Swarm takes
// an empty list for one that is left out, so with an empty entrypoint the command takes its place.
func (c *converter) command() (entrypoint, arguments []string) {
	entrypoint, arguments = c.service.Entrypoint, c.service.Command
	isCleared := func(list []string) bool { return list != nil && len(list) == 0 }
	switch {
	case isCleared(entrypoint) && len(arguments) > 0:
		return arguments, nil
	case isCleared(entrypoint):
		c.ignore("an empty entrypoint without a command")
	case isCleared(arguments) && entrypoint == nil:
		c.ignore("an empty command without an entrypoint")
	}
	return entrypoint, arguments
}

func (l *loader) variablesOf(section, key string) map[string]string {
	return l.origins[entry{section, key}].variables
}

// environment lays the service's variables over those of its env files. A name with no value at all takes the deployer's.
func (c *converter) environment() (env []string, doubts []Doubt) {
	variables := c.variablesOf("services", c.key)
	values, doubted, err := c.readEnvFiles(c.service.EnvFiles, variables)
	c.refuse("env_file", err)
	for name, given := range c.service.Environment {
		delete(values, name)
		delete(doubted, name)
		if given != nil {
			env = append(env, name+"="+*given)
		} else if value, isSet := c.lookUp(name, variables); isSet {
			env = append(env, name+"="+value)
		} else {
			env = append(env, name)
		}
	}
	for name, value := range values {
		env = append(env, name+"="+value)
	}
	for _, name := range sortedKeys(doubted) {
		doubts = append(doubts, doubted[name])
	}
	slices.Sort(env)
	return env, doubts
}

var firstWord = regexp.MustCompile(`^[^:=]*`)

// hosts returns lines of /etc/hosts. Where the files have a list, they are in its order.
func hosts(given types.HostsList, listed []any) (lines []string) {
	places := map[string]int{}
	for i, entry := range slices.Backward(listed) {
		places[strings.TrimSpace(firstWord.FindString(fmt.Sprint(entry)))] = i
	}
	names := sortedKeys(given)
	slices.SortStableFunc(names, func(a, b string) int { return places[a] - places[b] })
	for _, name := range names {
		for _, address := range given[name] {
			lines = append(lines, address+" "+name)
		}
	}
	return lines
}

func ulimits(given map[string]*types.UlimitsConfig) (limits []*container.Ulimit) {
	for _, name := range sortedKeys(given) {
		limit := swarmspec.OrZero(given[name])
		limits = append(limits, &container.Ulimit{Name: name, Soft: int64(cmp.Or(limit.Single, limit.Soft)), Hard: int64(cmp.Or(limit.Single, limit.Hard))})
	}
	return limits
}

// capabilities spells them as the docker program does. ALL stands for the whole list, and adding wins over dropping.
func capabilities(add, drop []string) (added, dropped []string) {
	spell := func(names []string) []string {
		spelt := map[string]bool{}
		for _, name := range names {
			if name = strings.ToUpper(strings.TrimSpace(name)); name == "ALL" {
				return []string{name}
			}
			spelt["CAP_"+strings.TrimPrefix(name, "CAP_")] = true
		}
		delete(spelt, "CAP_RESET")
		return slices.Sorted(maps.Keys(spelt))
	}
	added = spell(add)
	return added, slices.DeleteFunc(spell(drop), func(name string) bool { return slices.Contains(added, name) })
}

func (c *converter) healthcheck() *container.HealthConfig {
	check := c.service.HealthCheck
	switch {
	case check == nil:
		return nil
	case check.Disable: // It wins, so that a later file can switch off the test of an earlier one.
		return &container.HealthConfig{Test: []string{"NONE"}}
	}
	duration := func(given *types.Duration) time.Duration { return time.Duration(swarmspec.OrZero(given)) }
	return &container.HealthConfig{
		Test: check.Test, Interval: duration(check.Interval), Timeout: duration(check.Timeout), Retries: int(swarmspec.OrZero(check.Retries)),
		StartPeriod: duration(check.StartPeriod), StartInterval: duration(check.StartInterval),
	}
}

func (c *converter) privileges() *swarm.Privileges {
	privileges := &swarm.Privileges{}
	for _, option := range c.service.SecurityOpt {
		name, value, _ := strings.Cut(strings.Replace(option, "=", ":", 1), ":")
		switch {
		case name == "no-new-privileges" && slices.Contains([]string{"", "true", "false"}, value):
			privileges.NoNewPrivileges = value != "false"
		case name == "seccomp" && value == "unconfined":
			privileges.Seccomp = &swarm.SeccompOpts{Mode: swarm.SeccompModeUnconfined}
		case name == "apparmor" && value == "unconfined":
			privileges.AppArmor = &swarm.AppArmorOpts{Mode: swarm.AppArmorModeDisabled}
		case name == "label" && setSELinux(privileges, value):
		default:
			c.ignore("security_opt " + option)
		}
	}
	given := swarmspec.OrZero(c.service.CredentialSpec)
	sources := slices.DeleteFunc([]string{given.Config, given.File, given.Registry}, func(source string) bool { return source == "" })
	if len(sources) > 1 {
		c.refuse("credential_spec", errors.New("give only one of config, file and registry"))
	}
	if len(sources) > 0 {
		privileges.CredentialSpec = &swarm.CredentialSpec{File: given.File, Registry: given.Registry}
	}
	return privileges
}

func setSELinux(privileges *swarm.Privileges, label string) (known bool) {
	context := swarmspec.OrZero(privileges.SELinuxContext)
	part, value, _ := strings.Cut(label, ":")
	if field := map[string]*string{"user": &context.User, "role": &context.Role, "type": &context.Type, "level": &context.Level}[part]; field != nil {
		*field = value
	} else if context.Disable = label == "disable"; !context.Disable {
		return false
	}
	privileges.SELinuxContext = &context
	return true
}

// addFiles gives the container its secrets and configs.
func (c *converter) addFiles(spec *swarm.ContainerSpec) {
	var secrets, configs []types.FileReferenceConfig
	for _, used := range c.service.Secrets {
		secrets = append(secrets, types.FileReferenceConfig(used))
	}
	for _, used := range c.service.Configs {
		configs = append(configs, types.FileReferenceConfig(used))
	}
	for _, used := range lastOfEach(secrets, targetUnder("/run/secrets")) {
		name := c.dataName(swarmspec.Secret, used.Source)
		spec.Secrets = append(spec.Secrets, &swarm.SecretReference{SecretID: name, SecretName: name, File: new(fileTarget(used))})
	}
	for _, used := range lastOfEach(configs, targetUnder("/")) {
		name, file := c.dataName(swarmspec.Config, used.Source), swarm.ConfigReferenceFileTarget(fileTarget(used))
		spec.Configs = append(spec.Configs, &swarm.ConfigReference{ConfigID: name, ConfigName: name, File: &file})
	}
	if key := swarmspec.OrZero(c.service.CredentialSpec).Config; key != "" {
		name := c.dataName(swarmspec.Config, key)
		spec.Privileges.CredentialSpec.Config = name
		spec.Configs = append(spec.Configs, &swarm.ConfigReference{ConfigID: name, ConfigName: name, Runtime: &swarm.ConfigReferenceRuntimeTarget{}})
	}
	slices.SortStableFunc(spec.Secrets, func(a, b *swarm.SecretReference) int { return strings.Compare(a.SecretName, b.SecretName) })
	slices.SortStableFunc(spec.Configs, func(a, b *swarm.ConfigReference) int { return strings.Compare(a.ConfigName, b.ConfigName) })
}

func (c *converter) dataName(kind swarmspec.Kind, key string) string {
	defined, isDefined := c.definition(kind, key)
	if !isDefined {
		c.refuse("", fmt.Errorf("undefined %s %q", kind, key))
	}
	return c.nameOf(key, defined.Name, defined.External)
}

func targetUnder(folder string) func(types.FileReferenceConfig) string {
	return func(used types.FileReferenceConfig) string {
		if target := cmp.Or(used.Target, used.Source); !path.IsAbs(target) {
			return path.Join(folder, target)
		}
		return used.Target
	}
}

func fileTarget(used types.FileReferenceConfig) swarm.SecretReferenceFileTarget {
	return swarm.SecretReferenceFileTarget{
		Name: cmp.Or(used.Target, used.Source), UID: cmp.Or(used.UID, "0"), GID: cmp.Or(used.GID, "0"),
		Mode: fs.FileMode(*cmp.Or(used.Mode, new(types.FileMode(0o444)))),
	}
}
