package release

import (
	"context"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Change takes one service from what it is to what is wanted.
type Change struct {
	// Writer holds both sides. [Change.Decide] respells Wanted as the current spec is spelt.
	swarmservice.Writer
	// Force replaces the tasks even if nothing differs.
	Force bool
	// DependsOn is by the names of other services of the stack.
	DependsOn map[string]swarmspec.Condition
	// IsPruned marks a service that is to go, and GoesLast one that does so only once the release is kept.
	IsPruned, GoesLast bool

	action  swarmspec.Action
	decided bool
	// rollingBack marks a return to an earlier spec, and bySwarm one that Swarm's own rollback makes.
	rollingBack, bySwarm bool
	// gates are the services that must have converged before this one is written.
	gates []*Change
	// isAwaited marks a service that another waits for to complete.
	isAwaited bool
	// entry is the service's part of the release. It is nil until the tasks have been looked at.
	entry *record.Entry
	// runsAgain marks failed work that is written only to have it run again.
	runsAgain bool
	// isWritten is set once the write has gone through, or was found to have.
	isWritten bool
	// isTakenOver marks an update that another run had written already.
	isTakenOver bool
	// hasInterimConfig: see pause.go. isStopped: see [Stack.stopIfEndless].
	hasInterimConfig, isStopped bool

	history *history
	last    judge.Judgement
	// judged is the sum of the versions that last was judged on.
	judged uint64
	// excused marks a service whose exits have been put down to another's start.
	excused, troubledBefore bool
	tracer                  tracer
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

// returnTo makes this the change back to an earlier spec. A forced one also undoes a mere restart.
func (c *Change) returnTo(spec swarm.ServiceSpec, forced bool) {
	c.Wanted, c.decided, c.rollingBack, c.action = swarmspec.Clone(spec), true, true, swarmspec.Create
	if c.Current == nil {
		return
	}
	live := c.Current.Spec
	c.ID, c.action, c.Wanted = c.Current.ID, swarmspec.Update, swarmspec.WithStateOf(c.Wanted, live)
	wasRestarted := forced && spec.TaskTemplate.ForceUpdate != live.TaskTemplate.ForceUpdate
	switch {
	case swarmspec.SameSettings(&spec, &live) && !wasRestarted:
		c.action, c.Wanted = swarmspec.Keep, live
	case swarmspec.Mode(spec) != swarmspec.Mode(live):
		c.action = swarmspec.Rebuild
	case c.Engine.Speaks("1.28") && swarmspec.SameSettings(&spec, c.Current.PreviousSpec): // Swarm's own rollback goes by rollback_config.
		c.Wanted, c.bySwarm = *c.Current.PreviousSpec, true
	case isTakenForDone(spec, live):
		c.Wanted.TaskTemplate.ForceUpdate = max(spec.TaskTemplate.ForceUpdate, live.TaskTemplate.ForceUpdate) + 1
	case !swarmspec.SameVersion(&spec, &live): // The tasks that still run the earlier version can stay.
		c.Wanted.TaskTemplate.ForceUpdate = spec.TaskTemplate.ForceUpdate
	}
}

// isTakenForDone reports whether Swarm may start nothing for a version that is written again.
// Under start-first its stopped task can be a replica's last to end, and then counts as one that is not to be restarted.
func isTakenForDone(earlier, current swarm.ServiceSpec) bool {
	isStartedOnce := swarmspec.RestartPolicy(earlier).Condition == swarm.RestartPolicyConditionNone
	startsFirst := swarmspec.UpdateConfig(current).Order == swarm.UpdateOrderStartFirst
	return isStartedOnce && startsFirst && !swarmspec.SameVersion(&earlier, &current)
}

// Writes reports whether the change writes or removes its service.
func (c *Change) Writes() bool { return c.IsPruned || c.Decide() != swarmspec.Keep }

// isRenewal reports whether the change only hands over new registry credentials, which is no release.
func (c *Change) isRenewal() bool {
	isRestart := c.Force || c.runsAgain
	return !c.IsPruned && !isRestart && c.Decide() == swarmspec.Update && swarmspec.SameSettings(&c.Wanted, &c.Current.Spec)
}

// Doing says what the change does, as in "creating service web".
func (c *Change) Doing() string {
	if c.IsPruned {
		return "removing service " + c.Wanted.Name
	}
	verbs := map[swarmspec.Action]string{swarmspec.Create: "creating", swarmspec.Update: "updating", swarmspec.Rebuild: "rebuilding"}
	return verbs[c.Decide()] + " service " + c.Wanted.Name
}

// write makes the change. isWatched says that the task will see its rollout to the end.
func (c *Change) write(ctx context.Context, isWatched bool) error {
	switch {
	case c.IsPruned:
		return c.Engine.Delete(ctx, "/services/"+c.ID)
	case c.action == swarmspec.Keep:
		return nil
	case c.action == swarmspec.Create:
		return c.Create(ctx, c.Wanted)
	}
	if err := c.Engine.ReadSpec(ctx, "/services/"+c.ID, &c.Stored); err != nil {
		return err
	}
	switch {
	case c.action == swarmspec.Rebuild:
		return c.Rebuild(ctx)
	case c.bySwarm:
		return c.Update(ctx, c.Wanted, "previous")
	}
	spec := c.specToWrite(isWatched)
	// An interrupted run has written this. Written again, Swarm would forget the update's state and the previous spec.
	if c.isTakenOver = c.hasInterimConfig && swarmspec.Same(spec, c.Current.Spec); c.isTakenOver {
		return nil
	}
	return c.Update(ctx, spec)
}

// writeAgain takes a stalled rollout further. Any write does that.
func (c *Change) writeAgain(ctx context.Context) error {
	again, err := c.Reread(ctx)
	if again.Current == nil || judge.UpdateState(*again.Current) != judge.UpdateState(c.last.Service) {
		return err
	}
	if !swarmspec.SameVersion(&again.Current.Spec, &c.Wanted) {
		return nil
	}
	return again.Update(ctx, again.Current.Spec)
}

// goBackAgain repeats a way back that Swarm has undone, unless someone has written since, which leaves a previous spec.
func (c *Change) goBackAgain(ctx context.Context) error {
	again, err := c.Reread(ctx)
	if again.Current == nil || again.Current.PreviousSpec != nil {
		return err
	}
	retry := *c
	retry.Current, retry.Stored, retry.bySwarm = again.Current, again.Stored, false
	retry.returnTo(c.Wanted, true)
	if err = retry.write(ctx, true); err == nil {
		*c = retry
	}
	return err
}
