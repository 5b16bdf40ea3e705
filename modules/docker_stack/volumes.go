package dockerstack

import (
	"cmp"
	"context"
	"maps"

	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker/release"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// checkVolumes refuses new driver options for a volume that exists. A node keeps the volume
// that it has, so the tasks would restart and go on with the old options.
func (p *planner) checkVolumes(ctx context.Context, writes []*release.Change) error {
	for _, change := range writes {
		if change.Current == nil {
			continue
		}
		before := volumeDrivers(change.Current.Spec)
		for name, wanted := range volumeDrivers(change.Wanted) {
			if old, wasMounted := before[name]; !wasMounted || sameDriver(old, wanted) {
				continue
			}
			found, _, err := p.engine.FindVolume(ctx, name)
			if err != nil {
				return err
			}
			if found != nil && !sameDriver(mount.Driver{Name: found.Driver, Options: found.Options}, wanted) {
				p.unmet(p.project.Errorf("services", p.keyOf(change.Wanted), "volumes",
					"Docker cannot change the driver or options of volume %s; give it a new name, such as name: %[1]s_v2, or remove it from every node first", name))
			} else {
				p.task.Warn("volume %s gets its new driver or options only on the nodes that do not have it yet", name)
			}
		}
	}
	return nil
}

// volumeDrivers leaves out external volumes, of which the files say nothing.
func volumeDrivers(spec swarm.ServiceSpec) map[string]mount.Driver {
	drivers := map[string]mount.Driver{}
	for _, mounted := range swarmspec.OrZero(spec.TaskTemplate.ContainerSpec).Mounts {
		if options := swarmspec.OrZero(mounted.VolumeOptions); options.Labels[swarmspec.StackLabel] != "" {
			drivers[mounted.Source] = swarmspec.OrZero(options.DriverConfig)
		}
	}
	return drivers
}

func sameDriver(a, b mount.Driver) bool {
	return cmp.Or(a.Name, "local") == cmp.Or(b.Name, "local") && maps.Equal(a.Options, b.Options)
}
