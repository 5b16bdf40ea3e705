package dockerswarmservice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/docker/judge"

	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/release"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// besideRollback are the options that say nothing of the service's spec.
type besideRollback struct {
	Name           string `arg:"name"`
	State          string `arg:"state"`
	OmittedOptions string `arg:"omitted_options"`
	RollbackFrom   string `arg:"rollback_from"`
	rollout.Options
	release.Keeping
	docker.Connection
}

// checkImageOrRollback refuses a task that does not say what the service is to run, or says it twice.
func (o options) checkImageOrRollback(task *ansible.Task) error {
	if err := o.CheckKeeping(); err != nil {
		return err
	}
	if !task.Given("rollback_from") {
		if o.State == "present" && o.OmittedOptions != keep && !task.Given("image") {
			return errors.New("state is present but all of the following are missing: image")
		}
		return nil
	}
	if _, err := reference.ParseNormalizedNamed(o.RollbackFrom); err != nil {
		return fmt.Errorf("rollback_from must be an image, not %q: %w", o.RollbackFrom, err)
	}
	var settings []string
	allowed := argspec.For[besideRollback]().Options
	for _, option := range argspec.For[options]().Options {
		if task.Given(option.Name) && !slices.ContainsFunc(allowed, func(other argspec.Option) bool { return other.Name == option.Name }) {
			settings = append(settings, option.Name)
		}
	}
	if o.State == "absent" {
		settings = append(settings, "state=absent")
	}
	if settings != nil {
		return fmt.Errorf("rollback_from restores a whole earlier spec, and cannot be combined with %s", strings.Join(settings, ", "))
	}
	return nil
}

// keptImage stands in for an omitted image. Only resolve_image lets go of the digest, and only if there is a tag.
func (o options) keptImage(current swarm.ServiceSpec) string {
	image := swarmspec.Image(current)
	named, _ := reference.ParseNormalizedNamed(image)
	if _, hasTag := named.(reference.Tagged); hasTag && o.ResolveImage {
		image, _, _ = strings.Cut(image, "@")
	}
	return image
}

// setWanted sets the spec that the change is to reach, and returns all that is wrong with the options.
func (o options) setWanted(ctx context.Context, change *release.Change, alone *release.Stack) []error {
	if o.RollbackFrom != "" {
		if err := alone.ReturnFromImage(ctx, o.RollbackFrom, func(spec swarm.ServiceSpec) bool { return runs(spec, o.RollbackFrom) }); err != nil {
			return []error{err}
		}
		return nil
	}
	b, err := newBuilder(ctx, change, o)
	if err != nil {
		return []error{fmt.Errorf("planning service %s: %w", o.Name, err)}
	}
	change.Wanted = b.wanted(change)
	b.refuseAll(swarmspec.Check(change.Wanted, swarmspec.ServiceOptions))
	b.refuse(judge.CheckKindLabel(change.Wanted))
	return b.faults
}

// runs compares digests if the image has one, and otherwise tags.
func runs(spec swarm.ServiceSpec, image string) bool {
	ours, digest, _ := strings.Cut(swarmspec.Image(spec), "@")
	theirs, wantedDigest, pinned := strings.Cut(image, "@")
	a, errA := reference.ParseNormalizedNamed(ours)
	b, errB := reference.ParseNormalizedNamed(theirs)
	switch {
	case errA != nil || errB != nil:
		return false
	case pinned:
		return a.Name() == b.Name() && digest == wantedDigest
	}
	return reference.TagNameOnly(a).String() == reference.TagNameOnly(b).String()
}

// checkStaysInStack refuses to take a service out of its stack, unless the task says what becomes of omitted settings.
func checkStaysInStack(change *release.Change) error {
	if change.Current == nil || change.Task.Given("omitted_options") {
		return nil
	}
	stack := change.Current.Spec.Labels[swarmspec.StackLabel]
	if stack == "" || change.Wanted.Labels[swarmspec.StackLabel] == stack {
		return nil
	}
	return fmt.Errorf("service %s belongs to stack %s, and this task would take it out and reset the settings that it does not give; "+
		"set omitted_options: keep to change only what it gives, or reset to take the service over", change.Wanted.Name, stack)
}
