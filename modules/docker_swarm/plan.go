package dockerswarm

import (
	"context"
	"errors"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
)

// run is one attempt at a task.
type run struct {
	options
	task   *ansible.Task
	engine *docker.Client
	plan   ansible.Plan
	result result
	// failure is what community.docker says when the task fails.
	failure string
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	if err := opts.checkVersions(engine); err != nil {
		return nil, err
	}
	r := &run{options: opts, task: task, engine: engine, result: result{Actions: []string{}}}
	r.plan.Result = &r.result
	r.failure = map[string]string{
		"present": "Can not create a new Swarm Cluster", "join": "Can not join the Swarm Cluster",
		"absent": "This node can not leave the Swarm Cluster", "remove": "Can not remove the node from the Swarm Cluster",
	}[opts.State]
	if task.Diff() || opts.Debug {
		r.plan.DiffKeys = map[string]any{}
	}
	planners := map[string]func(context.Context) error{"present": r.planPresent, "join": r.planJoin, "absent": r.planLeave, "remove": r.planRemove}
	if err := planners[opts.State](ctx); err != nil {
		return nil, r.known(err)
	}
	return &r.plan, nil
}

func (r *run) known(err error) error {
	if errors.Is(err, errNotManager) { // Playbooks compare the whole of this message.
		return err
	}
	return ansible.WithPhrase(err, "%s", r.failure)
}

func (r *run) report(action string) { r.result.Actions = []string{action} }

// do adds a step that writes. Its action is reported unless it fails.
func (r *run) do(doing, action string, step func(context.Context) error) {
	r.report(action)
	r.plan.Do(doing, step)
	r.plan.Rescue(func(_ context.Context, cause error) error {
		r.result.Actions = []string{}
		return r.known(cause)
	})
}
