package spec

import (
	"slices"

	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/swarm"
)

// API is an engine, as far as its version goes.
type API interface {
	// Require fails if an option is used and the API is too old for it.
	Require(version, option string, used bool) error
}

// CheckVersions returns a fault for each setting that the engine's API would silently drop.
// The spec must hold only what was asked for, without the defaults that Swarm fills in.
func CheckVersions(engine API, spec swarm.ServiceSpec, dialect Dialect) (faults []Fault) {
	for _, need := range needs(spec) {
		name, key := need.name[dialect], ""
		if dialect == ComposeKeys { // Its messages start with the key.
			name, key = "it", name
		}
		if err := engine.Require(need.version, name, need.used); err != nil {
			faults = append(faults, Fault{key, err})
		}
	}
	return faults
}

type need struct {
	version string
	name    setting
	used    bool
}

func needs(spec swarm.ServiceSpec) []need {
	container, placement := OrZero(spec.TaskTemplate.ContainerSpec), OrZero(spec.TaskTemplate.Placement)
	update, health, resources := OrZero(spec.UpdateConfig), OrZero(container.Healthcheck), OrZero(spec.TaskTemplate.Resources)
	same := func(option string) setting { return setting{option, option} }
	inMounts := func(has func(mount.Mount) bool) bool { return slices.ContainsFunc(container.Mounts, has) }
	isSCTP := func(port swarm.PortConfig) bool { return port.Protocol == swarm.PortConfigProtocolSCTP }
	return []need{
		{"1.27", deployed("placement.preferences"), len(placement.Preferences) > 0},
		{"1.28", same("stop_signal"), container.StopSignal != ""},
		{"1.28", same("read_only"), container.ReadOnly},
		{"1.28", deployed("rollback_config"), spec.RollbackConfig != nil},
		{"1.28", setting{"update_config.failure_action to rollback", "deploy.update_config.failure_action"}, update.FailureAction == swarm.UpdateFailureActionRollback},
		{"1.29", deployed("update_config.order"), update.Order != ""},
		{"1.29", deployed("rollback_config.order"), OrZero(spec.RollbackConfig).Order != ""},
		{"1.29", same("healthcheck.start_period"), health.StartPeriod != 0},
		{"1.30", same("configs"), len(container.Configs) > 0},
		{"1.32", setting{"reservations.generic_resources", "deploy.resources.reservations.generic_resources"}, len(OrZero(resources.Reservations).GenericResources) > 0},
		{"1.37", same("init"), OrZero(container.Init)},
		{"1.37", setting{"publish.protocol to sctp", "ports.protocol"}, slices.ContainsFunc(OrZero(spec.EndpointSpec).Ports, isSCTP)},
		{"1.40", same("sysctls"), len(container.Sysctls) > 0},
		{"1.40", setting{"placement.replicas_max_per_node", "deploy.placement.max_replicas_per_node"}, placement.MaxReplicas > 0},
		{"1.40", setting{"mounts.non_recursive", "volumes.bind"}, inMounts(func(m mount.Mount) bool { return OrZero(m.BindOptions).NonRecursive })},
		{"1.41", same("cap_add"), len(container.CapabilityAdd) > 0},
		{"1.41", same("cap_drop"), len(container.CapabilityDrop) > 0},
		{"1.41", same("ulimits"), len(container.Ulimits) > 0},
		{"1.41", setting{"limits.pids", "deploy.resources.limits.pids"}, OrZero(resources.Limits).Pids != 0},
		{"1.41", setting{"mode to " + Mode(spec), "deploy.mode"}, IsJob(spec)},
		{"1.44", same("healthcheck.start_interval"), health.StartInterval != 0},
		{"1.45", setting{"mounts.subpath", "volumes.volume.subpath"}, inMounts(func(m mount.Mount) bool { return OrZero(m.VolumeOptions).Subpath != "" })},
		{"1.46", setting{"mounts.tmpfs_options", "volumes.tmpfs"}, inMounts(func(m mount.Mount) bool { return len(OrZero(m.TmpfsOptions).Options) > 0 })},
	}
}
