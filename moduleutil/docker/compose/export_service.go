package compose

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// service is the reverse of [converter.convert].
func (e *exporter) service(key string, spec swarm.ServiceSpec) tree {
	task, endpoint := spec.TaskTemplate, swarmspec.OrZero(spec.EndpointSpec)
	logging := swarmspec.OrZero(task.LogDriver)
	fields := e.container(*task.ContainerSpec)
	maps.Copy(fields, given(tree{
		"image": exportImage(spec), "networks": e.attachments(key, task.Networks), "ports": exportPorts(endpoint.Ports),
		"logging": given(tree{"driver": logging.Name, "options": logging.Options}),
		"deploy": given(tree{
			"mode": unless(swarmspec.Mode(spec), swarmspec.Replicated), "replicas": exportReplicas(spec.Mode),
			"endpoint_mode": unless(endpoint.Mode, swarm.ResolutionModeVIP),
			"labels":        without(spec.Labels, swarmspec.StackLabel, swarmspec.ImageLabel, swarmspec.LoginLabel),
			"resources":     exportResources(swarmspec.OrZero(task.Resources)), "placement": exportPlacement(swarmspec.OrZero(task.Placement)),
			"restart_policy": exportRestartPolicy(swarmspec.OrZero(task.RestartPolicy)),
			"update_config":  exportUpdateConfig(spec.UpdateConfig), "rollback_config": exportUpdateConfig(spec.RollbackConfig),
		}),
	}))
	return fields
}

// exportImage keeps the spelling of the files that are lost, if that still says all.
func exportImage(spec swarm.ServiceSpec) string {
	if named := spec.Labels[swarmspec.ImageLabel]; swarmspec.SameImage(named, swarmspec.Image(spec)) {
		return named
	}
	return swarmspec.Image(spec)
}

func exportReplicas(mode swarm.ServiceMode) *uint64 {
	if mode.ReplicatedJob != nil {
		return swarmspec.Canonical(swarm.ServiceSpec{Mode: mode}).Mode.ReplicatedJob.TotalCompletions
	}
	return swarmspec.OrZero(mode.Replicated).Replicas
}

func (e *exporter) attachments(service string, attachments []swarm.NetworkAttachmentConfig) tree {
	joined := tree{}
	for _, attachment := range attachments {
		aliases, fields := slices.Clone(attachment.Aliases), tree{"driver_opts": attachment.DriverOpts}
		switch own := slices.Index(aliases, service); {
		case !container.NetworkMode(attachment.Target).IsUserDefined():
		case own >= 0:
			aliases = slices.Delete(aliases, own, own+1)
		default:
			fields["use_service_name_alias"] = new(false)
		}
		fields["aliases"] = aliases
		joined[e.network(attachment.Target)] = given(fields)
	}
	return joined
}

func exportPorts(ports []swarm.PortConfig) (items []tree) {
	for _, port := range ports {
		items = append(items, given(tree{
			"target": port.TargetPort, "published": port.PublishedPort,
			"protocol": unless(port.Protocol, swarm.PortConfigProtocolTCP), "mode": unless(port.PublishMode, swarm.PortConfigPublishModeIngress),
		}))
	}
	return items
}

func exportResources(resources swarm.ResourceRequirements) tree {
	amounts := func(nanoCPUs, memory int64, more tree) tree {
		more["cpus"], more["memory"] = unless(strconv.FormatFloat(float64(nanoCPUs)/1e9, 'f', -1, 64), "0"), exportBytes(memory)
		return given(more)
	}
	limits, reserved := swarmspec.OrZero(resources.Limits), swarmspec.OrZero(resources.Reservations)
	var generic []tree
	for _, resource := range reserved.GenericResources {
		if discrete := resource.DiscreteResourceSpec; discrete != nil {
			generic = append(generic, tree{"discrete_resource_spec": tree{"kind": discrete.Kind, "value": discrete.Value}})
		}
	}
	return given(tree{
		"limits":       amounts(limits.NanoCPUs, limits.MemoryBytes, tree{"pids": limits.Pids}),
		"reservations": amounts(reserved.NanoCPUs, reserved.MemoryBytes, tree{"generic_resources": generic}),
	})
}

func exportBytes(count int64) string {
	const mebibyte = 1 << 20
	if count > 0 && count%mebibyte == 0 {
		return strconv.FormatInt(count/mebibyte, 10) + "M"
	}
	return unless(strconv.FormatInt(count, 10), "0")
}

func exportPlacement(placement swarm.Placement) tree {
	var preferences []tree
	for _, preference := range placement.Preferences {
		preferences = append(preferences, tree{"spread": swarmspec.OrZero(preference.Spread).SpreadDescriptor})
	}
	return given(tree{"constraints": placement.Constraints, "preferences": preferences, "max_replicas_per_node": placement.MaxReplicas})
}

func exportRestartPolicy(policy swarm.RestartPolicy) tree {
	return given(tree{
		"condition": policy.Condition, "delay": policy.Delay, "max_attempts": swarmspec.OrZero(policy.MaxAttempts), "window": swarmspec.OrZero(policy.Window),
	})
}

func exportUpdateConfig(config *swarm.UpdateConfig) tree {
	if config == nil {
		return nil
	}
	ratio, _ := strconv.ParseFloat(strconv.FormatFloat(float64(config.MaxFailureRatio), 'f', -1, 32), 64) // 0.1, and not 0.10000000149.
	return given(tree{
		"parallelism": &config.Parallelism, "delay": config.Delay, "monitor": config.Monitor,
		"failure_action": config.FailureAction, "max_failure_ratio": ratio, "order": config.Order,
	})
}

// container is the reverse of [converter.container].
func (e *exporter) container(spec swarm.ContainerSpec) tree {
	dns, check := swarmspec.OrZero(spec.DNSConfig), swarmspec.OrZero(spec.Healthcheck)
	limits := tree{}
	for _, limit := range spec.Ulimits {
		limits[limit.Name] = tree{"soft": limit.Soft, "hard": limit.Hard}
	}
	privileges := swarmspec.OrZero(spec.Privileges)
	fields := tree{
		"entrypoint": spec.Command, "command": spec.Args, "environment": exportEnvironment(spec.Env), "labels": without(spec.Labels, swarmspec.StackLabel),
		"hostname": spec.Hostname, "extra_hosts": exportHosts(spec.Hosts), "working_dir": spec.Dir, "user": spec.User, "group_add": spec.Groups,
		"init": spec.Init, "tty": spec.TTY, "stdin_open": spec.OpenStdin, "read_only": spec.ReadOnly,
		"stop_signal": spec.StopSignal, "stop_grace_period": spec.StopGracePeriod, "isolation": unless(spec.Isolation, container.IsolationDefault),
		"sysctls": spec.Sysctls, "ulimits": limits, "oom_score_adj": spec.OomScoreAdj, "cap_add": spec.CapabilityAdd, "cap_drop": spec.CapabilityDrop,
		"dns": dns.Nameservers, "dns_search": dns.Search, "dns_opt": dns.Options,
		"security_opt": exportSecurity(privileges), "credential_spec": e.credentials(swarmspec.OrZero(privileges.CredentialSpec)),
		"healthcheck": given(tree{
			"test": check.Test, "interval": check.Interval, "timeout": check.Timeout, "retries": check.Retries,
			"start_period": check.StartPeriod, "start_interval": check.StartInterval,
		}),
	}
	fields["volumes"], fields["tmpfs"] = e.mounts(spec.Mounts)
	fields["secrets"], fields["configs"] = e.files(spec)
	return given(fields)
}

func exportEnvironment(env []string) tree {
	variables := tree{}
	for _, entry := range env {
		name, value, hasValue := strings.Cut(entry, "=")
		if variables[name] = value; !hasValue {
			variables[name] = nil
		}
	}
	return variables
}

func exportHosts(lines []string) (entries []string) {
	for _, line := range lines {
		address, names, _ := strings.Cut(line, " ")
		for name := range strings.FieldsSeq(names) {
			entries = append(entries, name+":"+address)
		}
	}
	return entries
}

func exportSecurity(privileges swarm.Privileges) (options []string) {
	context := swarmspec.OrZero(privileges.SELinuxContext)
	for option, isSet := range map[string]bool{
		"no-new-privileges:true":       privileges.NoNewPrivileges,
		"seccomp:unconfined":           swarmspec.OrZero(privileges.Seccomp).Mode == swarm.SeccompModeUnconfined,
		"apparmor:unconfined":          swarmspec.OrZero(privileges.AppArmor).Mode == swarm.AppArmorModeDisabled,
		"label:disable":                context.Disable,
		"label:user:" + context.User:   context.User != "",
		"label:role:" + context.Role:   context.Role != "",
		"label:type:" + context.Type:   context.Type != "",
		"label:level:" + context.Level: context.Level != "",
	} {
		if isSet {
			options = append(options, option)
		}
	}
	slices.Sort(options)
	return options
}

func (e *exporter) credentials(spec swarm.CredentialSpec) tree {
	if spec.Config != "" {
		return tree{"config": e.external("configs", spec.Config)}
	}
	return given(tree{"file": spec.File, "registry": spec.Registry})
}

func (e *exporter) files(spec swarm.ContainerSpec) (secrets, configs []tree) {
	use := func(section, name string, file swarm.SecretReferenceFileTarget) tree {
		key := e.external(section, name)
		fields := given(tree{"source": key, "target": unless(file.Name, key), "uid": unless(file.UID, "0"), "gid": unless(file.GID, "0")})
		if file.Mode != 0o444 {
			fields["mode"] = file.Mode
		}
		return fields
	}
	for _, secret := range spec.Secrets {
		secrets = append(secrets, use("secrets", secret.SecretName, swarmspec.OrZero(secret.File)))
	}
	for _, config := range spec.Configs {
		if config.File != nil { // The others come with credential_spec.
			configs = append(configs, use("configs", config.ConfigName, swarm.SecretReferenceFileTarget(*config.File)))
		}
	}
	return secrets, configs
}
