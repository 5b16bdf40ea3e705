package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

const oldTrouble rollout.NoRollback = "the trouble was there before this task, in what it did not write"

func (c *Change) past() judge.Past {
	return judge.NewPast(*c.Current, c.history.before, c.history.began)
}

// isAdopted reports whether an earlier run's update of a service, or its adding the service to the stack, is under way or has failed.
func (s *Stack) isAdopted(c *Change) bool {
	if c.Decide() != swarmspec.Keep {
		return false
	}
	before := c.past().WithHindsight(c.history.runs)
	wasAdded := slices.ContainsFunc(s.changes, func(other *Change) bool { return other.Current != nil && before.WasAddedBeside(*other.Current) })
	return before.HasOpenRollout() || wasAdded && !before.Worked(c.Current.Spec)
}

// wentTogether reports whether one earlier deploy wrote two services.
func wentTogether(a, b *Change) bool {
	return judge.UpdatedTogether(*a.Current, *b.Current) || a.past().WasAddedBeside(*b.Current) || b.past().WasAddedBeside(*a.Current)
}

// wayBack returns the version that undoes the change, or for an unchanged service the update before it.
func (c *Change) wayBack() (swarm.ServiceSpec, error) {
	if c.Decide() == swarmspec.Keep {
		return c.past().BeforeOpenRollout()
	}
	return c.past().LastThatWorked()
}

// IsFinishedWork reports whether any write to a service's tasks would run a job or one-shot service again.
func IsFinishedWork(ctx context.Context, engine *docker.Client, task *ansible.Task, service swarm.Service) (bool, error) {
	if swarmspec.IsJob(service.Spec) || judge.KindIfItEnds(service.Spec) != judge.OneShot {
		return swarmspec.IsJob(service.Spec), nil
	}
	tasks, err := swarmservice.ListTasks(ctx, engine, service.ID)
	change := &Change{Writer: swarmservice.Writer{Current: &service}, watched: watched{history: newHistory(ctx, engine, task, tasks)}}
	return change.past().IsFinishedWork(service.Spec), err
}

// CheckWayBack warns, before the deploy, of each service that a rollback could not put back.
func (s *Stack) CheckWayBack(ctx context.Context) error {
	updates := slices.DeleteFunc(slices.Clone(s.changes), func(c *Change) bool { return c.Decide() == swarmspec.Keep || c.Decide() == swarmspec.Create })
	if s.Rollout.OnFailure != "rollback" || len(updates) == 0 {
		return nil
	}
	if err := s.survey(ctx); err != nil {
		return err
	}
	for _, c := range updates {
		if _, err := c.wayBack(); errors.Is(err, rollout.NothingWorked) {
			s.Task.Warn("service %s cannot be rolled back if this deploy fails: %v", c.Wanted.Name, err)
		}
	}
	return nil
}

// Undo is the rescue for a write that Swarm refused after others had gone through.
func (s *Stack) Undo(ctx context.Context, cause error) error {
	if len(s.applied)+len(s.removed) == 0 {
		return cause
	}
	target := s.Target(true)
	s.changes = slices.DeleteFunc(s.changes, func(c *Change) bool { return c.Decide() != swarmspec.Keep && !slices.Contains(s.applied, c) })
	s.isRefused = true
	_, err := s.judgeAll(ctx)
	if err == nil {
		_, err = target.RollBack(ctx, s.Task)
	}
	failure := rollout.Outcome(cause, errors.Join(err, s.restoreFailureActions(ctx)), "the other services were rolled back")
	for _, remark := range s.remarks() {
		failure = fmt.Errorf("%w; %s", failure, remark)
	}
	return failure
}

// revert undoes the writes, the last first. One that fails does not stop the others.
func (s *Stack) revert(ctx context.Context) (func(context.Context) (rollout.Verdict, error), error) {
	back := &Stack{Name: s.Name, Engine: s.Engine, Task: s.Task, Rollout: s.Rollout, Auth: s.Auth, lone: s.lone}
	s.back = back
	isBlamed := s.isRefused || s.lone || slices.ContainsFunc(s.changes, func(c *Change) bool {
		return c.last.State != rollout.Completed && !c.troubledBefore
	})
	var failures []error
	var reason rollout.NoRollback
	note := func(c *Change, err error) {
		var left rollout.NoRollback
		switch {
		case errors.As(err, &left):
			reason = cmp.Or(reason, left)
			if !s.lone && left != rollout.NothingReplaced {
				s.left = append(s.left, fmt.Sprintf("service %s was left as it is, because %s", c.Wanted.Name, left))
			}
		case err != nil && s.lone:
			failures = append(failures, err)
		case err != nil:
			failures = append(failures, fmt.Errorf("service %s: %w", c.Wanted.Name, err))
		}
	}
	for _, c := range s.changes {
		note(c, s.stopIfEndless(ctx, c))
	}
	for _, c := range s.toUndo(isBlamed) {
		note(c, s.undo(ctx, c, back))
	}
	for _, gone := range s.removed {
		if isBlamed {
			note(gone, back.restore(ctx, gone))
		}
	}
	switch {
	case len(failures)+len(back.changes)+len(back.removed) > 0:
		return back.observe, errors.Join(failures...)
	case !isBlamed:
		return nil, cmp.Or(reason, oldTrouble)
	}
	return nil, cmp.Or(reason, rollout.NothingReplaced)
}

// toUndo returns the earlier run's updates that this one has adopted and, if it is to blame, its own writes.
func (s *Stack) toUndo(isBlamed bool) (changes []*Change) {
	adopted := slices.DeleteFunc(slices.Clone(s.changes), func(c *Change) bool { return !s.isAdopted(c) })
	if isBlamed && s.lone && s.changes[0].action != swarmspec.Keep {
		return s.changes
	}
	if isBlamed {
		changes = slices.Clone(s.applied)
		slices.Reverse(changes)
	}
	for _, c := range s.changes {
		isSibling := func(open *Change) bool { return open == c || wentTogether(c, open) }
		if c.action == swarmspec.Keep && slices.ContainsFunc(adopted, isSibling) {
			changes = append(changes, c)
		}
	}
	return changes
}

func (s *Stack) undo(ctx context.Context, c *Change, back *Stack) error {
	isAdded := c.action == swarmspec.Create || c.action == swarmspec.Keep && c.Current.PreviousSpec == nil
	switch {
	case c.action == swarmspec.Create && (s.lone || s.isNew):
		return rollout.NothingReplaced
	case isAdded && c.isStopped:
		return nil
	case isAdded && (c.last.Kind == judge.OneShot || swarmspec.IsJob(c.Wanted)): // Removed, it would run again with the next deploy.
		return rollout.NoRollback("its work is not to be done twice")
	case isAdded:
		return back.Remove(ctx, swarm.Service{ID: c.ID, Spec: c.Wanted})
	}
	spec, err := c.wayBack()
	if err != nil || c.isStopped && swarmspec.IsJob(spec) {
		return err
	}
	return ansible.RetryOnConflict(ctx, func(ctx context.Context) error { return back.goBack(ctx, c, spec) })
}

// goBack adds to the stack the change that takes a service from c to spec, and makes it.
func (s *Stack) goBack(ctx context.Context, c *Change, spec swarm.ServiceSpec) error {
	undo := &Change{Writer: swarmservice.Writer{Engine: c.Engine, Task: c.Task, Wanted: spec, ID: c.ID}, Rollout: c.Rollout, decided: true, rollingBack: true}
	service, err := swarmservice.Find(ctx, c.Engine, c.ID, &undo.Stored)
	undo.Current = service
	switch {
	case err != nil:
	case c.isStopped:
		undo.action, undo.Auth, undo.Stored = swarmspec.Create, c.Auth, c.Stored
		err = undo.Apply(ctx)
	case service != nil && swarmspec.Same(service.Spec, spec): // Swarm got there first.
	case service == nil || !swarmspec.SameTask(service.Spec.TaskTemplate, c.Wanted.TaskTemplate) && !judge.IsRolledBack(*service):
		err = errors.New("someone else has changed the service since")
	case c.action != swarmspec.Rebuild && c.Engine.Speaks("1.28") && service.PreviousSpec != nil && swarmspec.Same(*service.PreviousSpec, spec):
		// Swarm's own rollback goes by rollback_config, and restores the registry credentials.
		undo.action = swarmspec.Update
		if err = undo.readCurrent(ctx); err == nil {
			err = undo.Update(ctx, spec, "previous")
		}
	default:
		undo.action, undo.Auth = max(c.action, swarmspec.Update), c.Auth
		if isTakenForDone(spec, service.Spec) {
			undo.Wanted.TaskTemplate.ForceUpdate = max(spec.TaskTemplate.ForceUpdate, service.Spec.TaskTemplate.ForceUpdate) + 1
		}
		err = undo.Apply(ctx)
	}
	if err == nil {
		s.changes = append(s.changes, undo)
	}
	return err
}

// isTakenForDone reports whether Swarm may start nothing for a version that is written again.
// Under start-first its stopped task can be a replica's last to end, and then counts as one that is not to be restarted.
func isTakenForDone(earlier, current swarm.ServiceSpec) bool {
	isStartedOnce := judge.RestartPolicy(earlier).Condition == swarm.RestartPolicyConditionNone
	return isStartedOnce && judge.UpdateConfig(current).Order == swarm.UpdateOrderStartFirst && !swarmspec.SameTask(earlier.TaskTemplate, current.TaskTemplate)
}

func (s *Stack) restore(ctx context.Context, gone *Change) error {
	if gone.past().IsFinishedWork(gone.Wanted) {
		return judge.FinishedWork
	}
	again := s.Add(nil, gone.Wanted)
	again.Stored, again.rollingBack = gone.Stored, true
	return again.Apply(ctx)
}

// retriesForever reports whether Swarm would go on running work that fails.
func (c *Change) retriesForever() bool {
	restart := judge.RestartPolicy(c.Wanted)
	isFailing := len(c.last.Failed) > 0 && c.last.State != rollout.Completed && c.last.State != rollout.RolledBack
	isWork := swarmspec.IsJob(c.Wanted) || judge.StatedKind(c.Wanted) == judge.OneShot || c.action == swarmspec.Update && c.past().IsWork()
	return isWork && isFailing && !c.isStopped && restart.Condition != swarm.RestartPolicyConditionNone && *restart.MaxAttempts == 0
}

// stopIfEndless removes a failed job. Any other write would run it again, or have the next deploy take it for done.
func (s *Stack) stopIfEndless(ctx context.Context, c *Change) error {
	if !swarmspec.IsJob(c.Wanted) || !c.retriesForever() {
		return nil
	}
	if err := s.Engine.Delete(ctx, "/services/"+c.ID); err != nil {
		return err
	}
	c.isStopped = true
	s.left = append(s.left, fmt.Sprintf("job %s was stopped and removed, or Swarm would retry it forever", c.Wanted.Name))
	return nil
}

func (s *Stack) remarks() []string {
	remarks := slices.Concat(s.left, s.leftOnPause())
	for _, c := range s.changes {
		if c.retriesForever() {
			remarks = append(remarks, fmt.Sprintf("Swarm keeps retrying %s until it succeeds or is removed", c.Wanted.Name))
		}
	}
	return remarks
}
