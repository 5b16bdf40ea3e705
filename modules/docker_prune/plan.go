package dockerprune

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/volume"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/wait"
)

// The engine refuses a prune while another runs.
var otherPrune = wait.Poll{Timeout: time.Minute, MaxPause: 2 * time.Second}

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	engine *docker.Client
	// staying are the containers that this task leaves, and so all that can hold an image or a volume.
	staying []container.Summary
	// isInSwarm is set when there are volumes to prune on a node of a swarm.
	isInSwarm bool
	// before and after are the two sides of the diff.
	before, after map[string]any
	result        result
}

type kind struct {
	name     string
	wanted   bool
	filters  map[string]any
	accepted []string
	plan     func(context.Context, selector) error
}

// kinds returns those that the task asks for, in the order of pruning: containers go before what they hold.
func (p *planner) kinds() []kind {
	common := []string{"label", "label!", "until"}
	return slices.DeleteFunc([]kind{
		{"secrets", p.Secrets, p.SecretsFilters, common, p.planData(swarmspec.Secret, &p.result.Secrets)},
		{"configs", p.Configs, p.ConfigsFilters, common, p.planData(swarmspec.Config, &p.result.Configs)},
		{"containers", p.Containers, p.ContainersFilters, common, p.planContainers},
		{"images", p.Images, p.ImagesFilters, append([]string{"dangling"}, common...), p.planImages},
		{"networks", p.Networks, p.NetworksFilters, common, p.planNetworks},
		{"volumes", p.Volumes, p.VolumesFilters, []string{"label", "label!", "all"}, p.planVolumes},
		{"builder_cache", p.BuilderCache, p.BuilderCacheFilters, append([]string{"until", "unused-for"}, cacheFields...), p.planCache},
	}, func(k kind) bool { return !k.wanted })
}

func validate(_ *ansible.Task, opts *options) (err error) {
	var faults []error
	opts.selectors = map[string]selector{}
	for _, k := range (&planner{options: *opts}).kinds() {
		faults = append(faults, docker.CheckFilters(k.name+"_filters", k.filters))
		if opts.selectors[k.name], err = newSelector(k.filters, k.accepted); err != nil {
			faults = append(faults, fmt.Errorf("%s_filters: %w", k.name, err))
		}
	}
	if opts.BuilderCache {
		opts.keepStorage, err = parseKeepStorage(opts.BuilderCacheKeepStorage)
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	p := &planner{options: opts, task: task, before: map[string]any{}, after: map[string]any{}}
	if p.engine, err = opts.Connect(ctx, task); err != nil {
		return nil, err
	}
	err = errors.Join(
		p.engine.Require("1.39", "builder_cache", p.BuilderCache),
		p.engine.Require("1.30", "configs", p.Configs),
		p.engine.Require(anonymousAPI, "the volume filter 'all'", p.Volumes && p.VolumesFilters["all"] != nil),
	)
	if err != nil {
		return nil, err
	}
	if p.Containers || p.Images || p.Volumes {
		if err := p.engine.Get(ctx, "/containers/json", url.Values{"all": {"1"}}, &p.staying); err != nil {
			return nil, fmt.Errorf("listing containers: %w", err)
		}
	}
	for _, k := range p.kinds() {
		if err := k.plan(ctx, p.selectors[k.name].at(p.engine.Now(ctx))); err != nil {
			return nil, fmt.Errorf("looking for unused %s: %w", k.name, err)
		}
	}
	p.Before, p.After, p.Result, p.Exclusive = p.before, p.after, &p.result, p.Changes()
	return &p.Plan, nil
}

// predict puts what is to go into the diff, and returns what the result starts with: the same in check mode, else nothing yet.
func (p *planner) predict(kind string, going []string) []string {
	if len(going) == 0 {
		return []string{}
	}
	slices.Sort(going)
	p.before[kind], p.after[kind] = going, []string{}
	if p.task.CheckMode() {
		return going
	}
	return []string{}
}

// report is the engine's answer to any prune.
type report struct {
	ContainersDeleted, NetworksDeleted, VolumesDeleted, CachesDeleted []string
	ImagesDeleted                                                     []docker.Doc
	SpaceReclaimed                                                    uint64
}

// prune returns the engine's report, and whether an earlier try, whose report is lost, may have done part of the work.
func (p *planner) prune(ctx context.Context, path string, query url.Values) (answer report, isPartial bool, err error) {
	err = otherPrune.Retry(ctx, docker.OrOutage(errdefs.IsConflict), func(ctx context.Context) error {
		return docker.Write(ctx, func(ctx context.Context) error {
			return p.engine.Post(ctx, path+"/prune", query, nil, nil, &answer)
		}, func(context.Context) (bool, error) {
			isPartial = true
			return false, nil
		})
	})
	if isPartial && err == nil {
		p.task.Warn("the engine's first answer to %s/prune was lost, so the result lists what was expected to go, and may count too little space", path)
	}
	return answer, isPartial, err
}

// planPrune prunes a kind whose report is a list of names, if any is to go. It returns where the reclaimed space will be.
func (p *planner) planPrune(kind, path string, query url.Values, going []string, removed *[]string) *uint64 {
	space := new(uint64)
	*removed = p.predict(kind, going)
	if len(going) == 0 {
		return space
	}
	p.Do("pruning "+kind, func(ctx context.Context) error {
		answer, isPartial, err := p.prune(ctx, path, query)
		if err != nil {
			return err
		}
		*space = answer.SpaceReclaimed
		if isPartial {
			*removed = going
			return nil
		}
		*removed = append(*removed, slices.Concat(answer.ContainersDeleted, answer.NetworksDeleted, answer.VolumesDeleted, answer.CachesDeleted)...)
		slices.Sort(*removed)
		return nil
	})
	return space
}

// A target is an object that is removed by itself, since the engine has no prune for it or one that would spare too little.
type target struct {
	name, path string
	size       uint64
}

func namesOf(targets []target) (names []string) {
	for _, t := range targets {
		names = append(names, t.name)
	}
	return names
}

// planEach is [planner.planPrune] for objects that are removed one by one. One that has come into use meanwhile stays.
func (p *planner) planEach(kind string, targets []target, removed *[]string) *uint64 {
	space := new(uint64)
	*removed = p.predict(kind, namesOf(targets))
	slices.SortFunc(targets, func(a, b target) int { return cmp.Compare(a.name, b.name) })
	for _, t := range targets {
		p.Do(fmt.Sprintf("pruning %s: removing %s", kind, t.name), func(ctx context.Context) error {
			err := p.engine.Delete(ctx, t.path)
			if err == nil {
				*removed, *space = append(*removed, t.name), *space+t.size
			}
			if docker.IsInUse(err) {
				return nil
			}
			return err
		})
	}
	return space
}

// diskUsage is the part of [docker.Client.DiskUsage] that a prune reads.
type diskUsage struct {
	LayersSize int64
	BuildCache []cacheEntry
	Containers []container.Summary
	Volumes    []volume.Volume
}

func (p *planner) diskUsage(ctx context.Context, objectType string) (usage diskUsage, err error) {
	doc, err := p.engine.DiskUsage(ctx, objectType)
	if err != nil {
		return usage, err
	}
	text, _ := json.Marshal(doc)
	err = json.Unmarshal(text, &usage)
	return usage, err
}

// measure fills in the sizes of containers or volumes.
func (p *planner) measure(ctx context.Context, objectType string, targets []target) error {
	if len(targets) == 0 || p.task.CheckMode() {
		return nil
	}
	usage, err := p.diskUsage(ctx, objectType)
	sizes := map[string]int64{}
	for _, c := range usage.Containers {
		sizes[c.ID] = c.SizeRw
	}
	for _, v := range usage.Volumes {
		sizes[v.Name] = swarmspec.OrZero(v.UsageData).Size
	}
	for i := range targets {
		targets[i].size = uint64(max(sizes[targets[i].name], 0))
	}
	return err
}
