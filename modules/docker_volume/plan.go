package dockervolume

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/docker/docker/api/types/volume"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
)

type planner struct {
	options
	ansible.Plan
	task     *ansible.Task
	engine   *docker.Client
	existing *volume.Volume
	result   result
}

func validate(task *ansible.Task, opts *options) (err error) {
	hidePasswords(task, docker.Strings(opts.DriverOptions))
	if err := docker.NotEmpty("volume_name", opts.Name); err != nil || opts.State == "absent" {
		return err
	}
	opts.labels, err = docker.Labels("labels", opts.Labels)
	return errors.Join(err, docker.CheckScalars("driver_options", opts.DriverOptions))
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	p := &planner{options: opts, task: task, result: result{Actions: []string{}}}
	p.Result = &p.result
	if p.engine, err = opts.Connect(ctx, task); err != nil {
		return nil, err
	}
	if p.existing, p.result.Volume, err = p.engine.FindVolume(ctx, opts.Name); err != nil {
		return nil, err
	}
	if p.existing != nil {
		hidePasswords(task, p.existing.Options)
		if !task.Given("driver") || p.Driver == "" {
			p.Driver = p.existing.Driver
		}
	}
	if task.Diff() || task.CheckMode() || opts.Debug {
		p.DiffKeys = map[string]any{
			"before": map[string]any{"exists": p.existing != nil},
			"after":  map[string]any{"exists": opts.State == "present"},
		}
	}
	if opts.State == "present" {
		err = p.present()
	} else if p.existing != nil {
		p.result.Volume = nil
		p.Before, p.After = map[string]any{"exists": true}, map[string]any{"exists": false}
		p.planRemove()
	}
	p.Exclusive = p.Changes()
	return &p.Plan, err
}

// password finds one in a driver's option, or among the mount options of a CIFS or Ceph share.
var password = regexp.MustCompile(`(?i)(?:pass|password2?|secret)=([^,]+)`)

func hidePasswords(task *ansible.Task, driverOptions map[string]string) {
	for key, value := range driverOptions {
		for _, match := range password.FindAllStringSubmatch(key+"="+value, -1) {
			task.Hide(match[1])
		}
	}
}

func (p *planner) present() error {
	request := volume.CreateOptions{Name: p.Name, Driver: p.Driver, DriverOpts: docker.Strings(p.DriverOptions), Labels: p.labels}
	before, after := p.compare(request)
	differences := []string{}
	if p.existing != nil {
		differences = append(differences, diff.Keys(before, after)...)
	}
	if p.DiffKeys != nil {
		p.DiffKeys["differences"] = differences
	}
	before["exists"], after["exists"] = p.existing != nil, true
	switch {
	case p.existing == nil:
		p.planCreate(request)
	case p.Recreate == "always", p.Recreate == "options-changed" && len(differences) > 0:
		p.planRecreate(p.withOmitted(request))
	case len(differences) > 0:
		difference := fmt.Errorf("volume %s differs in %s, which Docker cannot change; recreate: options-changed replaces it and loses its data",
			p.Name, strings.Join(differences, ", "))
		if !p.task.Given("recreate") {
			return p.task.Unmet(fmt.Errorf("%w, and recreate: never leaves it", difference))
		}
		p.task.Warn("%v", difference)
		return nil
	}
	p.Before, p.After = before, after
	return nil
}

// withOmitted adds to the request for a successor what the volume has and the task leaves out.
func (p *planner) withOmitted(request volume.CreateOptions) volume.CreateOptions {
	if p.Recreate != "always" || p.Labels == nil {
		request.Labels = docker.Merged(p.existing.Labels, request.Labels)
	}
	if !p.task.Given("driver_options") && untagged(p.Driver) == untagged(p.existing.Driver) {
		request.DriverOpts = p.existing.Options
	}
	return request
}

// compare returns the settings that the task gives, as they are and as they should be.
func (p *planner) compare(request volume.CreateOptions) (before, after map[string]any) {
	before, after = map[string]any{}, flatten(request)
	if p.existing == nil {
		return before, after
	}
	before = flatten(requestFor(p.existing))
	maps.DeleteFunc(before, func(key string, _ any) bool { return after[key] == nil })
	return before, after
}

func requestFor(existing *volume.Volume) volume.CreateOptions {
	return volume.CreateOptions{Name: existing.Name, Driver: existing.Driver, DriverOpts: existing.Options, Labels: existing.Labels}
}

func flatten(request volume.CreateOptions) map[string]any {
	flat := map[string]any{"driver": untagged(request.Driver)}
	for key, value := range request.DriverOpts {
		flat["driver_options."+key] = value
	}
	for key, value := range request.Labels {
		flat["labels."+key] = value
	}
	return flat
}

// untagged drops the tag that the engine adds to a plugin's name.
func untagged(driver string) string { return strings.TrimSuffix(driver, ":latest") }

func (p *planner) planCreate(request volume.CreateOptions) {
	p.Refuse(checkLocal(request))
	p.result.Actions = append(p.result.Actions, fmt.Sprintf("Created volume %s with driver %s", p.Name, p.Driver))
	p.Do("creating volume "+p.Name, func(ctx context.Context) error { return p.create(ctx, request) })
}

func (p *planner) planRemove() {
	p.Check(p.checkUnused)
	p.result.Actions = append(p.result.Actions, "Removed volume "+p.Name)
	p.Do("removing volume "+p.Name, func(ctx context.Context) error { return p.engine.Delete(ctx, "/volumes/"+p.Name) })
}

func (p *planner) planRecreate(request volume.CreateOptions) {
	p.Check(p.checkDriver)
	p.Together(func() {
		p.planRemove()
		p.planCreate(request)
	})
	p.Rescue(func(ctx context.Context, cause error) error {
		left, _, err := p.engine.FindVolume(ctx, p.Name)
		if err != nil || left != nil {
			return errors.Join(cause, err)
		}
		if err := p.create(ctx, requestFor(p.existing)); err != nil {
			return fmt.Errorf("%w; the old volume is gone, and putting it back failed too: %w", cause, err)
		}
		return fmt.Errorf("%w; the volume is back with its old settings, but without the data that its driver removed", cause)
	})
}

// create may be repeated: the engine answers with the volume that has the name.
func (p *planner) create(ctx context.Context, request volume.CreateOptions) error {
	return docker.Write(ctx, func(ctx context.Context) error {
		p.result.Volume = nil
		return p.engine.Post(ctx, "/volumes/create", nil, nil, request, &p.result.Volume)
	}, nil)
}
