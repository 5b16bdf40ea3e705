package dockerprune

import (
	"context"
	"maps"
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

func (p *planner) planContainers(_ context.Context, s selector) error {
	var going []string
	p.staying = slices.DeleteFunc(p.staying, func(c container.Summary) bool {
		goes := slices.Contains([]string{"created", "exited", "dead"}, c.State) && s.selects(c.Labels, time.Unix(c.Created, 0))
		if goes {
			going = append(going, c.ID)
		}
		return goes
	})
	p.result.ContainersSpace = p.planNames("containers", "/containers", s.given.Query(), going, &p.result.Containers)
	return nil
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
	var going []string
	for _, v := range list.Volumes {
		_, isAnonymous := v.Labels["com.docker.volume.anonymous"]
		isPlain := v.Driver == "local" && len(v.Options) == 0
		if isPlain && !mounted[v.Name] && (isAnonymous || takesNamed) && s.selects(v.Labels, time.Time{}) {
			going = append(going, v.Name)
		}
	}
	p.result.VolumesSpace = p.planNames("volumes", "/volumes", s.given.Query(), going, &p.result.Volumes)
	return nil
}

func (p *planner) planImages(ctx context.Context, s selector) error {
	selected, err := p.selectImages(ctx, s)
	if err != nil {
		return err
	}
	var going []string
	expected := []docker.Doc{}
	for _, candidate := range selected {
		if !slices.ContainsFunc(p.staying, func(c container.Summary) bool { return c.ImageID == candidate.ID }) {
			going = append(going, candidate.ID)
			expected = append(expected, docker.Doc{"Deleted": candidate.ID})
			continue
		}
		for _, tag := range p.spareTags(candidate) {
			going = append(going, tag)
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
	return slices.DeleteFunc(images, func(i image.Summary) bool { return !listsAlike && !s.selects(i.Labels, time.Unix(i.Created, 0)) }), err
}

// spareTags returns the tags that an image in use may lose: the engine leaves it at least one.
func (p *planner) spareTags(used image.Summary) []string {
	spare := slices.DeleteFunc(slices.Clone(used.RepoTags), func(tag string) bool {
		return slices.ContainsFunc(p.staying, func(c container.Summary) bool { return c.Image == tag || tagOf(c.Image) == tag })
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
