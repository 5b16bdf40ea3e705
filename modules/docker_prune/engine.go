package dockerprune

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/volume"

	"longshore.containers/moduleutil/docker"
)

// anonymousAPI is the first API version in which a prune spares named volumes.
const anonymousAPI = "1.42"

func (p *planner) planContainers(ctx context.Context, s selector) error {
	var going []target
	p.staying = slices.DeleteFunc(p.staying, func(c container.Summary) bool {
		goes := slices.Contains([]string{"created", "exited", "dead"}, c.State) && s.selects(c.Labels, time.Unix(c.Created, 0))
		if goes {
			going = append(going, target{name: c.ID, path: "/containers/" + c.ID})
		}
		return goes
	})
	if !s.sparesMoreThanEngine() {
		p.result.ContainersSpace = p.planPrune("containers", "/containers", s.given.Query(), namesOf(going), &p.result.Containers)
		return nil
	}
	err := p.measure(ctx, "container", going)
	p.result.ContainersSpace = p.planEach("containers", going, &p.result.Containers)
	return err
}

func (p *planner) planVolumes(ctx context.Context, s selector) error {
	var list volume.ListResponse
	if err := p.engine.Get(ctx, "/volumes", nil, &list); err != nil {
		return err
	}
	mounted := map[string]bool{}
	for _, c := range p.staying {
		for _, mount := range c.Mounts {
			mounted[mount.Name] = true
		}
	}
	takesNamed := s.is("all", "true") || !p.engine.Speaks(anonymousAPI)
	var unused []target
	for _, v := range list.Volumes {
		_, isAnonymous := v.Labels["com.docker.volume.anonymous"]
		isPlain := v.Driver == "local" && len(v.Options) == 0
		if isPlain && !mounted[v.Name] && (isAnonymous || takesNamed) && s.selects(v.Labels, time.Time{}) {
			unused = append(unused, target{name: v.Name, path: "/volumes/" + v.Name})
		}
	}
	going, err := p.withoutServicesVolumes(ctx, unused)
	if err != nil {
		return err
	}
	// A volume that a container holds now may be free by the time of the engine's prune, so that is not for a swarm's nodes.
	if !s.sparesMoreThanEngine() && !p.isInSwarm {
		p.result.VolumesSpace = p.planPrune("volumes", "/volumes", s.given.Query(), namesOf(going), &p.result.Volumes)
		return nil
	}
	err = p.measure(ctx, "volume", going)
	p.result.VolumesSpace = p.planEach("volumes", going, &p.result.Volumes)
	return err
}

func (p *planner) planImages(ctx context.Context, s selector) error {
	selected, err := p.selectImages(ctx, s)
	if err != nil {
		return err
	}
	needed, err := p.neededImages(ctx, selected)
	if err != nil {
		return err
	}
	users := slices.Concat(p.staying, needed)
	var going, references []string
	expected := []docker.Doc{}
	for _, candidate := range selected {
		if !slices.ContainsFunc(users, func(c container.Summary) bool { return c.ImageID == candidate.ID }) {
			going, references = append(going, candidate.ID), slices.Concat(references, tagsOf(candidate), []string{candidate.ID})
			expected = append(expected, docker.Doc{"Deleted": candidate.ID})
			continue
		}
		for _, tag := range spareTags(candidate, users) {
			going, references = append(going, tag), append(references, tag)
			expected = append(expected, docker.Doc{"Untagged": tag})
		}
	}
	p.result.Images, p.result.ImagesSpace = []docker.Doc{}, new(uint64)
	if len(p.predict("images", going)) > 0 {
		p.result.Images = expected
	}
	if len(going) == 0 {
		return nil
	}
	if s.sparesMoreThanEngine() || len(needed) > 0 {
		p.Do("pruning images", func(ctx context.Context) error { return p.removeImages(ctx, references) })
		return nil
	}
	p.Do("pruning images", func(ctx context.Context) error {
		answer, isPartial, err := p.prune(ctx, "/images", s.given.Query())
		if isPartial && err == nil {
			answer.ImagesDeleted = expected
		}
		p.result.Images, *p.result.ImagesSpace = append(p.result.Images, answer.ImagesDeleted...), answer.SpaceReclaimed
		return err
	})
	return nil
}

func tagsOf(listed image.Summary) []string {
	return slices.DeleteFunc(slices.Clone(listed.RepoTags), func(tag string) bool { return tag == "<none>:<none>" })
}

// removeImages removes tags and ids one by one. It leaves parents alone, since a filter may spare them.
func (p *planner) removeImages(ctx context.Context, references []string) error {
	before, err := p.diskUsage(ctx, "image")
	if err != nil {
		return err
	}
	for _, name := range references {
		err := p.engine.DeleteWith(ctx, "/images/"+name, url.Values{"noprune": {"1"}})
		switch {
		case docker.IsInUse(err):
		case err != nil:
			return err
		case strings.HasPrefix(name, "sha256:"):
			p.result.Images = append(p.result.Images, docker.Doc{"Deleted": name})
		default:
			p.result.Images = append(p.result.Images, docker.Doc{"Untagged": name})
		}
	}
	after, err := p.diskUsage(ctx, "image")
	if err == nil {
		*p.result.ImagesSpace = uint64(max(before.LayersSize-after.LayersSize, 0))
	}
	return err
}

// selectImages returns the images that the filters select, used or not.
func (p *planner) selectImages(ctx context.Context, s selector) (images []image.Summary, err error) {
	var info struct{ DriverStatus [][2]string }
	if err := p.engine.Get(ctx, "/info", nil, &info); err != nil {
		return nil, err
	}
	// The containerd store has rules of its own for ages and labels, which its list shares. The classic list lacks those filters.
	listsAlike := slices.Contains(info.DriverStatus, [2]string{"driver-type", "io.containerd.snapshotter.v1"})
	narrowed := docker.Filters{}
	if listsAlike {
		maps.Copy(narrowed, s.given)
	}
	narrowed["dangling"] = []string{"true"}
	if s.is("dangling", "false") {
		delete(narrowed, "dangling")
	}
	err = p.engine.Get(ctx, "/images/json", narrowed.Query(), &images)
	return slices.DeleteFunc(images, func(i image.Summary) bool {
		return s.spares(i.Labels) || !listsAlike && !s.selects(i.Labels, time.Unix(i.Created, 0))
	}), err
}

// spareTags returns the tags that an image in use may lose: the engine leaves it at least one.
func spareTags(used image.Summary, users []container.Summary) []string {
	spare := slices.DeleteFunc(slices.Clone(used.RepoTags), func(tag string) bool {
		return slices.ContainsFunc(users, func(c container.Summary) bool { return c.Image == tag || tagOf(c.Image) == tag })
	})
	if len(spare) > 0 && len(spare) == len(used.RepoTags) {
		return spare[1:]
	}
	return spare
}

// tagOf spells an image's name as the engine lists it.
func tagOf(name string) string {
	name, _, _ = strings.Cut(name, "@")
	named, err := reference.ParseNormalizedNamed(name)
	if err != nil {
		return name
	}
	return reference.FamiliarString(reference.TagNameOnly(named))
}
