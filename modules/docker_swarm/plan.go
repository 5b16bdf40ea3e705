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

// failures are community.docker's phrases for each state, and notUpdated is the one for a swarm that exists.
var failures = map[string]string{
	"present": "Can not create a new Swarm Cluster", "join": "Can not join the Swarm Cluster",
	"absent": "This node can not leave the Swarm Cluster", "remove": "Can not remove the node from the Swarm Cluster",
}

const notUpdated = "Can not update a Swarm Cluster"

func validate(_ *ansible.Task, opts *options) (err error) {
	switch {
	case opts.State == "present":
		err = ansible.WithPhrase(opts.readSettings(), notUpdated) // Whether the swarm exists is not known yet.
	case opts.State == "remove":
		err = docker.NotEmpty("node_id", opts.NodeID)
	case opts.State == "join" && len(opts.Labels) > 0:
		err = errors.New("labels are the swarm's own, and a join cannot set them; give the node labels with docker_node, on a manager")
	}
	return ansible.WithPhrase(err, "%s", failures[opts.State])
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
	r.failure = failures[opts.State]
	if task.Diff() || opts.Debug {
		r.plan.DiffKeys = map[string]any{}
	}
	planners := map[string]func(context.Context) error{"present": r.planPresent, "join": r.planJoin, "absent": r.planLeave, "remove": r.planRemove}
	if err := planners[opts.State](ctx); err != nil {
		return nil, r.withPhrase(err)
	}
	return &r.plan, nil
}

func (r *run) withPhrase(err error) error {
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
		return r.withPhrase(cause)
	})
}
