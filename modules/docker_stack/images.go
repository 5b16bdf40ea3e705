package dockerstack

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker/registry"
	"longshore.containers/moduleutil/docker/release"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

const parallelLookups = 8

// pinImages settles each service's image as resolve_image says, with one lookup for each distinct image.
func (p *planner) pinImages(ctx context.Context, changes []*release.Change) error {
	always := p.ResolveImage == "" || p.ResolveImage == "always"
	users := map[string][]*release.Change{}
	for _, change := range changes {
		image := swarmspec.Image(change.Wanted)
		if _, err := p.stack.Auth(image); err != nil {
			return err
		}
		keepImageLabel(change, always)
		named := change.Current != nil && change.Current.Spec.Labels[swarmspec.ImageLabel] == change.Wanted.Labels[swarmspec.ImageLabel]
		switch {
		case named && (!always || strings.Contains(image, "@") && swarmspec.SameImage(image, swarmspec.Image(change.Current.Spec))):
			pin(change, swarmspec.Image(change.Current.Spec), platformsOf(change.Current.Spec))
		case p.ResolveImage != "never" && p.engine.Speaks("1.30"):
			users[image] = append(users[image], change)
		}
	}
	_, err := ansible.Map(ctx, slices.Sorted(maps.Keys(users)), parallelLookups, func(ctx context.Context, image string) (struct{}, error) {
		auth, _ := p.stack.Auth(image)
		pinned, platforms, err := registry.ResolveImage(ctx, p.engine, image, auth)
		if err != nil { // As in Docker: the nodes may have the image, or a way to it.
			p.task.Warn("%v; a service that is deployed without a digest may run different versions on different nodes", err)
			return struct{}{}, ctx.Err()
		}
		for _, change := range users[image] {
			pin(change, pinned, platforms)
		}
		return struct{}{}, nil
	})
	return err
}

// keepImageLabel makes it no change that the files name the very digest which a service runs. A label that names
// another tag, as after an update by hand, stays only where no later choice of an image goes by it.
func keepImageLabel(change *release.Change, resolvesAlways bool) {
	running := swarmspec.OrZero(change.Current).Spec
	tag, _, isPinned := strings.Cut(swarmspec.Image(running), "@")
	label, isLabelled := running.Labels[swarmspec.ImageLabel]
	switch {
	case !isPinned, !swarmspec.SameImage(swarmspec.Image(change.Wanted), swarmspec.Image(running)):
	case !isLabelled:
		delete(change.Wanted.Labels, swarmspec.ImageLabel)
	case resolvesAlways, swarmspec.SameImage(label, tag):
		change.Wanted.Labels[swarmspec.ImageLabel] = label
	}
}

func pin(change *release.Change, image string, platforms []swarm.Platform) {
	change.Wanted.TaskTemplate.ContainerSpec.Image, change.Wanted.TaskTemplate.Placement.Platforms = image, platforms
}

func platformsOf(spec swarm.ServiceSpec) []swarm.Platform {
	if spec.TaskTemplate.Placement == nil {
		return nil
	}
	return spec.TaskTemplate.Placement.Platforms
}
