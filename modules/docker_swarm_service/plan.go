package dockerswarmservice

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/docker/record"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/registry"
	"longshore.containers/moduleutil/docker/release"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Values of omitted_options.
const (
	keep          = "keep"
	resetOnUpdate = "reset_on_update"
)

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	var stored docker.StoredSpec
	current, err := swarmservice.Find(ctx, engine, opts.Name, &stored)
	if err := docker.UnlessNoSwarm(task, err); err != nil {
		return nil, ansible.WithPhrase(err, "Error looking for service named %s", opts.Name)
	}
	outcome := &result{Msg: "Service absent", Changes: []string{}, Service: facts{}, DockerService: facts{}, SwarmService: facts{}}
	plan := &ansible.Plan{Result: outcome}
	if task.Diff() {
		plan.DiffKeys = map[string]any{}
	}
	if current != nil {
		plan.Before = settings(current.Spec)
		task.NoteVariables(current.Spec)
	}
	if current != nil && (task.Diff() || opts.Waits()) { // A diff shows its variables, and a failed rollout its log.
		task.HideVaulted(record.VaultedOf(ctx, engine, current.Spec)...)
	}
	if opts.State == "absent" {
		if current != nil {
			outcome.Msg = "Service removed"
			release.Remove(plan, engine, *current, opts.Options)
		}
		releases := record.OfService(engine, opts.Name, "")
		err := releases.Peek(ctx)
		if ids := releases.IDs(); ids != nil { // Also one that cannot be read.
			record.PlanRemoval(task, plan, engine, ids)
			return plan, nil
		}
		return plan, err
	}

	if !task.Given("image") {
		if current == nil {
			missing := fmt.Errorf("service %s does not exist; only a task with an image creates one", opts.Name)
			if opts.RollbackFrom != "" { // No earlier task could give it something to go back to.
				return nil, missing
			}
			plan.Refuse(task.Unmet(missing))
			plan.Do("updating service "+opts.Name, func(context.Context) error { return missing })
			return plan, nil
		}
		opts.Image = opts.keptImage(current.Spec)
	}

	writer := swarmservice.Writer{Engine: engine, Task: task, Current: current, Stored: stored, Auth: opts.auth(task)}
	change := &release.Change{Writer: writer, Force: opts.ForceUpdate}
	alone := release.Alone(change, opts.Options, opts.Keeping)
	if faults := opts.setWanted(ctx, change, alone); len(faults) > 0 {
		refused := &ansible.Plan{}
		refused.Refuse(faults...)
		return refused, nil
	}
	if err := alone.Decide(ctx); err != nil {
		return nil, err
	}
	action := change.Decide()
	alone.Plan(plan)
	plan.Refuse(checkStaysInStack(change))
	plan.Failed = func(error) { outcome.Changes, outcome.Rebuilt = []string{}, false }
	plan.Await("noting the change", func(context.Context) error {
		plan.Failed = nil // The prediction has come true.
		return nil
	})
	switch action {
	case swarmspec.Keep:
		plan.After = plan.Before
	case swarmspec.Create:
		plan.After = settings(change.Wanted)
	default:
		plan.Before, plan.After = sides(current.Spec, change.Wanted)
	}
	outcome.describe(action, plan)
	outcome.Service = opts.spelt(factsOf(change.Wanted))
	if outcome.DockerService, outcome.SwarmService = outcome.Service, outcome.Service; task.IsItem() { // They would be two thirds of the result.
		outcome.DockerService, outcome.SwarmService = nil, nil
	}
	alone.Follow(plan, &outcome.Rollout)
	return plan, nil
}

// auth offers registry_auth only to the registry that it is for: a rollback may bring back another's image.
func (o options) auth(task *ansible.Task) func(string) (string, error) {
	return func(image string) (string, error) {
		login := o.RegistryAuth
		if registry.Host(image) != registry.Host(o.Image) {
			login = nil
		}
		auth, err := registry.Auth(task, image, login)
		if err != nil { // The image may well be public.
			task.Warn("%v; going on without credentials", err)
		}
		return auth, nil
	}
}

// wanted returns the whole spec that the service should have.
func (b *builder) wanted(change *release.Change) swarm.ServiceSpec {
	asked := b.over(swarm.ServiceSpec{})
	b.refuseAll(swarmspec.CheckVersions(change.Engine, asked, swarmspec.ServiceOptions))
	if change.Current == nil {
		return asked
	}
	current := change.Current.Spec
	kept := b.over(current)
	switch {
	case b.OmittedOptions == keep:
		return kept
	case b.OmittedOptions == resetOnUpdate && !b.ForceUpdate && swarmspec.Same(swarmspec.Align(kept, current), current):
		return kept
	}
	return asked
}

func newBuilder(ctx context.Context, change *release.Change, opts options) (b *builder, err error) {
	task, engine := change.Task, change.Engine
	b = &builder{options: opts}
	b.refuse(engine.Require("1.30", "resolve_image", opts.ResolveImage))
	if change.Current != nil {
		b.currentReplicas = replicasOf(change.Current.Spec)
		if opts.OmittedOptions == keep && !task.Given("mode") {
			b.Mode = swarmspec.Mode(change.Current.Spec)
		}
	}
	if b.Replicas >= 0 && (b.Mode == swarmspec.Global || b.Mode == swarmspec.GlobalJob) {
		task.Warn("replicas has no effect in mode %s, which runs one task on each node", b.Mode)
	}
	if err := b.findReferences(ctx, task, engine); err != nil {
		return nil, err
	}
	if opts.ResolveImage && engine.Speaks("1.30") && !strings.Contains(opts.Image, "@") {
		auth, _ := change.Auth(opts.Image)
		pinned, _, err := registry.ResolveImage(ctx, engine, opts.Image, auth)
		b.Image = cmp.Or(pinned, opts.Image+"@unknown")
		if err != nil {
			b.refuse(task.Unmet(err))
		}
	}
	return b, nil
}

func (r *result) describe(action swarmspec.Action, plan *ansible.Plan) {
	r.Rebuilt = action == swarmspec.Rebuild
	r.Msg = map[swarmspec.Action]string{
		swarmspec.Keep: "Service unchanged", swarmspec.Create: "Service created",
		swarmspec.Update: "Service updated", swarmspec.Rebuild: "Service rebuilt",
	}[action]
	if action == swarmspec.Create {
		return
	}
	changed := diff.Keys(plan.Before.(facts), plan.After.(facts))
	if slices.Equal(changed, []string{"force_update"}) {
		r.Msg = "Service forcefully updated"
	}
	for _, name := range changed {
		switch name {
		case "force_update", "healthcheck_disabled":
		case "log_driver_options":
			r.Changes = append(r.Changes, "log_opt")
		default:
			r.Changes = append(r.Changes, name)
		}
	}
}
