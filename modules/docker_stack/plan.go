package dockerstack

import (
	"context"
	"fmt"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/release"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	engine *docker.Client
	stack  *release.Stack

	// ids holds the id of each network, secret and config by name. For one that
	// is yet to be created the name stands in, until the step that creates it has run.
	ids map[swarmspec.Kind]map[string]string
	// names holds, by its name in the files, the name in the swarm of each secret and config: a version's, or one in another case.
	names map[swarmspec.Kind]map[string]string
	// before and after hold what changes, by section and name.
	before, after map[string]map[string]any
	specs         specDiff
	// restarting holds the ids of the services that force_update restarts.
	restarting map[string]bool
	// lines are what stdout says of each service.
	lines map[*release.Change]string
	// done is what stdout says of the steps that went through.
	done   string
	result result
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	p := &planner{
		options: opts, task: task, lines: map[*release.Change]string{},
		names:  map[swarmspec.Kind]map[string]string{swarmspec.Secret: {}, swarmspec.Config: {}},
		ids:    map[swarmspec.Kind]map[string]string{swarmspec.Network: {}, swarmspec.Secret: {}, swarmspec.Config: {}},
		before: map[string]map[string]any{}, after: map[string]map[string]any{},
	}
	p.Before, p.After, p.Result = p.before, p.after, &p.result
	p.Failed = p.fail
	return &p.Plan, p.withPhrase(p.plan(ctx))
}

func (p *planner) plan(ctx context.Context) (err error) {
	if p.engine, err = p.Connect(ctx, p.task); err != nil {
		return err
	}
	p.stack = &release.Stack{Name: p.Name, Engine: p.engine, Task: p.task, Rollout: p.Options, Keeping: p.Keeping, KeepReplicas: p.KeepReplicas}
	p.stack.Prepare, p.stack.NetworkNames, p.stack.AfterWrite = p.fillIDs, p.networkNames, p.afterWrite
	if p.State == "absent" {
		if err := p.absent(ctx); err != nil {
			return fmt.Errorf("removing stack %s: %w", p.Name, err)
		}
		return nil
	}
	if p.hasFiles() && p.project == nil { // Validate has let a missing file pass.
		p.unmet(p.missingFile)
		return nil
	}
	return p.planning(p.present(ctx))
}

func (p *planner) present(ctx context.Context) error {
	if err := p.stack.Read(ctx); err != nil {
		return err
	}
	current, err := p.listServices(ctx, swarmservice.InStack(p.Name))
	if err != nil {
		return err
	}
	for _, service := range current {
		p.task.NoteVariables(service.Spec)
	}
	add := p.addFromFiles
	if !p.hasFiles() {
		add = p.addWithoutFiles
	}
	if err := p.chooseRestarts(ctx, current); err != nil {
		return err
	}
	if err := add(ctx, current); err != nil {
		return err
	}
	if err := p.planServices(ctx, current); err != nil {
		return err
	}
	if p.Changes() {
		p.result.SpecDiff = p.specs.text(p.task)
	}
	return nil
}

// refuse notes a fault, and lets the planning go on to find the others.
func (p *planner) refuse(fault error) {
	if fault != nil {
		p.Refuse(p.withPhrase(p.planning(fault)))
	}
}

// unmet is [ansible.Task.Unmet] where there is no step to plan: in check mode it predicts a change.
func (p *planner) unmet(cause error) {
	p.refuse(p.task.Unmet(cause))
	p.Do("deploying stack "+p.Name, func(context.Context) error { return cause })
}

// do adds a step, and the line for it in stdout. doing starts with a verb such as "creating".
func (p *planner) do(doing string, run func(context.Context) error) {
	line := asLine(doing)
	p.result.Stdout += line
	p.Do(doing, func(ctx context.Context) error {
		err := run(ctx)
		if err == nil {
			p.done += line
		}
		return p.withPhrase(err)
	})
}

func (p *planner) await(doing string, run func(context.Context) error) {
	p.Await(doing, func(ctx context.Context) error { return p.withPhrase(run(ctx)) })
}

func (p *planner) fail(cause error) {
	p.result.RC, p.result.Stdout, p.result.Stderr = 1, p.done, cause.Error()
	if p.stack == nil || !p.stack.IsSaved() {
		p.result.Release = nil
	}
	if report := p.result.Rollout; report != nil && report.Cause != "" {
		p.result.Stderr = report.Cause
	}
}

// show puts an object into the diff; nil means that it does not exist.
func (p *planner) show(of swarmspec.Kind, name string, before, after map[string]any) {
	put := func(side map[string]map[string]any, object map[string]any) {
		if side[of.Plural()] == nil {
			side[of.Plural()] = map[string]any{}
		}
		if object != nil {
			side[of.Plural()][name] = object
		}
	}
	put(p.before, before)
	put(p.after, after)
}

func asLine(doing string) string { return strings.ToUpper(doing[:1]) + doing[1:] + "\n" }
