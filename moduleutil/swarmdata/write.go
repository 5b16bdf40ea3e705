package swarmdata

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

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
	return created, p.notCreated(err)
}

func (p *planner) check(ctx context.Context, spec swarm.SecretSpec) error {
	err := dockerutil.CheckCreate(ctx, func(ctx context.Context) error { return p.engine.Post(ctx, p.path()+"/create", nil, nil, spec) })
	return p.notCreated(err)
}

func (p *planner) relabel(ctx context.Context, current object, labels map[string]string) error {
	spec := current.Spec
	spec.Labels = labels
	return dockerutil.Write(ctx, func(ctx context.Context) error {
		return p.engine.Post(ctx, p.path()+"/"+current.ID+"/update", url.Values{"version": {current.Version.String()}}, nil, spec)
	}, p.lookFor(spec, new(object)))
}

func (p *planner) remove(ctx context.Context, old object) error {
	return p.notRemoved(old, p.engine.Delete(ctx, p.path()+"/"+old.ID))
}

func (p *planner) notCreated(err error) error {
	return dockerutil.Known(err, "Error creating %s", p.Kind)
}

func (p *planner) notRemoved(old object, err error) error {
	return dockerutil.Known(err, "Error removing %s %s", p.Kind, old.Spec.Name)
}

// inUse is the refusal to remove an object that services use, with the engine's words for it.
func (p *planner) inUse(old object, users []swarm.Service) error {
	var services []string
	for _, user := range users {
		services = append(services, user.Spec.Name)
	}
	noun := "service"
	if len(users) > 1 {
		noun = "services"
	}
	err := fmt.Errorf("removing %s %s: it is in use by %s", p.Kind, old.Spec.Name, names(users))
	return p.notRemoved(old, dockerutil.Known(err, "%s '%s' is in use by the following %s: %s", p.Kind, old.Spec.Name, noun, strings.Join(services, ", ")))
}
