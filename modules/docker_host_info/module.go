// Describe a Docker engine, and list its containers, images, networks and volumes.
//
// It fails if the engine does not answer, but even then returns `can_talk_to_docker`.
package dockerhostinfo

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
)

// Module is docker_host_info.
var Module = ansible.Module[options]{Name: "docker_host_info", Validate: validate, Plan: plan}

type options struct {
	// Whether to return `containers`.
	Containers bool `arg:"containers" default:"false"`
	// Whether `containers` has those that do not run too.
	ContainersAll bool `arg:"containers_all" default:"false"`
	// Filters of `docker ps`, such as `name` or `label`, each with a value or a list of them.
	ContainersFilters map[string]any `arg:"containers_filters"`
	// Whether to return `images`.
	Images bool `arg:"images" default:"false"`
	// Filters of `docker image ls`, such as `reference` or `dangling`, each with a value or a list of them.
	ImagesFilters map[string]any `arg:"images_filters"`
	// Whether to return `networks`.
	Networks bool `arg:"networks" default:"false"`
	// Filters of `docker network ls`, such as `driver` or `scope`, each with a value or a list of them.
	NetworksFilters map[string]any `arg:"networks_filters"`
	// Whether to return `volumes`.
	Volumes bool `arg:"volumes" default:"false"`
	// Filters of `docker volume ls`, such as `name` or `dangling`, each with a value or a list of them.
	VolumesFilters map[string]any `arg:"volumes_filters"`
	// Whether to return `disk_usage`.
	DiskUsage bool `arg:"disk_usage" default:"false"`
	// Whether the lists and `disk_usage` hold the API's whole objects in place of summaries.
	Verbose bool `arg:"verbose_output" default:"false"`

	docker.Connection
}

type result struct {
	// Whether the engine answered.
	CanTalk bool `json:"can_talk_to_docker" returned:"always" failure:"keep"`
	// The engine under the API's keys, such as `ServerVersion`, `NCPU` and `Swarm`.
	Info docker.Doc `json:"host_info,omitzero"`
	// For each container `Id`, `Image`, `Command`, `Created`, `Status`, `Ports` and `Names`.
	Containers []docker.Doc `json:"containers,omitzero" returned:"when containers is true"`
	// For each image `Id`, `RepoTags`, `Created` and `Size`.
	Images []docker.Doc `json:"images,omitzero" returned:"when images is true"`
	// For each network `Id`, `Driver`, `Name` and `Scope`.
	Networks []docker.Doc `json:"networks,omitzero" returned:"when networks is true"`
	// For each volume `Driver` and `Name`.
	Volumes []docker.Doc `json:"volumes,omitzero" returned:"when volumes is true"`
	// `LayersSize`, the bytes that images take.
	DiskUsage docker.Doc `json:"disk_usage,omitzero" returned:"when disk_usage is true"`
}

func validate(_ *ansible.Task, opts *options) error {
	return errors.Join(
		docker.CheckFilters("containers_filters", opts.ContainersFilters),
		docker.CheckFilters("images_filters", opts.ImagesFilters),
		docker.CheckFilters("networks_filters", opts.NetworksFilters),
		docker.CheckFilters("volumes_filters", opts.VolumesFilters),
	)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	found := &result{}
	return &ansible.Plan{Result: found}, found.read(ctx, task, opts)
}

func (r *result) read(ctx context.Context, task *ansible.Task, opts options) error {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return err
	}
	r.CanTalk = true
	if err := engine.Get(ctx, "/info", nil, &r.Info); err != nil {
		return ansible.WithPhrase(fmt.Errorf("describing the engine: %w", err), "Error inspecting docker host")
	}
	for _, list := range []struct {
		kind    string
		wanted  bool
		filters map[string]any
		into    *[]docker.Doc
		summary []string
	}{
		{"containers", opts.Containers, opts.ContainersFilters, &r.Containers, []string{"Id", "Image", "Command", "Created", "Status", "Ports", "Names"}},
		{"images", opts.Images, opts.ImagesFilters, &r.Images, []string{"Id", "RepoTags", "Created", "Size"}},
		{"networks", opts.Networks, opts.NetworksFilters, &r.Networks, []string{"Id", "Driver", "Name", "Scope"}},
		{"volumes", opts.Volumes, opts.VolumesFilters, &r.Volumes, []string{"Driver", "Name"}},
	} {
		if !list.wanted {
			continue
		}
		items, err := opts.list(ctx, engine, list.kind, docker.NewFilters(list.filters).Query())
		if err != nil {
			return ansible.WithPhrase(fmt.Errorf("listing %s: %w", list.kind, err), "Error inspecting docker host for object '%s'", list.kind)
		}
		*list.into = []docker.Doc{}
		for _, item := range items {
			*list.into = append(*list.into, opts.summarize(item, list.summary...))
		}
	}
	if opts.DiskUsage {
		r.DiskUsage, err = opts.diskUsage(ctx, engine)
	}
	return err
}

func (o options) list(ctx context.Context, engine *docker.Client, kind string, query url.Values) (items []docker.Doc, err error) {
	switch kind {
	case "containers":
		query.Set("all", strconv.FormatBool(o.ContainersAll))
		err = engine.Get(ctx, "/containers/json", query, &items)
	case "images":
		err = engine.Get(ctx, "/images/json", query, &items)
	case "networks":
		err = engine.Get(ctx, "/networks", query, &items)
	case "volumes":
		var reply struct{ Volumes []docker.Doc }
		err = engine.Get(ctx, "/volumes", query, &reply)
		items = reply.Volumes
	}
	return items, err
}

func (o options) diskUsage(ctx context.Context, engine *docker.Client) (usage docker.Doc, err error) {
	objectType := "image" // Measuring volumes and containers reads every file's size.
	if o.Verbose {
		objectType = ""
	}
	if usage, err = engine.DiskUsage(ctx, objectType); err != nil {
		return nil, ansible.WithPhrase(err, "Error inspecting docker host")
	}
	return o.summarize(usage, "LayersSize"), nil
}

func (o options) summarize(whole docker.Doc, keys ...string) docker.Doc {
	if o.Verbose {
		return whole
	}
	summary := docker.Doc{}
	for _, key := range keys {
		summary[key] = whole[key]
	}
	return summary
}
