package dockerswarmservice

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/swarm"
	"github.com/docker/go-units"

	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

func (b *builder) container(spec *swarm.ContainerSpec) {
	command, err := parseCommand(b.Command)
	b.fail(err)
	spec.Image = b.Image
	setList(&spec.Command, command)
	setList(&spec.Args, b.Args)
	setList(&spec.Env, b.env)
	setList(&spec.Groups, b.Groups)
	setList(&spec.CapabilityAdd, b.CapAdd)
	setList(&spec.CapabilityDrop, b.CapDrop)
	b.setLabels(&spec.Labels, "container_labels", b.ContainerLabels)
	setMap(&spec.Sysctls, b.sysctls())
	set(&spec.User, b.User)
	set(&spec.Dir, b.WorkingDir)
	set(&spec.Hostname, b.Hostname)
	set(&spec.TTY, b.TTY)
	set(&spec.ReadOnly, b.ReadOnly)
	set(&spec.StopSignal, b.StopSignal)
	spec.Init = cmp.Or(b.Init, spec.Init)
	spec.StopGracePeriod = cmp.Or(b.durationWithUnit("stop_grace_period", b.StopGracePeriod), spec.StopGracePeriod)
	if b.DNS != nil || b.DNSSearch != nil || b.DNSOptions != nil {
		dns := swarmspec.Ensure(&spec.DNSConfig, swarm.DNSConfig{})
		setList(&dns.Nameservers, b.DNS)
		setList(&dns.Search, b.DNSSearch)
		setList(&dns.Options, b.DNSOptions)
	}
	if b.Hosts != nil && !maps.Equal(b.Hosts, hostsOf(spec.Hosts)) {
		spec.Hosts = nil
		for _, name := range slices.Sorted(maps.Keys(b.Hosts)) {
			spec.Hosts = append(spec.Hosts, b.Hosts[name]+" "+name)
		}
	}
	b.healthcheck(spec)
	spec.Ulimits = convert(b.Ulimits, spec.Ulimits, b.ulimit)
	spec.Mounts = convert(b.Mounts, spec.Mounts, b.mount)
	spec.Secrets = convert(b.Secrets, spec.Secrets, b.secret)
	spec.Configs = convert(b.Configs, spec.Configs, b.config)
}

// convert turns a list option into the API's items, or returns base if the option is omitted.
func convert[Option, Item any](given []Option, base []Item, one func(Option, []Item) Item) []Item {
	if given == nil {
		return base
	}
	items := []Item{}
	for _, option := range given {
		items = append(items, one(option, base))
	}
	return items
}

// sysctls spells a boolean as Ansible does, which is how existing services have it.
func (b *builder) sysctls() map[string]string {
	b.fail(docker.CheckScalars("sysctls", b.Sysctls))
	texts := docker.Strings(b.Sysctls)
	for name, value := range b.Sysctls {
		texts[name] = pyvalue.Str(value)
	}
	return texts
}

// hostsOf reads Swarm's lines of "address name...".
func hostsOf(lines []string) map[string]string {
	hosts := map[string]string{}
	for _, line := range lines {
		address, names, _ := strings.Cut(line, " ")
		for name := range strings.FieldsSeq(names) {
			hosts[name] = address
		}
	}
	return hosts
}

func (b *builder) ulimit(text string, _ []*container.Ulimit) *container.Ulimit {
	if !strings.Contains(text, "=") {
		text = strings.Replace(text, ":", "=", 1)
	}
	limit, err := units.ParseUlimit(text)
	if err != nil {
		b.fail(fmt.Errorf("ulimits: %w", err))
	}
	return limit
}

// durationWithUnit refuses a bare number that was surely meant as seconds, where community.docker takes no bare number.
func (b *builder) durationWithUnit(option string, text *string) *time.Duration {
	number, err := strconv.ParseInt(swarmspec.OrZero(text), 10, 64)
	if err == nil && number > 0 && time.Duration(number) < time.Millisecond {
		b.fail(fmt.Errorf("%s: Invalid time duration - %s; give it a unit, as in %[2]ss", option, *text))
	}
	return b.duration(option, text)
}

func (b *builder) healthcheck(spec *swarm.ContainerSpec) {
	given := b.Healthcheck
	if b.OmittedOptions != keep { // community.docker compares it whole, and even when it is omitted.
		spec.Healthcheck = nil
	}
	if !isGiven(given) {
		return
	}
	check := swarmspec.Ensure(&spec.Healthcheck, container.HealthConfig{})
	switch test := given.Test.(type) {
	case nil:
	case []any:
		check.Test = convert(test, nil, func(word any, _ []string) string { return pyvalue.Str(word) })
	default:
		if check.Test = nil; test != "" {
			check.Test = []string{"CMD-SHELL", pyvalue.Str(test)}
		}
	}
	set(&check.Interval, b.durationWithUnit("healthcheck.interval", given.Interval))
	set(&check.Timeout, b.durationWithUnit("healthcheck.timeout", given.Timeout))
	set(&check.StartPeriod, b.durationWithUnit("healthcheck.start_period", given.StartPeriod))
	set(&check.StartInterval, b.durationWithUnit("healthcheck.start_interval", given.StartInterval))
	set(&check.Retries, given.Retries)
	if len(check.Test) > 0 && check.Test[0] == "NONE" {
		*check = container.HealthConfig{Test: check.Test}
	}
}

func (b *builder) mount(given mountOption, base []mount.Mount) mount.Mount {
	kind := mount.Type(given.Type)
	item := matching(base, func(old mount.Mount) bool { return old.Target == given.Target && old.Type == kind })
	item.Type, item.Target = kind, given.Target
	if given.Source == nil && kind != mount.TypeTmpfs {
		b.fail(fmt.Errorf("Source must be specified for mounts which are not of type tmpfs, such as %s", given.Target))
	}
	set(&item.Source, given.Source)
	set(&item.ReadOnly, given.ReadOnly)

	bind := swarmspec.Ensure(&item.BindOptions, mount.BindOptions{})
	setText(&bind.Propagation, given.Propagation)
	set(&bind.NonRecursive, given.NonRecursive)

	volume := swarmspec.Ensure(&item.VolumeOptions, mount.VolumeOptions{})
	set(&volume.NoCopy, given.NoCopy)
	set(&volume.Subpath, given.Subpath)
	setMap(&volume.Labels, b.labels("mounts.labels", given.Labels))
	if driver := given.DriverConfig; driver != nil {
		b.fail(docker.CheckScalars("mounts.driver_config.options", driver.Options))
		volume.DriverConfig = &mount.Driver{Name: driver.Name, Options: docker.Strings(driver.Options)}
	}

	tmpfs := swarmspec.Ensure(&item.TmpfsOptions, mount.TmpfsOptions{})
	set(&tmpfs.SizeBytes, b.size("mounts.tmpfs_size", given.TmpfsSize))
	set((*uint32)(&tmpfs.Mode), given.TmpfsMode)
	tmpfs.Options = convert(given.TmpfsOptions, tmpfs.Options, func(flag string, _ [][]string) []string { return strings.SplitN(flag, "=", 2) })

	b.fail(onlyFor(mount.TypeBind, item, &item.BindOptions, "propagation and non_recursive"))
	b.fail(onlyFor(mount.TypeVolume, item, &item.VolumeOptions, "labels, no_copy, subpath and driver_config"))
	b.fail(onlyFor(mount.TypeTmpfs, item, &item.TmpfsOptions, "tmpfs_size, tmpfs_mode and tmpfs_options"))
	return item
}

// onlyFor drops a mount's settings of one type if they are empty, and refuses them on another type.
func onlyFor[T any](kind mount.Type, item mount.Mount, settings **T, options string) error {
	if len(diff.Rules{}.Normalize(*settings)) == 0 {
		*settings = nil
	} else if item.Type != kind {
		return fmt.Errorf("mounts: %s are for type %s, and %s has type %s", options, kind, item.Target, item.Type)
	}
	return nil
}

func (b *builder) secret(given secretOption, base []*swarm.SecretReference) *swarm.SecretReference {
	var files []*swarm.SecretReferenceFileTarget
	for _, old := range base {
		files = append(files, old.File)
	}
	return &swarm.SecretReference{SecretName: given.Name, SecretID: cmp.Or(given.ID, b.secretIDs[given.Name]), File: given.over(given.Name, files)}
}

func (b *builder) config(given configOption, base []*swarm.ConfigReference) *swarm.ConfigReference {
	var files []*swarm.SecretReferenceFileTarget
	for _, old := range base {
		files = append(files, (*swarm.SecretReferenceFileTarget)(old.File))
	}
	file := (*swarm.ConfigReferenceFileTarget)(given.over(given.Name, files))
	return &swarm.ConfigReference{ConfigName: given.Name, ConfigID: cmp.Or(given.ID, b.configIDs[given.Name]), File: file}
}

func (f fileOption) over(object string, base []*swarm.SecretReferenceFileTarget) *swarm.SecretReferenceFileTarget {
	name := cmp.Or(f.Filename, object)
	old := cmp.Or(
		matching(base, func(old *swarm.SecretReferenceFileTarget) bool { return old != nil && old.Name == name }),
		&swarm.SecretReferenceFileTarget{UID: "0", GID: "0", Mode: 0o444},
	)
	return &swarm.SecretReferenceFileTarget{Name: name, UID: cmp.Or(f.UID, old.UID), GID: cmp.Or(f.GID, old.GID), Mode: cmp.Or(os.FileMode(f.Mode), old.Mode)}
}
