package data

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/record"
	"longshore.containers/moduleutil/docker/release"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// standInPrefix leaves room for a suffix in a name of 64 characters.
func standInPrefix(name string) string { return name[:min(len(name), 50)] }

// A rotation gives a name new content, and at no moment does a service lack its file:
//
//  1. every user moves to a new stand-in, and must come up with it;
//  2. the stand-ins of interrupted runs go;
//  3. the object is replaced;
//  4. the users move back, and the stand-in goes.
//
// A kill may come anywhere, so a stand-in that is found proves nothing while the old object exists.
// Once that is gone, step 2 has made sure that the oldest stand-in is the proven one.

func (p *planner) planReplace(ctx context.Context, old object, wanted swarm.SecretSpec) error {
	p.Found(nil, wanted.Name)
	if err := p.planTrial(ctx, old, wanted); err != nil {
		return err
	}
	doing := fmt.Sprintf("replacing %s %s", p.Kind, p.Name)
	p.plan.Exclusive, p.plan.Serial = true, true
	p.plan.Together(func() {
		p.plan.Do(doing, func(ctx context.Context) error {
			if err := p.store.checkCreate(ctx, wanted); err != nil {
				return notCreated(p.Kind, err)
			}
			return p.remove(ctx, old)
		})
		p.plan.Do(doing, func(ctx context.Context) error {
			created, err := p.create(ctx, wanted)
			p.settle(created)
			return err
		})
		p.plan.Rescue(func(ctx context.Context, cause error) error { return p.putBack(ctx, old, cause) })
	})
	return nil
}

// planMissing creates the object. If a rotation was cut off just after it removed the old one, other content needs a trial of its own.
func (p *planner) planMissing(ctx context.Context, wanted swarm.SecretSpec) error {
	if len(p.standIns) > 0 {
		proven := p.standIns[0]
		if same, _ := Compare(proven.Spec, wanted.Data); !same || templating(proven.Spec) != templating(wanted) {
			if err := p.planTrial(ctx, proven, wanted); err != nil {
				return err
			}
		}
	}
	p.planCreate(wanted)
	return nil
}

func (p *planner) putBack(ctx context.Context, old object, cause error) error {
	if p.Kind == swarmspec.Secret {
		return fmt.Errorf("%w; the old secret is gone, since Swarm never gives its content out: run the task again", cause)
	}
	if _, err := p.create(ctx, old.Spec); err != nil {
		return fmt.Errorf("%w; putting the old config back failed too: %w", cause, err)
	}
	return fmt.Errorf("%w; the old config was put back", cause)
}

// planTrial moves the users of old and of every stand-in to a new stand-in, or else all of them to old.
func (p *planner) planTrial(ctx context.Context, old object, wanted swarm.SecretSpec) error {
	leftovers := p.standIns
	sources := append([]object{old}, leftovers...)
	users, err := p.users(ctx, sources...)
	if err != nil || len(users) == 0 {
		return err
	}
	var jobs []swarm.Service
	for _, user := range users {
		finished, err := release.IsFinishedWork(ctx, p.engine, p.task, user)
		if err != nil {
			return err
		}
		if finished {
			jobs = append(jobs, user)
		}
	}
	if len(jobs) > 0 {
		p.plan.Refuse(p.task.Unmet(fmt.Errorf("replacing %s %s would run the job in %s again; remove the job first, or use rolling_versions", p.Kind, p.Name, names(jobs))))
	}
	wanted.Name = standInPrefix(p.Name) + "_next_" + strings.ToLower(rand.Text()[:6])
	wanted.Labels = maps.Clone(wanted.Labels)
	wanted.Labels[standInLabel] = p.Name
	p.standIns = []object{{Spec: wanted}}
	standIn := &p.standIns[0]
	p.plan.Do(fmt.Sprintf("rotating %s %s", p.Kind, p.Name), func(ctx context.Context) (err error) {
		*standIn, err = p.create(ctx, wanted)
		if err != nil {
			return err
		}
		for _, user := range users { // One at a time, so that bad content stops at the first.
			if err := p.move(ctx, user, sources, *standIn); err != nil {
				return err
			}
		}
		return nil
	})
	p.plan.Rescue(func(ctx context.Context, cause error) error {
		if standIn.ID == "" {
			return cause
		}
		unproven := slices.DeleteFunc(append(slices.Clone(leftovers), *standIn), func(o object) bool { return o.ID == old.ID })
		if err := p.retire(ctx, unproven, old); err != nil {
			return fmt.Errorf("%w; going back to the old content failed too: %w", cause, err)
		}
		return fmt.Errorf("%w; every service has the old content again", cause)
	})
	for _, leftover := range slices.Backward(leftovers) { // The oldest may be the proven one, so it goes last.
		p.planRemove(leftover)
	}
	return nil
}

// planReturn moves the users of every stand-in to the object with the proper name.
func (p *planner) planReturn() {
	if len(p.standIns) == 0 {
		return
	}
	p.plan.Exclusive, p.plan.Serial = true, true // An interrupted run may still be moving services back.
	p.plan.Do(fmt.Sprintf("finishing the rotation of %s %s", p.Kind, p.Name), func(ctx context.Context) error {
		if err := p.retire(ctx, p.standIns, p.target); err != nil {
			return fmt.Errorf("%w; %s stays until the task is run again", err, p.standIns[0].Spec.Name)
		}
		return nil
	})
}

// retire moves whoever uses the stand-ins to their successor, and removes them.
func (p *planner) retire(ctx context.Context, standIns []object, successor object) error {
	p.services = nil
	if _, err := p.users(ctx); err != nil {
		return err
	}
	var failures error
	for _, service := range p.services { // One that fails must not keep the others from proven content.
		involved := uses(service.Spec, standIns...) || service.PreviousSpec != nil && uses(*service.PreviousSpec, standIns...)
		if involved && ctx.Err() == nil {
			failures = errors.Join(failures, p.move(ctx, service, standIns, successor))
		}
	}
	if failures != nil {
		return failures
	}
	for _, standIn := range standIns {
		if err := p.remove(ctx, standIn); err != nil {
			return err
		}
	}
	return nil
}

// move points a service at another object, and waits until it runs with it.
func (p *planner) move(ctx context.Context, user swarm.Service, from []object, to object) error {
	var moving *release.Stack
	err := p.withService(ctx, user.ID, func(ctx context.Context, service *swarm.Service) error {
		p.task.NoteVariables(service.Spec)
		change := &release.Change{Writer: swarmservice.Writer{Engine: p.engine, Task: p.task, Current: service, Wanted: repointed(service.Spec, from, to)}}
		moving = release.Alone(change, p.rolloutOptions(), release.Keeping{})
		return moving.Apply(ctx)
	})
	if err == nil && moving != nil {
		err = moving.Watch(ctx)
	}
	if err == nil && !slices.ContainsFunc(from, func(o object) bool { return o.Spec.Labels[standInLabel] == "" }) {
		err = p.withService(ctx, user.ID, p.forgetPrevious)
	}
	if err != nil {
		p.task.HideVaulted(record.VaultedOf(ctx, p.engine, user.Spec)...)
		return fmt.Errorf("moving service %s to %s: %w", user.Spec.Name, to.Spec.Name, err)
	}
	return nil
}

// forgetPrevious is an update that changes nothing, so that a later rollback does not lead to a stand-in, which will be gone.
func (p *planner) forgetPrevious(ctx context.Context, service *swarm.Service) error {
	return docker.Write(ctx, func(ctx context.Context) error {
		return p.engine.Update(ctx, "/services/"+service.ID, url.Values{"version": {service.Version.String()}}, service.Spec)
	}, nil)
}

// withService reads a service and calls write, again if someone else wrote in between. It skips a service that is gone.
func (p *planner) withService(ctx context.Context, id string, write func(context.Context, *swarm.Service) error) error {
	return ansible.RetryOnConflict(ctx, func(ctx context.Context) error {
		service, err := swarmservice.Find(ctx, p.engine, id)
		if service == nil {
			return err
		}
		return write(ctx, service)
	})
}
