package dockerswarmservice

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// validate lays the options over a blank spec and checks that. The plan lays them over the service's
// own, where they may clash with a setting that is kept.
func validate(task *ansible.Task, opts *options) error {
	if err := cmp.Or(opts.foldFlat(), opts.checkImageOrRollback(task)); err != nil {
		return err
	}
	if opts.State == "absent" || opts.RollbackFrom != "" {
		return swarmservice.CheckName(opts.Name)
	}
	if task.Given("image") && strings.TrimSpace(opts.Image) == "" {
		return errors.New("image must not be empty")
	}
	var envErr, networksErr error
	opts.env, envErr = parseEnv(opts.Env, opts.EnvFiles)
	opts.attachments, networksErr = parseNetworks(opts.Networks)
	task.NoteVariables(map[string]any{"env": opts.env})

	b := &builder{options: opts.assumingTheBest(task)}
	b.fail(envErr)
	b.fail(networksErr)
	spec := b.over(swarm.ServiceSpec{})
	if err := swarmspec.CheckSize(spec); err != nil { // Planning it would take long.
		return errors.Join(append(b.faults, err)...)
	}
	b.refuseAll(swarmspec.Check(spec, swarmspec.ServiceOptions))
	if swarmservice.CheckName(opts.Name) != nil { // The plan could not look the service up.
		return errors.Join(b.faults...)
	}
	task.Refuse(b.faults...)
	return nil
}

// assumingTheBest fills in the omitted settings that an existing service may have, and that would make the task right.
func (o options) assumingTheBest(task *ansible.Task) options {
	if o.OmittedOptions == keep && !task.Given("mode") && o.MaxConcurrent != nil {
		o.Mode = swarmspec.ReplicatedJob
	}
	o.Publish = slices.Clone(o.Publish)
	for i := range o.Publish {
		o.Publish[i].Mode = cmp.Or(o.Publish[i].Mode, string(swarm.PortConfigPublishModeHost))
	}
	return o
}
