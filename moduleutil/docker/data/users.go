package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	swarmservice "longshore.containers/moduleutil/docker/service"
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
		var err error
		if p.services, err = swarmservice.List(ctx, p.engine, nil); err != nil {
			return nil, fmt.Errorf("finding the users of %s %s: %w", p.Kind, p.Name, err)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.services), func(service swarm.Service) bool { return !uses(service.Spec, objects...) }), nil
}

func names(services []swarm.Service) string {
	var list []string
	for _, service := range services {
		list = append(list, "service "+service.Spec.Name)
	}
	slices.Sort(list)
	return strings.Join(list, ", ")
}
