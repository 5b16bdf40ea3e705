package dockerswarmservice

import (
	"maps"
	"slices"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/diff"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// facts are a service's settings under the flat names of the result.
type facts = map[string]any

// settings returns what --diff and changes compare: the facts with Swarm's
// defaults filled in, and what no option sets but an update may reset.
func settings(spec swarm.ServiceSpec) facts {
	spec = swarmspec.Canonical(spec)
	all, inner := factsOf(spec), swarmspec.OrZero(spec.TaskTemplate.ContainerSpec)
	maps.Copy(all, facts{"privileges": inner.Privileges, "open_stdin": orNull(inner.OpenStdin), "oom_score_adj": orNull(inner.OomScoreAdj)})
	if !inner.Isolation.IsDefault() {
		all["isolation"] = inner.Isolation
	}
	return diff.Rules{}.Normalize(all)
}

// sides returns what --diff and changes compare. [swarmspec.Same] alone says whether specs differ:
// where the flat names cannot show how, the API's keys do.
func sides(current, wanted swarm.ServiceSpec) (before, after facts) {
	before, after = settings(current), settings(wanted)
	if diff.Equal(before, after) && !swarmspec.Same(current, wanted) {
		return swarmspec.Normalize(current), swarmspec.Normalize(wanted)
	}
	return before, after
}

func orNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func each[T any](items []T, describe func(T) any) []any {
	return convert(items, nil, func(item T, _ []any) any { return describe(item) })
}

func replicasOf(spec swarm.ServiceSpec) *uint64 {
	if spec.Mode.ReplicatedJob != nil {
		return spec.Mode.ReplicatedJob.TotalCompletions
	}
	return swarmspec.OrZero(spec.Mode.Replicated).Replicas
}

func factsOf(spec swarm.ServiceSpec) facts {
	task, endpoint := spec.TaskTemplate, swarmspec.OrZero(spec.EndpointSpec)
	restart, placement, log := swarmspec.OrZero(task.RestartPolicy), swarmspec.OrZero(task.Placement), swarmspec.OrZero(task.LogDriver)
	limit, reserved := swarmspec.OrZero(swarmspec.OrZero(task.Resources).Limits), swarmspec.OrZero(swarmspec.OrZero(task.Resources).Reservations)
	all := facts{
		"mode": swarmspec.Mode(spec), "replicas": replicasOf(spec), "max_concurrent": swarmspec.OrZero(spec.Mode.ReplicatedJob).MaxConcurrent,
		"labels": spec.Labels, "force_update": orNull(task.ForceUpdate),
		"endpoint_mode": orNull(endpoint.Mode), "publish": each(endpoint.Ports, portFacts), "networks": each(task.Networks, networkFacts),
		"log_driver": orNull(log.Name), "log_driver_options": log.Options,
		"constraints": placement.Constraints, "replicas_max_per_node": orNull(placement.MaxReplicas),
		"placement_preferences": each(placement.Preferences, func(item swarm.PlacementPreference) any {
			return facts{"spread": swarmspec.OrZero(item.Spread).SpreadDescriptor}
		}),
		"limit_cpu": orNull(cpus(limit.NanoCPUs)), "limit_memory": orNull(limit.MemoryBytes), "limit_pids": orNull(limit.Pids),
		"reserve_cpu": orNull(cpus(reserved.NanoCPUs)), "reserve_memory": orNull(reserved.MemoryBytes),
		"generic_resources": genericFacts(reserved.GenericResources),
		"restart_policy":    orNull(restart.Condition), "restart_policy_delay": restart.Delay,
		"restart_policy_attempts": restart.MaxAttempts, "restart_policy_window": restart.Window,
		"rollback_config": nil,
	}
	for key, value := range paceFacts(spec.UpdateConfig) {
		all["update_"+key] = value
	}
	if spec.RollbackConfig != nil {
		all["rollback_config"] = paceFacts(spec.RollbackConfig)
	}
	maps.Copy(all, containerFacts(swarmspec.OrZero(task.ContainerSpec)))
	return all
}

func cpus(nano int64) float64 { return float64(nano) / 1e9 }

func containerFacts(spec swarm.ContainerSpec) facts {
	dns := swarmspec.OrZero(spec.DNSConfig)
	all := facts{
		"image": spec.Image, "command": spec.Command, "args": spec.Args, "env": spec.Env, "container_labels": spec.Labels,
		"user": orNull(spec.User), "groups": spec.Groups, "working_dir": orNull(spec.Dir), "hostname": orNull(spec.Hostname), "hosts": nil,
		"dns": dns.Nameservers, "dns_search": dns.Search, "dns_options": dns.Options,
		"tty": orNull(spec.TTY), "init": spec.Init, "read_only": orNull(spec.ReadOnly),
		"stop_signal": orNull(spec.StopSignal), "stop_grace_period": spec.StopGracePeriod,
		"cap_add": spec.CapabilityAdd, "cap_drop": spec.CapabilityDrop, "sysctls": spec.Sysctls,
		"ulimits": each(spec.Ulimits, func(limit *container.Ulimit) any { return limit.String() }),
		"mounts":  each(spec.Mounts, mountFacts), "healthcheck": nil, "healthcheck_disabled": nil,
		"secrets": each(spec.Secrets, func(item *swarm.SecretReference) any {
			return fileFacts("secret", item.SecretID, item.SecretName, swarmspec.OrZero(item.File))
		}),
		"configs": each(spec.Configs, func(item *swarm.ConfigReference) any {
			return fileFacts("config", item.ConfigID, item.ConfigName, swarm.SecretReferenceFileTarget(swarmspec.OrZero(item.File)))
		}),
	}
	if spec.Hosts != nil {
		all["hosts"] = hostsOf(spec.Hosts)
	}
	check := swarmspec.OrZero(spec.Healthcheck)
	if described := (diff.Rules{}).Normalize(facts{
		"test": check.Test, "interval": orNull(check.Interval), "timeout": orNull(check.Timeout), "retries": orNull(check.Retries),
		"start_period": orNull(check.StartPeriod), "start_interval": orNull(check.StartInterval),
	}); len(described) > 0 {
		all["healthcheck"], all["healthcheck_disabled"] = described, slices.Equal(check.Test, []string{"NONE"})
	}
	return all
}

func paceFacts(given *swarm.UpdateConfig) facts {
	config := swarmspec.OrZero(given)
	all := facts{
		"parallelism": nil, "delay": orNull(config.Delay), "failure_action": orNull(config.FailureAction),
		"monitor": orNull(config.Monitor), "max_failure_ratio": orNull(config.MaxFailureRatio), "order": orNull(config.Order),
	}
	if given != nil {
		all["parallelism"] = config.Parallelism
	}
	return all
}

func portFacts(port swarm.PortConfig) any {
	return facts{"protocol": port.Protocol, "mode": orNull(port.PublishMode), "published_port": orNull(port.PublishedPort), "target_port": port.TargetPort}
}

func networkFacts(network swarm.NetworkAttachmentConfig) any {
	return diff.Rules{}.Normalize(facts{"id": network.Target, "aliases": network.Aliases, "options": network.DriverOpts})
}

func genericFacts(resources []swarm.GenericResource) (all facts) {
	if resources != nil {
		all = facts{}
	}
	for _, resource := range resources {
		if counted := resource.DiscreteResourceSpec; counted != nil {
			all[counted.Kind] = counted.Value
		}
		if named := resource.NamedResourceSpec; named != nil {
			names, _ := all[named.Kind].([]string)
			all[named.Kind] = append(names, named.Value)
		}
	}
	return all
}

func mountFacts(item mount.Mount) any {
	bind, volume, tmpfs := swarmspec.OrZero(item.BindOptions), swarmspec.OrZero(item.VolumeOptions), swarmspec.OrZero(item.TmpfsOptions)
	all := facts{
		"type": item.Type, "source": item.Source, "target": item.Target, "readonly": orNull(item.ReadOnly),
		"propagation": orNull(bind.Propagation), "labels": volume.Labels, "no_copy": orNull(volume.NoCopy), "driver_config": nil,
		"tmpfs_size": orNull(tmpfs.SizeBytes), "tmpfs_mode": orNull(tmpfs.Mode),
	}
	if driver := volume.DriverConfig; driver != nil {
		all["driver_config"] = facts{"name": orNull(driver.Name), "options": driver.Options}
	}
	maps.Copy(all, diff.Rules{}.Normalize(facts{
		"non_recursive": orNull(bind.NonRecursive), "subpath": orNull(volume.Subpath), "tmpfs_options": tmpfs.Options,
	}))
	return all
}

func fileFacts(kind, id, name string, file swarm.SecretReferenceFileTarget) facts {
	return facts{kind + "_id": id, kind + "_name": name, "filename": file.Name, "uid": file.UID, "gid": file.GID, "mode": file.Mode}
}

// spelt shows an option that the task empties as empty rather than null.
func (o options) spelt(all facts) facts {
	for key, option := range (facts{
		"args": o.Args, "env": o.Env, "command": o.Command, "groups": o.Groups, "hosts": o.Hosts, "sysctls": o.Sysctls,
		"labels": o.Labels, "container_labels": o.ContainerLabels, "cap_add": o.CapAdd, "cap_drop": o.CapDrop,
		"dns": o.DNS, "dns_search": o.DNSSearch, "dns_options": o.DNSOptions, "mounts": o.Mounts, "secrets": o.Secrets,
		"configs": o.Configs, "networks": o.Networks, "publish": o.Publish, "log_driver_options": o.Logging.Options,
		"constraints": o.Placement.Constraints, "placement_preferences": o.Placement.Preferences,
		"tty": o.TTY, "init": o.Init, "read_only": o.ReadOnly, "user": o.User, "hostname": o.Hostname, "working_dir": o.WorkingDir,
	}) {
		if !isGiven(all[key]) {
			all[key] = option
		}
	}
	if all["healthcheck_disabled"] == true {
		all["healthcheck"] = nil
	}
	return all
}
