package dockerstack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"github.com/docker/cli/cli/compose/convert"
	"github.com/docker/cli/cli/compose/types"
	"github.com/docker/docker/api/types/swarm"
	"github.com/docker/docker/client"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// lookup answers the converter from what the planner has read. Given the engine, it would ask once for each service.
type lookup struct {
	client.APIClient
	planner *planner
	// missing holds an error for each external object that does not exist.
	missing []error
}

func (l *lookup) ClientVersion() string { return l.planner.engine.Version() }

func (l *lookup) id(of swarmspec.Kind, name string) string {
	id := l.planner.ids[of][name]
	if id == "" {
		l.missing = append(l.missing, fmt.Errorf("%s not found: %s", of, name))
	}
	return cmp.Or(id, name)
}

func (l *lookup) SecretList(_ context.Context, options swarm.SecretListOptions) (found []swarm.Secret, _ error) {
	for _, name := range options.Filters.Get("name") {
		found = append(found, swarm.Secret{ID: l.id(swarmspec.Secret, name), Spec: swarm.SecretSpec{Annotations: swarm.Annotations{Name: name}}})
	}
	return found, nil
}

func (l *lookup) ConfigList(_ context.Context, options swarm.ConfigListOptions) (found []swarm.Config, _ error) {
	for _, name := range options.Filters.Get("name") {
		found = append(found, swarm.Config{ID: l.id(swarmspec.Config, name), Spec: swarm.ConfigSpec{Annotations: swarm.Annotations{Name: name}}})
	}
	return found, nil
}

// convert returns the spec that `docker stack deploy` would send, before it resolves the image.
func (p *planner) convert(ctx context.Context, service types.ServiceConfig) (spec swarm.ServiceSpec, err error) {
	invalid := func(key string, err error) error { return p.project.Errorf("services", service.Name, key, "%w", err) }
	if service.Image == "" {
		return spec, invalid("image", errors.New("no image specified"))
	}
	image, err := reference.ParseAnyReference(service.Image)
	if err != nil {
		return spec, invalid("image", fmt.Errorf("%q: %w", service.Image, err))
	}
	alone, known := *p.project.Config, &lookup{planner: p}
	alone.Services = types.Services{service}
	specs, err := convert.Services(ctx, p.namespace, &alone, known)
	if err != nil {
		return spec, invalid("", errors.New(strings.TrimPrefix(err.Error(), "service "+service.Name+": ")))
	}
	for _, missing := range known.missing {
		p.unmet(invalid("", missing))
	}
	spec = swarmspec.Clone(specs[service.Name]) // The labels may be shared with another service.
	if named, ok := image.(reference.Named); ok {
		spec.TaskTemplate.ContainerSpec.Image = reference.FamiliarString(reference.TagNameOnly(named))
	}
	swarmspec.MoveNetworks(&spec)
	p.fillIDs(&spec)
	faults := slices.Concat(swarmspec.Check(spec, swarmspec.ComposeKeys), swarmspec.CheckVersions(p.engine, spec, swarmspec.ComposeKeys))
	for _, fault := range faults {
		p.refuse(invalid(fault.Setting, fault.Err))
	}
	return spec, nil
}

// fillIDs replaces the names that stand in for ids, where the id is known by now.
func (p *planner) fillIDs(spec *swarm.ServiceSpec) {
	for _, used := range swarmspec.References(*spec) {
		*used.ID = cmp.Or(p.ids[used.Kind][*used.ID], *used.ID)
	}
}
