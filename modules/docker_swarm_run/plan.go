package dockerswarmrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	"longshore.containers/moduleutil/docker/registry"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/wait"
)

const (
	// stopTimeout is how long a command gets to be gone once its service is. Swarm kills it after 10 seconds.
	stopTimeout = 15 * time.Second
	// lastLookTimeout leaves time to read the output and remove the service after a signal.
	lastLookTimeout = 3 * time.Second
)

// A run is one command, and the service that exists to run it.
type run struct {
	options
	swarmservice.Writer
	// nodes are by id.
	nodes map[string]swarm.Node
	// mayExist is set unless Swarm has refused the service.
	mayExist bool
	// last is the command's task as it was last seen.
	last   swarm.Task
	result result
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	r := &run{options: opts, Writer: swarmservice.Writer{Engine: engine, Task: task}}
	plan := &ansible.Plan{Result: &r.result, After: map[string]any{"like_service": opts.LikeService, "command": opts.words}}
	doing := "running a command like service " + opts.LikeService
	if err := r.prepare(ctx, plan); err != nil {
		return nil, fmt.Errorf("%s: %w", doing, err)
	}
	plan.Do(doing, r.execute)
	return plan, nil
}

// prepare settles the spec, and plans the removal of what killed tasks have left.
func (r *run) prepare(ctx context.Context, plan *ansible.Plan) error {
	if err := r.Engine.Require("1.29", "command", true); err != nil { // Older engines cannot read a task's log.
		return err
	}
	like, err := swarmservice.Find(ctx, r.Engine, r.LikeService)
	switch {
	case err != nil:
		return docker.UnlessNoSwarm(r.Task, err)
	case like == nil:
		return r.Task.Unmet(errors.New("the service does not exist; one of a stack is named as in shop_web"))
	case like.Spec.TaskTemplate.ContainerSpec == nil:
		return errors.New("the service runs no container")
	}
	r.Task.NoteVariables(like.Spec)
	r.Task.HideVaulted(record.VaultedOf(ctx, r.Engine, like.Spec)...)
	model, nodeID, err := r.place(ctx, *like)
	if err != nil {
		return err
	}
	r.Wanted = r.spec(*like, model, nodeID)
	for _, mounted := range r.Wanted.TaskTemplate.ContainerSpec.Mounts {
		if mounted.Type == mount.TypeVolume && mounted.Source == "" {
			r.Task.Warn("the volume at %s has no name, so the command gets a new one, without what service %s has written there", mounted.Target, like.Spec.Name)
		}
	}
	auth, err := registry.Auth(r.Task, swarmspec.Image(r.Wanted), r.RegistryAuth)
	if err != nil {
		return err
	}
	r.Auth = func(string) (string, error) { return auth, nil }
	return r.planSweep(ctx, plan, like.Spec.Name)
}

// execute is one step, so that nothing comes between the start and the removal. It never asks for a new plan, which would run the command again.
func (r *run) execute(ctx context.Context) error {
	err := r.start(ctx)
	if err == nil {
		err = r.await(ctx)
	}
	ctx, cancel := ansible.WithGracePeriod(ctx)
	defer cancel()
	protect := r.Task.Output
	if err != nil {
		r.lookOnceMore(ctx)
		protect = r.Task.Mask // Ansible prints a failure in full.
	}
	r.result.Node = r.nodes[r.last.NodeID].Description.Hostname
	switch unread := r.readOutput(ctx, protect); {
	case unread != nil && err == nil:
		err = fmt.Errorf("the command ended with exit code 0, but its output cannot be read: %w", unread)
	case unread != nil:
		r.Task.Warn("the command's output cannot be read: %v", unread)
	case err != nil && r.result.Stderr != "":
		err = fmt.Errorf("%w; its standard error ends with: %.200s", err, lastLine(r.result.Stderr))
	case err != nil && r.result.Stdout != "":
		err = fmt.Errorf("%w; its output ends with: %.200s", err, lastLine(r.result.Stdout))
	}
	if left := r.remove(ctx); left != nil {
		outcome := cmp.Or(err, errors.New("the command ended with exit code 0"))
		return fmt.Errorf("%w; removing its service %s failed, which a later run makes up for: %w", outcome, r.Wanted.Name, left)
	}
	if err != nil && r.last.Status.State == swarm.TaskStateRunning && !judge.IsStopping(r.last) {
		return fmt.Errorf("%w; the command was stopped, and may have done some or all of its work", err)
	}
	return err
}

// lookOnceMore finds a command that has started since the last look, and so has output. On an error the last look stands.
func (r *run) lookOnceMore(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lastLookTimeout)
	defer cancel()
	if r.mayExist && !judge.HasEnded(r.last) {
		_, _ = r.observe(ctx)
	}
}

func (r *run) start(ctx context.Context) error {
	err := r.Create(ctx, r.Wanted)
	r.mayExist = !errdefs.IsInvalidArgument(err)
	if docker.IsNameTaken(err) { // No one else knows the name, so an earlier try has landed.
		ansible.Wrote(ctx)
		return nil
	}
	if ansible.IsConflict(err) {
		return errors.New(err.Error())
	}
	return err
}

// remove goes by the name if the reply to the create was lost. It returns once the command has stopped.
func (r *run) remove(ctx context.Context) error {
	if !r.mayExist {
		return nil
	}
	patiently := wait.Poll{Timeout: stopTimeout, MaxPause: 250 * time.Millisecond}
	err := patiently.Retry(ctx, wait.IsOutage, func(ctx context.Context) error {
		return r.Engine.Delete(ctx, "/services/"+cmp.Or(r.ID, r.Wanted.Name))
	})
	if err != nil || r.last.ID == "" || judge.HasEnded(r.last) || judge.IsLost(r.last, r.nodes) {
		return err
	}
	return patiently.Until(ctx, func(ctx context.Context) (bool, error) {
		var task swarm.Task
		found, err := r.Engine.Find(ctx, "/tasks/"+r.last.ID, &task)
		return !found || judge.HasEnded(task), err
	})
}
