package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/docker/docker/api/types/network"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/dockerutil"
)

type planner struct {
	options
	ansible.Plan
	task     *ansible.Task
	engine   *dockerutil.Client
	existing *network.Inspect
	// id is that of the network as it is at each step.
	id string
	// joined are the containers that this task has connected.
	joined []*member
	result result
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	p := &planner{options: opts, task: task, result: result{Actions: []string{}, Differences: []string{}}}
	p.Result = &p.result
	if p.engine, err = opts.Connect(ctx, task); err != nil {
		return nil, err
	}
	p.existing, p.result.Network, err = p.engine.FindNetwork(ctx, opts.Name)
	if p.existing != nil && p.existing.Driver == "" && opts.State == "present" { // It would seem to differ, and be replaced.
		p.existing, p.result.Network, err = p.engine.AwaitNetwork(ctx, p.existing.ID)
	}
	if err != nil {
		return nil, err
	}
	if p.existing != nil {
		p.id, p.Name = p.existing.ID, p.existing.Name
		p.existing.EnableIPv4 = p.result.Network["EnableIPv4"] != false // Engines that cannot switch it off do not report it.
	}
	if task.Diff() || task.CheckMode() || opts.Debug {
		p.DiffKeys = map[string]any{
			"before": map[string]any{"exists": p.existing != nil},
			"after":  map[string]any{"exists": opts.State == "present"},
		}
	}
	if opts.State == "absent" {
		return &p.Plan, p.absent(ctx)
	}
	return &p.Plan, p.present(ctx)
}

func (p *planner) note(format string, args ...any) {
	p.result.Actions = append(p.result.Actions, fmt.Sprintf(format, args...))
}

func (p *planner) absent(ctx context.Context) error {
	if p.result.Network = nil; p.existing == nil {
		return nil
	}
	connected, _, err := p.readMembers(ctx)
	if err != nil {
		return err
	}
	p.Before, p.After = map[string]any{"exists": true}, map[string]any{"exists": false}
	return p.planRemove(ctx, connected, nil)
}

func (p *planner) present(ctx context.Context) error {
	request, err := p.request()
	if err := cmp.Or(p.checkVersions(p.engine), err); err != nil {
		return err
	}
	var current *network.CreateOptions
	if p.existing != nil {
		current = new(withoutAdded(requestFor(*p.existing, p.engine), request))
	}
	kept := p.withoutDropped(request)
	before, after := p.compare(kept, current)
	if current != nil {
		p.result.Differences = append(p.result.Differences, diff.Keys(before, after)...)
	}
	if p.DiffKeys != nil {
		p.DiffKeys["differences"] = originalDifferences(p.result.Differences, kept, p.existing)
	}
	recreates := current != nil && (p.Force || len(p.result.Differences) > 0)
	if recreates || current == nil {
		if err := p.checkCreatable(ctx, request); err != nil {
			return err
		}
	}
	before["exists"], after["exists"] = current != nil, true
	p.Before, p.After = before, after

	var connected, wanted []*member
	if recreates || len(p.Connected) > 0 {
		if connected, wanted, err = p.readMembers(ctx); err != nil {
			return err
		}
		before["connected"], after["connected"] = memberNames(connected), memberNames(wanted)
	}
	switch {
	case recreates:
		if err := p.planRecreate(ctx, connected, wanted, request); err != nil {
			return err
		}
	case current == nil:
		p.Do("creating network "+p.Name, func(ctx context.Context) error { return p.create(ctx, request) })
		p.noteCreated(request)
		fallthrough
	default:
		p.planMembers(connected, wanted, request.IPAM)
	}
	if p.Changes() {
		p.Await("reading network "+p.Name, func(ctx context.Context) (err error) {
			_, p.result.Network, err = p.engine.InspectNetwork(ctx, p.id)
			return err
		})
	}
	return nil
}

func (p *planner) noteCreated(request network.CreateOptions) {
	p.note("Created network %s with driver %s", p.Name, request.Driver)
}

func (p *planner) planRecreate(ctx context.Context, connected, wanted []*member, request network.CreateOptions) error {
	err := p.planRemove(ctx, connected, func(ctx context.Context) error {
		if err := p.create(ctx, request); err != nil {
			return err
		}
		for _, container := range fixedFirst(wanted) {
			if err := p.connect(ctx, container, request.IPAM); err != nil {
				return fmt.Errorf("connecting container %s to network %s: %w", container.name(), p.Name, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	p.noteCreated(request)
	for _, container := range wanted {
		p.note("Connected container %s", container.name())
	}
	return p.warnOfLostMACs(ctx, wanted)
}

func (p *planner) planMembers(connected, wanted []*member, pools *network.IPAM) {
	for _, container := range wanted {
		if !slices.Contains(connected, container) {
			p.note("Connected container %s", container.name())
			p.Do("connecting container "+container.name()+" to network "+p.Name, func(ctx context.Context) error { return p.connect(ctx, container, pools) })
		}
	}
	for _, container := range connected {
		if !slices.Contains(wanted, container) {
			p.note("Disconnected container %s", container.name())
			p.Do("disconnecting container "+container.name()+" from network "+p.Name, func(ctx context.Context) error { return p.disconnect(ctx, container) })
		}
	}
}

func (p *planner) create(ctx context.Context, request network.CreateOptions) (err error) {
	p.id, err = p.engine.CreateNetwork(ctx, p.task, p.Name, request)
	return err
}
