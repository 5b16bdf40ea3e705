package dockernode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	swarmnode "longshore.containers/moduleutil/docker/node"
)

// change takes one node to the spec that the task asks for.
type change struct {
	options
	task   *ansible.Task
	engine *docker.Client
	node   swarmnode.Node
	result result
}

func validate(_ *ansible.Task, opts *options) (err error) {
	opts.labels, err = docker.Labels("labels", opts.Labels)
	return errors.Join(docker.NotEmpty("hostname", opts.Hostname), err)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	c := &change{options: opts, task: task}
	if c.engine, err = opts.Connect(ctx, task); err != nil {
		return nil, err
	}
	nodes, err := swarmnode.List(ctx, c.engine)
	if err != nil && !errors.Is(err, swarmnode.ErrNotManager) {
		return nil, err
	}
	switch named := preferLive(nodes.Named(opts.Hostname)); len(named) {
	case 0:
		// In check mode an earlier task may have been about to start the swarm, or to join the node.
		missing := ansible.WithPhrase(nodes.NotFound(opts.Hostname), "Error while reading from Swarm manager")
		if err := task.Unmet(cmp.Or(err, missing)); err != nil {
			return nil, err
		}
		c.node.Spec = swarm.NodeSpec{Availability: swarm.NodeAvailabilityActive}
	case 1:
		c.node = named[0]
	default:
		return nil, named.Ambiguous(opts.Hostname)
	}

	wanted := c.wanted()
	if c.node.Spec.Role == swarm.NodeRoleManager && wanted.Role == swarm.NodeRoleWorker && !opts.Force {
		if err := nodes.CheckDemotion(c.node.ID); err != nil {
			refusal := fmt.Errorf("refusing to demote node %s: %w; promote another node or bring a manager back first", c.node, err)
			if err := task.Unmet(ansible.WithPhrase(refusal, "%s : %s", notUpdated, engineObjection(nodes))); err != nil {
				return nil, err
			}
		}
	}
	c.result.Node = c.node.Doc
	plan := &ansible.Plan{Before: swarmnode.Settings(c.node.Spec), After: swarmnode.Settings(wanted), Result: &c.result}
	if !diff.Equal(plan.Before, plan.After) {
		c.result.Node = docker.Doc{}
		maps.Copy(c.result.Node, c.node.Doc)
		c.result.Node["Spec"] = wanted
		plan.Failed = func(error) { c.result.Node = c.node.Doc }
		plan.Do("updating node "+c.node.String(), func(ctx context.Context) error {
			err := swarmnode.Update(ctx, c.engine, c.node, wanted)
			if err == nil {
				plan.Failed = nil // The prediction has come true.
			}
			return ansible.WithPhrase(err, notUpdated)
		})
	}
	switch {
	case opts.Wait && c.node.ID != "":
		return plan, c.planWait(ctx, plan)
	case plan.Changes():
		plan.Await("reading back node "+c.node.String(), func(ctx context.Context) error { return c.unlessSteppedDown(c.refresh(ctx)) })
	}
	return plan, nil
}

const notUpdated = "Failed to update node"

// engineObjection is what the engine would have said to a demotion that loses the quorum.
func engineObjection(nodes swarmnode.Nodes) string {
	if len(nodes.Where(func(n swarmnode.Node) bool { return n.Spec.Role == swarm.NodeRoleManager })) == 1 {
		return "attempting to demote the last manager of the swarm"
	}
	return "this would result in a loss of quorum"
}

// preferLive passes over the entries that a host leaves behind each time it leaves the swarm.
func preferLive(named swarmnode.Nodes) swarmnode.Nodes {
	if live := named.Where(func(n swarmnode.Node) bool { return !n.IsDown() }); len(live) > 0 {
		return live
	}
	return named
}

func (c *change) wanted() swarm.NodeSpec {
	spec := c.node.Spec
	spec.Role = cmp.Or(swarm.NodeRole(c.Role), spec.Role)
	spec.Availability = cmp.Or(swarm.NodeAvailability(c.Availability), spec.Availability)
	spec.Labels = map[string]string{}
	if c.LabelsState == "merge" {
		maps.Copy(spec.Labels, c.node.Spec.Labels)
	}
	for _, name := range c.LabelsToRemove {
		if _, kept := c.labels[name]; kept {
			c.task.Warn("Label '%s' is in both labels and labels_to_remove, so it stays", name)
		}
		delete(spec.Labels, name)
	}
	maps.Copy(spec.Labels, c.labels)
	return spec
}

func (c *change) refresh(ctx context.Context) error {
	node, err := swarmnode.Read(ctx, c.engine, c.node.ID)
	if err == nil {
		c.node, c.result.Node = node, node.Doc
	}
	return err
}

// unlessSteppedDown forgives the silence of a manager that has just demoted itself.
func (c *change) unlessSteppedDown(err error) error {
	if c.Role == string(swarm.NodeRoleWorker) && errors.Is(err, swarmnode.ErrNotManager) {
		return nil
	}
	return err
}
