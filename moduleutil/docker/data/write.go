package data

import (
	"context"
	"fmt"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

func (p *planner) create(ctx context.Context, spec swarm.SecretSpec) (object, error) {
	id, err := p.store.Create(ctx, spec)
	created := object{ID: id, Spec: spec}
	if err == nil && spec.Labels[standInLabel] == "" {
		p.standing = created
	}
	return created, notCreated(p.Kind, err)
}

func (p *planner) remove(ctx context.Context, old object) error {
	err := p.store.Remove(ctx, old.ID)
	if err == nil && old.ID == p.standing.ID {
		p.standing = object{}
	}
	return p.notRemoved(old, err)
}

func notCreated(kind swarmspec.Kind, err error) error {
	return ansible.WithPhrase(err, "Error creating %s", kind)
}

func (p *planner) notRemoved(old object, err error) error {
	return ansible.WithPhrase(err, "Error removing %s %s", p.Kind, old.Spec.Name)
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
	return p.notRemoved(old, ansible.WithPhrase(err, "%s '%s' is in use by the following %s: %s", p.Kind, old.Spec.Name, noun, strings.Join(services, ", ")))
}
