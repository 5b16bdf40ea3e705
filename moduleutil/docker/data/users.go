package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

func isAmong(id string, objects []object) bool {
	return slices.ContainsFunc(objects, func(o object) bool { return o.ID == id })
}

func repointed(spec swarm.ServiceSpec, from []object, to object) swarm.ServiceSpec {
	spec = swarmspec.Clone(spec)
	for _, reference := range swarmspec.References(spec) {
		if !isAmong(*reference.ID, from) {
			continue
		}
		*reference.ID = to.ID
		if reference.Name != nil {
			*reference.Name = to.Spec.Name
		}
	}
	return spec
}

func uses(spec swarm.ServiceSpec, objects ...object) bool {
	return slices.ContainsFunc(swarmspec.References(spec), func(reference swarmspec.Reference) bool { return isAmong(*reference.ID, objects) })
}

func (p *planner) users(ctx context.Context, objects ...object) ([]swarm.Service, error) {
	if p.services == nil {
		if err := p.engine.Get(ctx, "/services", nil, &p.services); err != nil {
			return nil, fmt.Errorf("listing the services that use %s %s: %w", p.Kind, p.Name, err)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.services), func(service swarm.Service) bool { return !uses(service.Spec, objects...) }), nil
}

// neededForRollback reports whether an unfinished update could still go back to a version.
func (p *planner) neededForRollback(old object) bool {
	return slices.ContainsFunc(p.services, func(service swarm.Service) bool {
		update := service.UpdateStatus
		unfinished := update != nil && (update.State == swarm.UpdateStateUpdating || update.State == swarm.UpdateStatePaused)
		return unfinished && service.PreviousSpec != nil && uses(*service.PreviousSpec, old)
	})
}

func names(services []swarm.Service) string {
	var list []string
	for _, service := range services {
		list = append(list, "service "+service.Spec.Name)
	}
	slices.Sort(list)
	return strings.Join(list, ", ")
}
