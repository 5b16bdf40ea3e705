package swarmdata

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/swarmutil"
	"longshore.containers/moduleutil/wait"
)

// standInPrefix leaves room for a suffix in a name of 64 characters.
func standInPrefix(name string) string { return name[:min(len(name), 50)] }

// planReplace gives a name new content. Services that use it move to a stand-in
// with that content first, and [planner.planReturn] moves them back, so that at
// no moment does one lack its file.
func (p *planner) planReplace(ctx context.Context, old object, wanted swarm.SecretSpec) error {
	users, err := p.users(ctx, old)
	if err != nil {
		return err
	}
	if jobs := slices.DeleteFunc(slices.Clone(users), func(user swarm.Service) bool { return !swarmutil.IsJob(user.Spec) }); len(jobs) > 0 {
		err := fmt.Errorf("replacing %s %s would run the job in %s again; remove the job first, or use rolling_versions", p.Kind, p.Name, names(jobs))
		if err := p.task.Unmet(err); err != nil {
			return err
		}
	}
	p.Found(nil, wanted.Name)
	if len(users) > 0 {
		p.planStandIn(old, wanted, users)
	}
	p.plan.Do(fmt.Sprintf("replacing %s %s", p.Kind, p.Name), func(ctx context.Context) error {
		if err := p.check(ctx, wanted); err != nil {
			return err
		}
		ctx = context.WithoutCancel(ctx) // A signal must not come between the two calls.
		if err := p.remove(ctx, old); err != nil {
			return err
		}
		created, err := p.create(ctx, wanted)
		if p.settle(created); err != nil {
			return p.putBack(ctx, old, err)
		}
		return nil
	})
	return nil
}

func (p *planner) putBack(ctx context.Context, old object, cause error) error {
	if p.Kind == Secret {
		return fmt.Errorf("%w; the old secret is gone, since Swarm never gives its content out: run the task again", cause)
	}
	if _, err := p.create(ctx, old.Spec); err != nil {
		return fmt.Errorf("%w; putting the old config back failed too: %w", cause, err)
	}
	return fmt.Errorf("%w; the old config was put back", cause)
}

func (p *planner) planStandIn(old object, wanted swarm.SecretSpec, users []swarm.Service) {
	wanted.Name, wanted.Labels = standInPrefix(p.Name)+"_next_"+strings.ToLower(rand.Text()[:6]), maps.Clone(wanted.Labels)
	wanted.Labels[standInLabel] = p.Name
	p.standIns = append(p.standIns, object{Spec: wanted})
	standIn := &p.standIns[len(p.standIns)-1]
	p.plan.Do(fmt.Sprintf("rotating %s %s", p.Kind, p.Name), func(ctx context.Context) (err error) {
		if *standIn, err = p.create(ctx, wanted); err != nil {
			return err
		}
		return p.moveAll(ctx, users, old, *standIn)
	})
	p.plan.Rescue(func(ctx context.Context, cause error) error {
		if standIn.ID == "" {
			return cause
		}
		if err := p.retire(ctx, *standIn, old); err != nil {
			return fmt.Errorf("%w; going back to the old content failed too: %w", cause, err)
		}
		return fmt.Errorf("%w; every service has the old content again", cause)
	})
}

// planReturn moves the users of every stand-in to the object with the proper name.
func (p *planner) planReturn() {
	for i := range p.standIns {
		p.plan.Do(fmt.Sprintf("finishing the rotation of %s %s", p.Kind, p.Name), func(ctx context.Context) error {
			if err := p.retire(ctx, p.standIns[i], p.target); err != nil {
				return fmt.Errorf("%w; %s stays until the task is run again", err, p.standIns[i].Spec.Name)
			}
			return nil
		})
	}
}

// retire moves whoever uses a stand-in to its successor, and removes it.
func (p *planner) retire(ctx context.Context, standIn, successor object) error {
	p.services = nil
	if _, err := p.users(ctx, standIn); err != nil {
		return err
	}
	involved := slices.DeleteFunc(slices.Clone(p.services), func(service swarm.Service) bool {
		return !p.uses(service.Spec, standIn) && (service.PreviousSpec == nil || !p.uses(*service.PreviousSpec, standIn))
	})
	if err := p.moveAll(ctx, involved, standIn, successor); err != nil {
		return err
	}
	return p.remove(ctx, standIn)
}

// moveAll takes one service at a time, so that bad content stops at the first.
func (p *planner) moveAll(ctx context.Context, services []swarm.Service, from, to object) error {
	for _, service := range services {
		if err := p.move(ctx, service.ID, from, to); err != nil {
			return fmt.Errorf("moving service %s to %s: %w", service.Spec.Name, to.Spec.Name, err)
		}
	}
	return nil
}

func (p *planner) move(ctx context.Context, serviceID string, from, to object) error {
	var change *swarmutil.Change
	err := p.withService(ctx, serviceID, func(ctx context.Context, service *swarm.Service) error {
		change = &swarmutil.Change{Engine: p.engine, Task: p.task, Current: service, Wanted: swarmutil.Clone(service.Spec), Rollout: p.rolloutOptions()}
		p.eachReference(change.Wanted, func(id, name *string) {
			if *id == from.ID {
				*id, *name = to.ID, to.Spec.Name
			}
		})
		return change.Apply(ctx)
	})
	if err != nil || change == nil {
		return err
	}
	if _, err := change.Target().Watch(ctx, p.task); err != nil || from.Spec.Labels[standInLabel] == "" {
		return err
	}
	// An update that changes nothing, so that a later rollback does not lead to the stand-in, which will be gone.
	return p.withService(ctx, serviceID, func(ctx context.Context, service *swarm.Service) error {
		return dockerutil.Write(ctx, func(ctx context.Context) error {
			return p.engine.Update(ctx, "/services/"+serviceID, map[string][]string{"version": {service.Version.String()}}, service.Spec)
		}, nil)
	})
}

// withService reads a service and calls write, again if someone else wrote in between. It skips a service that is gone.
func (p *planner) withService(ctx context.Context, id string, write func(context.Context, *swarm.Service) error) error {
	err := wait.Poll{Timeout: 10 * time.Second}.Retry(ctx, dockerutil.IsOutOfSequence, func(ctx context.Context) error {
		service, err := swarmutil.FindService(ctx, p.engine, id)
		if service == nil {
			return err
		}
		return write(ctx, service)
	})
	if dockerutil.IsOutOfSequence(err) { // Planning again would start a second rotation.
		return errors.New(err.Error())
	}
	return err
}

func (p *planner) eachReference(spec swarm.ServiceSpec, visit func(id, name *string)) {
	container := spec.TaskTemplate.ContainerSpec
	switch {
	case container == nil:
	case p.Kind == Secret:
		for _, reference := range container.Secrets {
			visit(&reference.SecretID, &reference.SecretName)
		}
	default:
		for _, reference := range container.Configs {
			visit(&reference.ConfigID, &reference.ConfigName)
		}
	}
}

func (p *planner) uses(spec swarm.ServiceSpec, used object) (found bool) {
	p.eachReference(spec, func(id, _ *string) { found = found || *id == used.ID })
	return found
}

func (p *planner) users(ctx context.Context, used object) ([]swarm.Service, error) {
	if p.services == nil {
		if err := p.engine.Get(ctx, "/services", nil, &p.services); err != nil {
			return nil, fmt.Errorf("listing the services that use %s %s: %w", p.Kind, used.Spec.Name, err)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.services), func(service swarm.Service) bool { return !p.uses(service.Spec, used) }), nil
}

// neededForRollback reports whether an unfinished update could still go back to a version.
func (p *planner) neededForRollback(old object) bool {
	return slices.ContainsFunc(p.services, func(service swarm.Service) bool {
		update := service.UpdateStatus
		unfinished := update != nil && (update.State == swarm.UpdateStateUpdating || update.State == swarm.UpdateStatePaused)
		return unfinished && service.PreviousSpec != nil && p.uses(*service.PreviousSpec, old)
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
