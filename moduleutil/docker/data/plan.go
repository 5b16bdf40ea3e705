package data

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/docker/docker/api/types/swarm"

	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

func (p *planner) present(ctx context.Context) error {
	wanted, err := p.wanted()
	if err != nil {
		return err
	}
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
	if !p.RollingVersions || p.VersionsToKeep < 0 {
		return nil
	}
	kept := max(p.VersionsToKeep, 1)
	if creates {
		kept--
	}
	return p.prune(ctx, p.versions[:max(len(p.versions)-kept, 0)])
}

func (p *planner) planChange(ctx context.Context, current object, wanted swarm.SecretSpec) (creates bool, err error) {
	p.settle(current)
	sameData, tracked := Compare(current.Spec, wanted.Data)
	replaces := p.Force || tracked && !sameData || p.Kind == swarmspec.Config && templating(current.Spec) != p.TemplateDriver
	relabels := false
	for key := range p.Labels {
		value, ok := current.Spec.Labels[key]
		relabels = relabels || key != plainLabel && key != versionLabel && (!ok || value != wanted.Labels[key])
	}
	if !replaces && !relabels {
		if !sameData {
			p.task.Warn("'%s' label not found, so the content of %s %s is left as it is; force: true replaces it", plainLabel, p.Kind, current.Spec.Name)
		}
		return false, nil
	}
	p.plan.Before, p.plan.After = p.shown(current.Spec, "(hidden)"), p.shown(wanted, "(hidden)")
	if !sameData || p.Force {
		p.plan.After = p.shown(wanted, "(hidden, new)")
	}
	switch {
	case p.RollingVersions:
		p.planCreate(wanted)
	case !replaces && sameData:
		relabelled := current.Spec
		relabelled.Labels = wanted.Labels
		p.plan.Do(fmt.Sprintf("changing the labels of %s %s", p.Kind, p.Name), func(ctx context.Context) error { return p.store.Relabel(ctx, current, relabelled) })
		return false, nil
	default:
		err = p.planReplace(ctx, current, wanted)
	}
	return true, err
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
	p.plan.Do(fmt.Sprintf("creating %s %s", p.Kind, spec.Name), func(ctx context.Context) error {
		created, err := p.create(ctx, spec)
		p.settle(created)
		return err
	})
}

func (p *planner) planRemove(old object) {
	p.plan.Do(fmt.Sprintf("removing %s %s", p.Kind, old.Spec.Name), func(ctx context.Context) error { return p.remove(ctx, old) })
}

func (p *planner) prune(ctx context.Context, surplus []object) error {
	for _, old := range surplus {
		users, err := p.users(ctx, old)
		if err != nil {
			return err
		}
		if len(users) > 0 {
			p.task.Warn("%s %s is kept beyond versions_to_keep, because it is in use by %s", p.Kind, old.Spec.Name, names(users))
		} else if !swarmservice.NeedsOf(p.services).IDs[old.ID] {
			p.planRemove(old)
		}
	}
	return nil
}

func (p *planner) absent(ctx context.Context) error {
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
