package data

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"longshore.containers/moduleutil/docker/record"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

func (p *planner) present(ctx context.Context) (err error) {
	wanted := p.wanted()
	creates := len(p.versions) == 0
	if creates {
		p.plan.After = p.shown(wanted, "(hidden)")
		err = p.planMissing(ctx, wanted)
	} else {
		creates, err = p.planChange(ctx, p.standing, wanted)
	}
	if err != nil {
		return err
	}
	p.planReturn()
	if !p.RollingVersions {
		return nil
	}
	return p.planOldVersions(ctx, creates)
}

// planOldVersions removes the versions beyond versions_to_keep, and salts the hashes of the others.
func (p *planner) planOldVersions(ctx context.Context, creates bool) error {
	old := p.versions
	if !creates {
		old = old[:len(old)-1]
	}
	surplus := 0
	if p.VersionsToKeep >= 0 && (creates || p.task.Given("versions_to_keep")) {
		surplus = len(old) + 1 - max(p.VersionsToKeep, 1)
	}
	for i, version := range old {
		if i < surplus {
			isNeeded, err := p.isNeeded(ctx, version)
			if err != nil {
				return err
			}
			if !isNeeded {
				p.planRemove(version)
				continue
			}
		}
		if p.Kind == swarmspec.Secret && HasPlainHash(version.Spec) {
			p.planRelabel(version, Salted(version.Spec))
		}
	}
	return nil
}

func (p *planner) planChange(ctx context.Context, current object, wanted swarm.SecretSpec) (creates bool, err error) {
	p.settle(current)
	same, known := Compare(current.Spec, wanted.Data)
	differs := known && !same || IsRefuted(current, wanted.Data)
	replaces := p.Force || differs || templating(current.Spec) != templating(wanted)
	relabels := !diff.Equal(p.shown(current.Spec, "")["labels"], p.shown(wanted, "")["labels"])
	needsHash := p.Kind == swarmspec.Secret && (!known || HasPlainHash(current.Spec))
	if !replaces && !relabels && !needsHash {
		return false, nil
	}
	p.plan.Before, p.plan.After = p.shown(current.Spec, "(hidden)"), p.shown(wanted, "(hidden)")
	switch {
	case differs || p.Force:
		p.plan.After = p.shown(wanted, "(hidden, new)")
	case !known:
		p.plan.Before = p.shown(current.Spec, "(hidden, not compared yet)")
	}
	switch {
	case p.RollingVersions && (replaces || relabels):
		p.planCreate(wanted)
		return true, nil
	case replaces:
		return true, p.planReplace(ctx, current, wanted)
	case p.RollingVersions:
		wanted = Series{Name: p.Name}.Version(wanted, current.Spec.Name)
		p.plan.After = p.shown(wanted, "(hidden)")
	}
	p.planRelabel(current, wanted)
	return false, nil
}

// planRelabel changes labels in place. Swarm compares the content that comes with them, so a hash that it accepts is true.
// If it objects, the next plan knows that the content differs.
func (p *planner) planRelabel(current object, wanted swarm.SecretSpec) {
	p.plan.Do(fmt.Sprintf("changing the labels of %s %s", p.Kind, current.Spec.Name), func(ctx context.Context) error {
		err := p.store.Relabel(ctx, current, wanted)
		if docker.IsImmutable(err) {
			return ansible.Conflict(err)
		}
		return err
	})
}

func templating(spec swarm.SecretSpec) string {
	if spec.Templating == nil {
		return ""
	}
	return spec.Templating.Name
}

func (p *planner) shown(spec swarm.SecretSpec, hidden string) map[string]any {
	spec.Labels = maps.Clone(spec.Labels)
	delete(spec.Labels, versionLabel)
	shown := p.store.Shown(spec, hidden)
	shown["name"] = spec.Name
	if spec.Labels[swarmspec.StackLabel] != "" { // The stack's file may be under Ansible Vault.
		shown["data"] = hidden
	}
	return shown
}

func (p *planner) settle(target object) {
	p.target = target
	if target.ID == "" {
		p.Found(nil, target.Spec.Name)
	} else {
		p.Found(&target.ID, target.Spec.Name)
	}
}

func (p *planner) planCreate(spec swarm.SecretSpec) {
	p.settle(object{Spec: spec})
	docker.Predict(p.task, p.Kind, spec.Name, docker.Usable)
	p.plan.Do(fmt.Sprintf("creating %s %s", p.Kind, spec.Name), func(ctx context.Context) error {
		created, err := p.create(ctx, spec)
		p.settle(created)
		return err
	})
}

func (p *planner) planRemove(old object) {
	p.plan.Do(fmt.Sprintf("removing %s %s", p.Kind, old.Spec.Name), func(ctx context.Context) error { return p.remove(ctx, old) })
}

func (p *planner) isNeeded(ctx context.Context, old object) (bool, error) {
	users, err := p.users(ctx, old)
	if len(users) > 0 {
		p.task.Warn("%s %s is kept beyond versions_to_keep, because it is in use by %s", p.Kind, old.Spec.Name, names(users))
	}
	if err == nil && p.needs.IDs == nil {
		p.needs, err = record.AllNeeds(ctx, p.engine, p.services, nil)
	}
	return p.needs.IDs[old.ID], err
}

func (p *planner) absent(ctx context.Context) error {
	docker.Predict(p.task, p.Kind, p.Name, docker.Gone)
	for _, old := range slices.Concat(p.standIns, p.versions) {
		users, err := p.users(ctx, old)
		if err != nil {
			return err
		}
		if len(users) > 0 {
			p.plan.Refuse(p.task.Unmet(p.inUse(old, users)))
		}
		p.plan.Before = p.shown(old.Spec, "(hidden)")
		p.planRemove(old)
	}
	return nil
}

func (p *planner) rolloutOptions() rollout.Options {
	return rollout.Options{Wait: true, WaitTimeout: p.WaitTimeout}
}
