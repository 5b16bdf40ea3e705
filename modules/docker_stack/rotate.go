package dockerstack

import (
	"context"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/docker/record"

	"github.com/docker/docker/api/types/swarm"

	swarmdata "longshore.containers/moduleutil/docker/data"
	"longshore.containers/moduleutil/docker/release"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

func (p *planner) series(name string) swarmdata.Series {
	return swarmdata.Series{Name: name, Stack: p.Name}
}

// rotated returns the version that has the wanted content, or else the next, whose name is none of reserved.
func (p *planner) rotated(d datum, existing []swarm.Secret, reserved []string) datum {
	series := p.series(d.name)
	asVersion := func(name string, current *swarm.Secret) datum {
		version := d
		version.wanted, version.current = series.Version(d.wanted, name), current
		return version
	}
	var versions []datum
	for _, found := range slices.Backward(series.Among(existing)) {
		versions = append(versions, asVersion(found.Spec.Name, &found))
	}
	if d.current != nil { // Last, since only the first version may have no hash to tell its content by.
		versions = append(versions, d)
	}
	if len(versions) == 0 {
		return d
	}
	for _, version := range versions {
		_, _, fixed := p.compareDatum(version)
		if len(fixed) == 0 && !swarmdata.IsRefuted(*version.current, d.wanted.Data) {
			return version
		}
	}
	return asVersion(series.NextName(existing, reserved...), nil)
}

// saltOtherSecrets replaces the unsalted hashes of the stack's secrets that are not among data, such as earlier versions.
func (p *planner) saltOtherSecrets(existing []swarm.Secret, data []datum) {
	for _, found := range existing {
		isPlanned := slices.ContainsFunc(data, func(d datum) bool { return d.current != nil && d.current.ID == found.ID })
		if !isPlanned && found.Spec.Labels[swarmspec.StackLabel] == p.Name && swarmdata.HasPlainHash(found.Spec) {
			p.do("labelling secret "+found.Spec.Name, func(ctx context.Context) error {
				return p.store(swarmspec.Secret).Relabel(ctx, found, swarmdata.Salted(found.Spec))
			})
		}
	}
}

// pruneVersions removes the versions that no service, previous spec or kept release will use once the deploy is done.
func (p *planner) pruneVersions(ctx context.Context, writes []*release.Change, pruned []swarm.Service) error {
	if !p.Rotate || !p.Prune || !p.hasFiles() {
		return nil
	}
	objects, err := p.listObjects(ctx, swarmspec.Secret, swarmspec.Config)
	if err != nil {
		return err
	}
	objects = slices.DeleteFunc(objects, func(o object) bool { return !p.isOldVersion(o) })
	if len(objects) == 0 {
		return nil
	}
	services, err := p.listServices(ctx, nil)
	if err != nil {
		return err
	}
	needs, err := record.AllNeeds(ctx, p.engine, servicesAfter(services, writes, pruned), p.stack.Record())
	if err != nil {
		return err
	}
	for _, o := range objects {
		if !needs.IDs[o.ID] {
			p.show(o.kind, o.Name, map[string]any{"exists": true}, nil)
			p.do(fmt.Sprintf("removing %s %s", o.kind, o.Name), func(ctx context.Context) error { return p.store(o.kind).Remove(ctx, o.ID) })
		}
	}
	return nil
}

func (p *planner) isOldVersion(o object) bool {
	for _, name := range p.names[o.kind] {
		if name == o.Name {
			return false
		}
	}
	isFirstVersion := p.ids[o.kind][o.Name] == o.ID
	return isFirstVersion || swarmdata.IsLaterVersion(o.Spec.Labels)
}

// servicesAfter returns the services as they will be after the writes and removals.
func servicesAfter(services []swarm.Service, writes []*release.Change, pruned []swarm.Service) (after []swarm.Service) {
	replaced := map[string]bool{}
	for _, service := range pruned {
		replaced[service.ID] = true
	}
	for _, change := range writes {
		written := swarm.Service{Spec: change.Wanted}
		if change.Current != nil {
			written.PreviousSpec, replaced[change.Current.ID] = &change.Current.Spec, true
		}
		after = append(after, written)
	}
	return append(after, slices.DeleteFunc(slices.Clone(services), func(s swarm.Service) bool { return replaced[s.ID] })...)
}
