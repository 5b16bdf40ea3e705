package dockerstack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"longshore.containers/moduleutil/docker/record"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/wait"
)

// networkRelease is how long Swarm may take to let go of a network once the tasks on it have stopped.
var networkRelease = wait.Poll{Timeout: 5 * time.Second}

// object is a network, a secret or a config, as far as removing it goes.
type object struct {
	ID, Name string
	Spec     swarm.Annotations
	kind     swarmspec.Kind
}

func (p *planner) absent(ctx context.Context) error {
	services, err := p.listServices(ctx, swarmservice.InStack(p.Name))
	if err != nil {
		return err
	}
	objects, err := p.listObjects(ctx, swarmspec.Secret, swarmspec.Config, swarmspec.Network)
	if err != nil {
		return err
	}
	records, err := record.IDsOfStack(ctx, p.engine, p.Name)
	if err := docker.UnlessNoSwarm(p.task, err); err != nil {
		return err
	}
	if p.AbsentRetries <= 0 && len(objects) > 0 {
		if err := p.checkUnused(ctx, objects); err != nil {
			return err
		}
	}
	record.PlanRemoval(p.task, &p.Plan, p.engine, records) // First, so that a deploy that is still waiting puts nothing back.
	exists := map[string]any{"exists": true}
	for _, service := range services {
		p.show(swarmspec.Service, service.Spec.Name, exists, nil)
		p.do("removing service "+service.Spec.Name, func(ctx context.Context) error { return p.engine.Delete(ctx, "/services/"+service.ID) })
	}
	hasNetworks := slices.ContainsFunc(objects, func(o object) bool { return o.kind == swarmspec.Network })
	if hasNetworks || p.Waits() && len(services)+len(objects) > 0 {
		p.await("waiting for the tasks of stack "+p.Name+" to stop", p.stack.AwaitStopped)
	}
	for _, o := range objects {
		p.show(o.kind, o.Name, exists, nil)
		p.do(fmt.Sprintf("removing %s %s", o.kind, o.Name), func(ctx context.Context) error { return p.remove(ctx, o) })
	}
	if hasNetworks {
		p.await("waiting for the networks of stack "+p.Name+" to go", func(ctx context.Context) error {
			return wait.Poll{Timeout: p.Options.Timeout(), MaxPause: time.Second}.Until(ctx, func(ctx context.Context) (bool, error) {
				left, err := p.listObjects(ctx, swarmspec.Network)
				return len(left) == 0, err
			})
		})
	}
	p.result.Msg = p.result.Stdout
	return nil
}

func (p *planner) listObjects(ctx context.Context, kinds ...swarmspec.Kind) (all []object, err error) {
	for _, of := range kinds {
		if of == swarmspec.Config && !p.engine.Speaks("1.30") {
			continue
		}
		var objects []object
		if err := docker.UnlessNoSwarm(p.task, p.engine.Get(ctx, of.Path(), swarmservice.InStack(p.Name), &objects)); err != nil {
			return nil, fmt.Errorf("listing %s: %w", of.Plural(), err)
		}
		for i, o := range objects {
			objects[i].kind, objects[i].Name = of, cmp.Or(o.Name, o.Spec.Name)
		}
		slices.SortFunc(objects, func(a, b object) int { return strings.Compare(a.Name, b.Name) })
		all = append(all, objects...)
	}
	return all, nil
}

// checkUnused fails if a service outside the stack would keep one of the objects from being removed.
func (p *planner) checkUnused(ctx context.Context, objects []object) error {
	services, err := p.listServices(ctx, nil)
	if err != nil {
		return err
	}
	var uses []string
	for _, service := range slices.DeleteFunc(services, func(s swarm.Service) bool { return s.Spec.Labels[swarmspec.StackLabel] == p.Name }) {
		swarmspec.MoveNetworks(&service.Spec)
		for _, used := range swarmspec.References(service.Spec) {
			if i := slices.IndexFunc(objects, func(o object) bool { return o.ID == *used.ID }); i >= 0 {
				uses = append(uses, fmt.Sprintf("%s %s is in use by service %s", objects[i].kind, objects[i].Name, service.Spec.Name))
			}
		}
	}
	if len(uses) == 0 {
		return nil
	}
	return p.task.Unmet(fmt.Errorf("%s; nothing was removed", strings.Join(uses, ", ")))
}

func (p *planner) remove(ctx context.Context, o object) error {
	isHeld := func(err error) bool {
		return docker.IsHeldByTask(err) || docker.IsHeldByContainer(err)
	}
	for retries := p.AbsentRetries; ; retries-- {
		err := networkRelease.Retry(ctx, docker.OrOutage(isHeld), func(ctx context.Context) error { return p.engine.Delete(ctx, o.kind.Path()+"/"+o.ID) })
		if err == nil || retries <= 0 {
			return err
		}
		if err := wait.Sleep(ctx, wait.Seconds(p.AbsentRetriesInterval)); err != nil {
			return err
		}
	}
}
