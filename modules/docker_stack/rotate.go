package dockerstack

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/docker/docker/api/types/swarm"

	swarmdata "longshore.containers/moduleutil/docker/data"
	"longshore.containers/moduleutil/docker/release"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// versionOfLabel holds the name that the files give to a secret or config, on each of its
// versions after the first. It lives in people's swarms, so it cannot change.
const versionOfLabel = "longshore.version_of"

// stemLength leaves room for a version's number in Swarm's 64 characters.
const stemLength = 56

// refuted holds each [datum.claim] that Swarm has refused. It outlives a plan, so that the next one rotates.
var refuted sync.Map

// claim stands for "this object has this content".
func (d datum) claim() string { return d.current.ID + d.wanted.Labels[swarmdata.HashLabel] }

// stem returns how the names of all versions start.
func stem(name string) string { return name[:min(len(name), stemLength)] }

func versionNumber(name string) int {
	number, _ := strconv.Atoi(name[strings.LastIndex(name, "v")+1:])
	return number
}

// asVersion returns the datum under another name. current is nil if that version is yet to be created.
func (d datum) asVersion(name string, current *swarm.Secret) datum {
	d.wanted = swarmspec.Clone(d.wanted)
	d.wanted.Name, d.wanted.Labels[versionOfLabel], d.current = name, d.name, current
	return d
}

// rotated returns the version that has the wanted content, or else the next. A number tells nothing of a secret.
// existing is by name in lower case, and gains the new name; declared are the names in the files.
func (p *planner) rotated(d datum, existing map[string]*swarm.Secret, declared []string) datum {
	var versions []datum
	last := 1
	for _, found := range existing {
		if found != nil && found.Spec.Labels[swarmspec.StackLabel] == p.Name && strings.EqualFold(found.Spec.Labels[versionOfLabel], d.name) {
			versions = append(versions, d.asVersion(found.Spec.Name, found))
			last = max(last, versionNumber(found.Spec.Name))
		}
	}
	slices.SortFunc(versions, func(a, b datum) int { return versionNumber(b.wanted.Name) - versionNumber(a.wanted.Name) })
	if d.current != nil { // Last, since only the first version may have no hash to tell its content by.
		versions = append(versions, d)
	}
	if len(versions) == 0 {
		return d
	}
	for _, version := range versions {
		_, _, fixed := p.compareDatum(version)
		_, isRefuted := refuted.Load(version.claim())
		if len(fixed) == 0 && !isRefuted {
			return version
		}
	}
	for number := last + 1; ; number++ {
		name := fmt.Sprintf("%s_v%d", stem(d.name), number)
		_, isTaken := existing[strings.ToLower(name)]
		if !isTaken && !slices.ContainsFunc(declared, func(other string) bool { return strings.EqualFold(other, name) }) {
			existing[strings.ToLower(name)] = nil
			return d.asVersion(name, nil)
		}
	}
}

// pruneVersions removes the versions that no service and no previous spec will use once the deploy is done.
func (p *planner) pruneVersions(ctx context.Context, writes []*release.Change, pruned []swarm.Service) error {
	if !p.Rotate || !p.Prune {
		return nil
	}
	objects, err := p.listObjects(ctx, secretKind, configKind)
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
	used := usedAfter(services, writes, pruned)
	for _, o := range objects {
		if !used[o.ID] {
			p.show(o.kind, o.Name, map[string]any{"exists": true}, nil)
			p.do(fmt.Sprintf("removing %s %s", o.kind, o.Name), func(ctx context.Context) error { return p.store(o.kind).Remove(ctx, o.ID) })
		}
	}
	return nil
}

func (p *planner) isOldVersion(o object) bool {
	for _, definition := range p.definitions(o.kind) {
		if definition.Name == o.Name {
			return false
		}
	}
	isFirstVersion := p.ids[o.kind][o.Name] == o.ID
	return isFirstVersion || o.Spec.Labels[versionOfLabel] != ""
}

// usedAfter returns the ids that specs and previous specs will name after the writes and removals.
func usedAfter(services []swarm.Service, writes []*release.Change, pruned []swarm.Service) map[string]bool {
	var specs []swarm.ServiceSpec
	for _, change := range writes {
		specs = append(specs, change.Wanted)
	}
	for _, service := range services {
		if slices.ContainsFunc(pruned, func(gone swarm.Service) bool { return gone.ID == service.ID }) {
			continue
		}
		specs = append(specs, service.Spec)
		isWritten := slices.ContainsFunc(writes, func(change *release.Change) bool { return change.ID == service.ID })
		if service.PreviousSpec != nil && !isWritten {
			specs = append(specs, *service.PreviousSpec)
		}
	}
	used := map[string]bool{}
	for _, spec := range specs {
		for _, reference := range swarmspec.References(spec) {
			used[*reference.ID] = true
		}
	}
	return used
}
