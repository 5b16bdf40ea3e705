package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/swarmutil"
)

// references are the ids of what the task names.
type references struct {
	attachments                      []attachment
	networkIDs, secretIDs, configIDs map[string]string
}

func findReferences(ctx context.Context, task *ansible.Task, engine *dockerutil.Client, opts options) (found references, err error) {
	if found.attachments, err = parseNetworks(opts.Networks); err != nil {
		return found, err
	}
	var networks, secrets, configs []string
	for _, item := range found.attachments {
		networks = append(networks, item.Name)
	}
	for _, item := range opts.Secrets {
		if item.ID == "" {
			secrets = append(secrets, item.Name)
		}
	}
	for _, item := range opts.Configs {
		if item.ID == "" {
			configs = append(configs, item.Name)
		}
	}
	if found.networkIDs, err = swarmutil.NetworkIDs(ctx, engine, networks); err != nil {
		return found, err
	}
	if found.secretIDs, err = objectIDs(ctx, task, engine, "secrets", secrets); err != nil {
		return found, err
	}
	if found.configIDs, err = objectIDs(ctx, task, engine, "configs", configs); err != nil {
		return found, err
	}
	return found, cmp.Or(
		expect(task, "network", networks, found.networkIDs),
		expect(task, "secret", secrets, found.secretIDs),
		expect(task, "config", configs, found.configIDs),
	)
}

func objectIDs(ctx context.Context, task *ansible.Task, engine *dockerutil.Client, kind string, names []string) (map[string]string, error) {
	ids := map[string]string{}
	if len(names) == 0 {
		return ids, nil
	}
	var objects []swarm.Secret
	if err := dockerutil.UnlessNoSwarm(task, engine.Get(ctx, "/"+kind, dockerutil.Filter("name", names...), &objects)); err != nil {
		return nil, fmt.Errorf("listing %s: %w", kind, err)
	}
	for _, object := range objects {
		ids[object.Spec.Name] = object.ID
	}
	return ids, nil
}

// expect fails for a name with no id. In check mode the name stands in for the id, which predicts a change.
func expect(task *ansible.Task, kind string, names []string, ids map[string]string) error {
	for _, name := range names {
		if ids[name] == "" {
			if err := task.Unmet(fmt.Errorf("Could not find a %s named %q", kind, name)); err != nil {
				return err
			}
			ids[name] = name
		}
	}
	return nil
}

// checkVersions refuses options that the engine would silently drop.
func (o options) checkVersions(engine *dockerutil.Client) error {
	inMounts := func(has func(mountOption) bool) bool { return slices.ContainsFunc(o.Mounts, has) }
	for _, need := range []struct {
		version, option string
		used            bool
	}{
		{"1.27", "placement.preferences", len(o.Placement.Preferences) > 0},
		{"1.28", "stop_signal", isSet(o.StopSignal)},
		{"1.28", "read_only", isSet(o.ReadOnly)},
		{"1.28", "rollback_config", isGiven(o.RollbackConfig)},
		{"1.28", "update_config.failure_action to rollback", valueOf(o.UpdateConfig.FailureAction) == swarm.UpdateFailureActionRollback},
		{"1.29", "update_config.order", isSet(o.UpdateConfig.Order)},
		{"1.29", "rollback_config.order", isSet(o.RollbackConfig.Order)},
		{"1.29", "healthcheck.start_period", isSet(o.Healthcheck.StartPeriod)},
		{"1.30", "configs", len(o.Configs) > 0},
		{"1.30", "resolve_image", o.ResolveImage},
		{"1.32", "reservations.generic_resources", len(o.Reservations.Generic) > 0},
		{"1.37", "init", isSet(o.Init)},
		{"1.37", "publish.protocol to sctp", slices.ContainsFunc(o.Publish, func(p port) bool { return p.Protocol == "sctp" })},
		{"1.40", "sysctls", len(o.Sysctls) > 0},
		{"1.40", "placement.replicas_max_per_node", isSet(o.Placement.MaxPerNode)},
		{"1.40", "mounts.non_recursive", inMounts(func(m mountOption) bool { return isSet(m.NonRecursive) })},
		{"1.41", "cap_add", len(o.CapAdd) > 0},
		{"1.41", "cap_drop", len(o.CapDrop) > 0},
		{"1.41", "ulimits", len(o.Ulimits) > 0},
		{"1.41", "limits.pids", isSet(o.Limits.Pids)},
		{"1.41", "mode to " + o.Mode, o.Mode == swarmutil.ReplicatedJob || o.Mode == swarmutil.GlobalJob},
		{"1.44", "healthcheck.start_interval", isSet(o.Healthcheck.StartInterval)},
		{"1.45", "mounts.subpath", inMounts(func(m mountOption) bool { return isSet(m.Subpath) })},
		{"1.46", "mounts.tmpfs_options", inMounts(func(m mountOption) bool { return len(m.TmpfsOptions) > 0 })},
	} {
		if err := engine.Require(need.version, need.option); need.used && err != nil {
			return err
		}
	}
	return nil
}

// valueOf returns what a pointer points to, or the zero value for nil.
func valueOf[T any](pointer *T) (value T) {
	set(&value, pointer)
	return value
}

func isSet[T comparable](option *T) bool { return valueOf(option) != *new(T) }
