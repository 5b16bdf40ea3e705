package main

import (
	"cmp"
	"slices"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/swarmutil"
)

// checkVersions refuses options that the engine would silently drop.
func (o options) checkVersions(engine *dockerutil.Client) error {
	inMounts := func(has func(mountOption) bool) bool { return slices.ContainsFunc(o.Mounts, has) }
	return cmp.Or(
		engine.Require("1.27", "placement.preferences", len(o.Placement.Preferences) > 0),
		engine.Require("1.28", "stop_signal", isSet(o.StopSignal)),
		engine.Require("1.28", "read_only", isSet(o.ReadOnly)),
		engine.Require("1.28", "rollback_config", isGiven(o.RollbackConfig)),
		engine.Require("1.28", "update_config.failure_action to rollback", valueOf(o.UpdateConfig.FailureAction) == swarm.UpdateFailureActionRollback),
		engine.Require("1.29", "update_config.order", isSet(o.UpdateConfig.Order)),
		engine.Require("1.29", "rollback_config.order", isSet(o.RollbackConfig.Order)),
		engine.Require("1.29", "healthcheck.start_period", isSet(o.Healthcheck.StartPeriod)),
		engine.Require("1.30", "configs", len(o.Configs) > 0),
		engine.Require("1.30", "resolve_image", o.ResolveImage),
		engine.Require("1.32", "reservations.generic_resources", len(o.Reservations.Generic) > 0),
		engine.Require("1.37", "init", isSet(o.Init)),
		engine.Require("1.37", "publish.protocol to sctp", slices.ContainsFunc(o.Publish, func(p port) bool { return p.Protocol == "sctp" })),
		engine.Require("1.40", "sysctls", len(o.Sysctls) > 0),
		engine.Require("1.40", "placement.replicas_max_per_node", isSet(o.Placement.MaxPerNode)),
		engine.Require("1.40", "mounts.non_recursive", inMounts(func(m mountOption) bool { return isSet(m.NonRecursive) })),
		engine.Require("1.41", "cap_add", len(o.CapAdd) > 0),
		engine.Require("1.41", "cap_drop", len(o.CapDrop) > 0),
		engine.Require("1.41", "ulimits", len(o.Ulimits) > 0),
		engine.Require("1.41", "limits.pids", isSet(o.Limits.Pids)),
		engine.Require("1.41", "mode to "+o.Mode, o.Mode == swarmutil.ReplicatedJob || o.Mode == swarmutil.GlobalJob),
		engine.Require("1.44", "healthcheck.start_interval", isSet(o.Healthcheck.StartInterval)),
		engine.Require("1.45", "mounts.subpath", inMounts(func(m mountOption) bool { return isSet(m.Subpath) })),
		engine.Require("1.46", "mounts.tmpfs_options", inMounts(func(m mountOption) bool { return len(m.TmpfsOptions) > 0 })),
	)
}

func isSet[T comparable](option *T) bool { return valueOf(option) != *new(T) }
