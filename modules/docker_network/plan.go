package dockernetwork

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/docker/docker/api/types/network"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

type planner struct {
	options
	ansible.Plan
	task     *ansible.Task
	engine   *docker.Client
	existing *network.Inspect
	// networks are all that the engine has.
	networks []network.Summary
	// old is what a failed re-create puts back: the existing network, or else the one in a note.
	old *network.Inspect
	// noteIDs are the networks that hold a [note], and noted is the endpoints in those.
	noteIDs []string
	noted   map[string]network.EndpointSettings
	// notedID is the id of the network in the newest note.
	notedID string
	// stranded are the containers that a re-create, this one or an interrupted one, has taken off the network.
	stranded []*member
	// done and standing are the actions and the network of a failure's result.
	done     []string
	standing docker.Doc
	// id is that of the network as it is at each step.
	id string
	// joined are the containers that this task has connected.
	joined []*member
	result result
}

func validate(_ *ansible.Task, opts *options) (err error) {
	if opts.State == "present" {
		opts.asked, err = opts.request()
	}
	return errors.Join(docker.NotEmpty("name", opts.Name), err)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	p := &planner{options: opts, task: task, result: result{Actions: []string{}, Differences: []string{}}}
	p.Result = &p.result
	if p.engine, err = opts.Connect(ctx, task); err != nil {
		return nil, err
	}
	p.networks, err = p.engine.ListNetworks(ctx)
	if err != nil {
		return nil, err
	}
	p.existing, p.result.Network, err = p.engine.FindNetworkAmong(ctx, p.networks, opts.Name)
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
	p.old, p.standing = p.existing, p.result.Network
	p.Failed = func(error) { p.result.Actions, p.result.Network = append([]string{}, p.done...), p.standing }
	if err := p.readNotes(p.networks); err != nil {
		return nil, err
	}
	p.Exclusive = len(p.noteIDs) > 0 // Their writer may still be at work.
	if task.Diff() || task.CheckMode() || opts.Debug {
		p.DiffKeys = map[string]any{
			"before": map[string]any{"exists": p.existing != nil},
			"after":  map[string]any{"exists": opts.State == "present"},
		}
	}
	if opts.State == "absent" {
		docker.Predict(task, swarmspec.Network, p.Name, docker.Gone)
		return &p.Plan, p.absent(ctx)
	}
	return &p.Plan, p.present(ctx)
}

// The lines of actions.
const (
	created         = "Created network %s with driver %s"
	removed         = "Removed network %s"
	connectedOne    = "Connected container %s"
	disconnectedOne = "Disconnected container %s"
)

func (p *planner) predict(format string, args ...any) {
	p.result.Actions = append(p.result.Actions, fmt.Sprintf(format, args...))
}

func (p *planner) did(format string, args ...any) {
	p.done = append(p.done, fmt.Sprintf(format, args...))
}

// planTidy removes the notes of a re-create that the steps so far have finished.
func (p *planner) planTidy() {
	if len(p.noteIDs) > 0 {
		p.predict("Finished an interrupted re-create of network %s", p.Name)
		p.Do("finishing the re-create of network "+p.Name, p.removeNotes)
	}
}

func (p *planner) absent(ctx context.Context) error {
	p.result.Network = nil
	if p.existing == nil {
		p.planTidy()
		return nil
	}
	connected, _, err := p.readMembers(ctx)
	if err != nil {
		return err
	}
	p.Before, p.After = map[string]any{"exists": true}, map[string]any{"exists": false}
	return p.planRemove(ctx, connected, nil)
}

func (p *planner) present(ctx context.Context) (err error) {
	request := p.asked
	request.Driver = p.driver()
	var outlook docker.Outlook
	if isSwarmScoped(request) {
		outlook = docker.Usable
	}
	docker.Predict(p.task, swarmspec.Network, p.Name, outlook)
	p.Refuse(p.checkVersions(p.engine), p.checkSwarmKeeps(request))
	var current *network.CreateOptions
	if p.existing != nil {
		current = new(withoutAdded(requestFor(*p.existing, p.engine), request))
	}
	before, after := p.compare(request, current)
	if current != nil {
		p.result.Differences = append(p.result.Differences, diff.Keys(before, after)...)
	}
	if p.DiffKeys != nil {
		p.DiffKeys["differences"] = originalDifferences(p.result.Differences, request, p.existing)
	}
	recreates := p.old != nil && (current == nil || p.Force || len(p.result.Differences) > 0)
	if recreates {
		request = p.withOmitted(request)
	}
	if recreates || current == nil {
		p.checkCreatable(request)
	}
	before["exists"], after["exists"] = current != nil, true
	p.Before, p.After = before, after

	var connected, wanted []*member
	if recreates || len(p.Connected)+len(p.noted) > 0 {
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
		p.predict(created, p.Name, request.Driver)
		fallthrough
	default:
		p.planMembers(connected, wanted, p.pools(request))
		p.planTidy()
	}
	if p.Changes() {
		p.Await("reading network "+p.Name, func(ctx context.Context) (err error) {
			_, p.result.Network, err = p.engine.InspectNetwork(ctx, p.id)
			return err
		})
	}
	return nil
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
	p.predict(created, p.Name, request.Driver)
	for _, container := range wanted {
		p.predict(connectedOne, container.name())
	}
	return p.checkMACs(ctx, wanted)
}

// pools returns where a fixed address may lie: in the old pools, if the re-create was cut off before the old network went.
func (p *planner) pools(request network.CreateOptions) *network.IPAM {
	if p.existing != nil && p.notedID == p.existing.ID {
		return &p.existing.IPAM
	}
	return request.IPAM
}

func (p *planner) planMembers(connected, wanted []*member, pools *network.IPAM) {
	for _, container := range fixedFirst(wanted) {
		if !slices.Contains(connected, container) {
			p.predict(connectedOne, container.name())
			p.showConnected(container, true)
			p.Do("connecting container "+container.name()+" to network "+p.Name, func(ctx context.Context) error { return p.connect(ctx, container, pools) })
		}
	}
	for _, container := range connected {
		if !slices.Contains(wanted, container) {
			p.predict(disconnectedOne, container.name())
			p.showConnected(container, false)
			p.Do("disconnecting container "+container.name()+" from network "+p.Name, func(ctx context.Context) error { return p.disconnect(ctx, container) })
		}
	}
}

// showConnected adds a container to the diff under the original's key.
func (p *planner) showConnected(container *member, isConnected bool) {
	for side, value := range map[string]bool{"before": !isConnected, "after": isConnected} {
		if fields, shown := p.DiffKeys[side].(map[string]any); shown {
			fields["connected."+container.name()] = value
		}
	}
}

func (p *planner) create(ctx context.Context, request network.CreateOptions) (err error) {
	p.id, err = p.engine.CreateNetwork(ctx, p.task, p.Name, request)
	if err == nil {
		p.did(created, p.Name, request.Driver)
	}
	return err
}
