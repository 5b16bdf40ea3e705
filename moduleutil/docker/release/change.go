// Package release applies changes to Swarm services, watches them and rolls them back.
package release

import (
	"context"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// Change takes one service from what it is to what is wanted.
type Change struct {
	// Writer holds both sides. [Change.Decide] respells Wanted as the current spec is spelt.
	swarmservice.Writer
	// Force replaces the tasks even if nothing differs.
	Force   bool
	Rollout rollout.Options

	action  swarmspec.Action
	decided bool
	// rollingBack marks the change that undoes another.
	rollingBack bool
	// toPrevious asks for Swarm's own rollback, which also restores the registry credentials.
	toPrevious bool
	watched
}

// watched is what the wait knows of a change.
type watched struct {
	history *history
	last    judge.Judgement
	// judged is the sum of the versions that last was judged on.
	judged uint64
	// excused marks a service whose exits have been put down to another's start.
	excused, troubledBefore bool
	// isSoftened: see [Change.softened]. isStopped: see [Stack.stopIfEndless].
	isSoftened, isStopped bool
	// isTakenOver marks an update that needed no write before the wait.
	isTakenOver bool
}

// Decide settles Wanted and returns what has to be done.
func (c *Change) Decide() swarmspec.Action {
	if !c.decided {
		c.decided, c.action = true, c.decide()
	}
	return c.action
}

func (c *Change) decide() swarmspec.Action {
	if c.Current == nil {
		return swarmspec.Create
	}
	current, asked := c.Current.Spec, swarmspec.Image(c.Wanted)
	c.ID, c.Wanted.Name = c.Current.ID, current.Name
	c.Wanted = swarmspec.Align(c.Wanted, current)
	if c.Force {
		c.Wanted.TaskTemplate.ForceUpdate++
		if asked != "" { // Unpinned, the nodes pull the tag anew.
			c.Wanted.TaskTemplate.ContainerSpec.Image = asked
		}
	}
	networks := func(spec swarm.ServiceSpec) swarm.TaskSpec {
		return swarm.TaskSpec{Networks: swarmspec.Canonical(spec).TaskTemplate.Networks}
	}
	switch {
	case swarmspec.Same(c.Wanted, current):
		return swarmspec.Keep
	case swarmspec.Mode(c.Wanted) != swarmspec.Mode(current), !c.Engine.Speaks("1.29") && !swarmspec.SameTask(networks(c.Wanted), networks(current)):
		return swarmspec.Rebuild
	}
	return swarmspec.Update
}

// ReturnToPrevious makes this the change back to the service's previous spec, which must exist.
func (c *Change) ReturnToPrevious() {
	c.ID, c.Wanted = c.Current.ID, *c.Current.PreviousSpec
	c.decided, c.action, c.rollingBack, c.toPrevious = true, swarmspec.Update, true, c.Engine.Speaks("1.28")
}

// Check refuses a spec that the wait could not make sense of.
func (c *Change) Check() error { return judge.CheckKindLabel(c.Wanted) }

// Plan adds the step that makes the change, if one is needed.
func (c *Change) Plan(plan *ansible.Plan) swarmspec.Action {
	plan.Refuse(c.Check())
	if action := c.Decide(); action != swarmspec.Keep {
		plan.Check(c.alone().CheckWayBack)
		plan.Do(map[swarmspec.Action]string{swarmspec.Create: "creating", swarmspec.Update: "updating", swarmspec.Rebuild: "rebuilding"}[action]+" service "+c.Wanted.Name, c.Apply)
	}
	return c.action
}

// Apply makes the change. It must run in a step that may write.
func (c *Change) Apply(ctx context.Context) error {
	if c.Decide() == swarmspec.Keep {
		return nil
	}
	if err := c.readCurrent(ctx); err != nil {
		return err
	}
	switch {
	case c.action == swarmspec.Create:
		return c.Create(ctx, c.Wanted)
	case c.action == swarmspec.Rebuild:
		return c.Rebuild(ctx)
	case c.toPrevious:
		return c.Update(ctx, c.Wanted, "previous")
	}
	spec := c.softened()
	// An interrupted run has written this. Swarm would forget the update's state and the previous spec.
	if c.isTakenOver = c.isSoftened && swarmspec.Same(spec, c.Current.Spec); c.isTakenOver {
		return nil
	}
	return c.Update(ctx, spec)
}

// readCurrent reads, just before the write, what the write and the wait need of the old service.
func (c *Change) readCurrent(ctx context.Context) error {
	if c.Current == nil {
		return nil
	}
	if err := c.Engine.ReadSpec(ctx, "/services/"+c.ID, &c.Stored); err != nil {
		return err
	}
	if c.history != nil {
		return nil
	}
	return c.alone().survey(ctx)
}

// Remove adds the steps that remove a service and, if the options say so, wait until its tasks have stopped.
func Remove(plan *ansible.Plan, engine *docker.Client, service swarm.Service, options rollout.Options) {
	var tasks []swarm.Task
	plan.Do("removing service "+service.Spec.Name, func(ctx context.Context) (err error) {
		if options.Waits() {
			if tasks, err = swarmservice.ListTasks(ctx, engine, service.ID); err != nil {
				return err
			}
		}
		return engine.Delete(ctx, "/services/"+service.ID)
	})
	if options.Waits() {
		plan.Await("waiting for the tasks of service "+service.Spec.Name+" to stop", func(ctx context.Context) error {
			return poll(options).Until(ctx, func(ctx context.Context) (bool, error) {
				left, err := stillRunning(ctx, engine, tasks)
				return left == 0, err
			})
		})
	}
}
