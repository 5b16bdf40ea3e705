package dockerstack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

// restarts is what force_update asks for.
type restarts struct {
	all   bool
	names []string
	// isGiven is set by an empty list too, which restarts nothing.
	isGiven bool
}

func (r restarts) isAsked() bool { return r.all || r.isGiven }

func parseRestarts(given any) (restarts, error) {
	if given == nil {
		return restarts{}, nil
	}
	if flag, err := argspec.Coerce(argspec.Bool, given); err == nil {
		return restarts{all: flag == true}, nil
	}
	list, err := argspec.Coerce(argspec.List, given)
	if err != nil {
		return restarts{}, fmt.Errorf("force_update must be true, false or a list of services: %w", err)
	}
	asked := restarts{isGiven: true}
	items, _ := list.([]any)
	for _, item := range items {
		asked.names = append(asked.names, strings.TrimSpace(pyvalue.Str(item)))
	}
	return asked, nil
}

// chooseRestarts finds the services that force_update means. A name may be the one in the files or the one in the swarm.
func (p *planner) chooseRestarts(ctx context.Context, current []swarm.Service) error {
	p.restarting = map[string]bool{}
	if (p.restarts.all || len(p.restarts.names) > 0) && len(current) == 0 && !p.hasFiles() {
		p.unmet(fmt.Errorf("force_update: there is no stack %s", p.Name))
		return nil
	}
	var known []string
	for _, service := range current {
		known = append(known, p.keyOf(service.Spec))
		if p.restarts.all {
			isWork, err := p.stack.IsWork(ctx, service)
			if p.restarting[service.ID] = !isWork; err != nil {
				return err
			}
		}
	}
	for _, name := range p.restarts.names {
		at := slices.IndexFunc(known, func(key string) bool { return strings.EqualFold(key, name) })
		if at < 0 {
			at = slices.IndexFunc(current, func(service swarm.Service) bool { return strings.EqualFold(service.Spec.Name, name) })
		}
		switch {
		case at >= 0:
			p.restarting[current[at].ID] = true
		case !p.isInFiles(name):
			p.unmet(fmt.Errorf("force_update: stack %s has no service %s; it has: %s", p.Name, name, strings.Join(slices.Sorted(slices.Values(known)), ", ")))
		}
	}
	return nil
}

// isInFiles reports whether the task deploys a service of that name. A new one starts anyway.
func (p *planner) isInFiles(name string) bool {
	if !p.hasFiles() {
		return false
	}
	for _, service := range p.project.Services {
		if strings.EqualFold(service.Key, name) || strings.EqualFold(service.Spec.Name, name) {
			return true
		}
	}
	return false
}

// restartOrLeave adds a service that no file describes.
func (p *planner) restartOrLeave(service swarm.Service) {
	if p.restarting[service.ID] {
		p.stack.Add(&service, service.Spec).Force = true
	} else {
		p.stack.Leave(service)
	}
}
