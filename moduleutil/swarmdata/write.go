package swarmdata

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/dockerutil"
)

// lookFor returns a function that tells whether an object with this name and these labels exists, and stores it.
func (p *planner) lookFor(spec swarm.SecretSpec, found *object) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		objects, err := p.list(ctx, spec.Name)
		i := slices.IndexFunc(objects, func(o object) bool { return o.Spec.Name == spec.Name && maps.Equal(o.Spec.Labels, spec.Labels) })
		if i >= 0 {
			*found = objects[i]
		}
		return i >= 0, err
	}
}

func (p *planner) create(ctx context.Context, spec swarm.SecretSpec) (object, error) {
	created := object{Spec: spec}
	err := dockerutil.Write(ctx, func(ctx context.Context) error {
		return p.engine.Post(ctx, p.path()+"/create", nil, nil, spec, &created)
	}, p.lookFor(spec, &created))
	return created, err
}

func (p *planner) check(ctx context.Context, spec swarm.SecretSpec) error {
	return dockerutil.CheckCreate(ctx, func(ctx context.Context) error { return p.engine.Post(ctx, p.path()+"/create", nil, nil, spec) })
}

func (p *planner) relabel(ctx context.Context, current object, labels map[string]string) error {
	spec := current.Spec
	spec.Labels = labels
	return dockerutil.Write(ctx, func(ctx context.Context) error {
		return p.engine.Post(ctx, p.path()+"/"+current.ID+"/update", url.Values{"version": {current.Version.String()}}, nil, spec)
	}, p.lookFor(spec, new(object)))
}

func (p *planner) remove(ctx context.Context, old object) error {
	return p.engine.Delete(ctx, p.path()+"/"+old.ID)
}
