package dockerprune

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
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

// kinds are in the order of pruning: containers go before what they hold.
func (p *planner) kinds() []kind {
	common := []string{"label", "label!", "until"}
	volumes := []string{"label", "label!"}
	if p.engine.Speaks(anonymousAPI) {
		volumes = append(volumes, "all")
	}
	return []kind{
		{"secrets", p.Secrets, p.SecretsFilters, common, p.planData("secret", &p.result.Secrets)},
		{"configs", p.Configs, p.ConfigsFilters, common, p.planData("config", &p.result.Configs)},
		{"containers", p.Containers, p.ContainersFilters, common, p.planContainers},
		{"images", p.Images, p.ImagesFilters, append([]string{"dangling"}, common...), p.planImages},
		{"networks", p.Networks, p.NetworksFilters, common, p.planNetworks},
		{"volumes", p.Volumes, p.VolumesFilters, volumes, p.planVolumes},
		{"builder_cache", p.BuilderCache, p.BuilderCacheFilters, slices.Concat(common, []string{"unused-for"}, cacheFields), p.planCache},
	}
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	p := &planner{options: opts, task: task, before: map[string]any{}, after: map[string]any{}}
	if p.engine, err = opts.Connect(ctx, task); err != nil {
		return nil, err
	}
	kinds := slices.DeleteFunc(p.kinds(), func(k kind) bool { return !k.wanted })
	selectors := make([]selector, len(kinds))
	faults := []error{p.engine.Require("1.39", "builder_cache", p.BuilderCache), p.engine.Require("1.30", "configs", p.Configs)}
	for i, k := range kinds {
		if selectors[i], err = newSelector(k.filters, p.engine.Now(ctx), k.accepted); err != nil {
			faults = append(faults, fmt.Errorf("%s_filters: %w", k.name, err))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	if p.Containers || p.Images || p.Volumes {
		if err := p.engine.Get(ctx, "/containers/json", url.Values{"all": {"1"}}, &p.staying); err != nil {
			return nil, fmt.Errorf("listing containers: %w", err)
		}
	}
	for i, k := range kinds {
		if err := k.plan(ctx, selectors[i]); err != nil {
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
	err = otherPrune.Retry(ctx, errdefs.IsConflict, func(ctx context.Context) error {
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

// planNames prunes a kind whose report is a list of names, if any is to go. It returns where the reclaimed space will be.
func (p *planner) planNames(kind, path string, query url.Values, going []string, removed *[]string) *uint64 {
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
