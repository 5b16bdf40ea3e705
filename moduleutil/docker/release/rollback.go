package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

const (
	oldTrouble   rollout.NoRollback = "the trouble was there before this task, in what it did not write"
	finishedWork rollout.NoRollback = "going back would run finished work again"
	addedWork    rollout.NoRollback = "its work is not to be done twice"
)

// whyNotBack says why a service's part of the release cannot be undone, or returns "".
func (s *Stack) whyNotBack(entry *record.Entry) rollout.NoRollback {
	switch {
	case entry.Added && isFirst(s.release):
		return rollout.NothingReplaced
	case entry.Added && entry.Kind == judge.OneShot: // Removed, it would run again with the next deploy.
		return addedWork
	case entry.Added:
		return ""
	case entry.BeforeKind == judge.OneShot:
		return finishedWork
	case entry.Before == nil:
		return rollout.NothingWorked
	}
	return ""
}

// checkRollback warns, before the deploy, of each service that a rollback could not put back.
func (s *Stack) checkRollback(ctx context.Context) error {
	for _, c := range filter(s.changes, func(c *Change) bool { return c.entry.Changed && !c.rollingBack }) {
		var reason error
		switch why := s.whyNotBack(c.entry); {
		case why == rollout.NothingWorked:
			reason = why
		case why == "" && !c.entry.Added:
			_, reason = s.rebind(ctx, *c.entry.Before, c.Current)
		}
		if reason != nil {
			s.Task.Warn("service %s cannot be rolled back if this deploy fails: %v", c.Wanted.Name, reason)
		}
	}
	return nil
}

func (s *Stack) callOff(cause error) {
	if s.isCalledOff = true; s.release != nil {
		s.release.Cause = cause.Error()
	}
}

// revert undoes the whole release, whichever run wrote each part. A service that fails does not stop the others.
func (s *Stack) revert(ctx context.Context) (func(context.Context) (rollout.Verdict, error), error) {
	if !s.isDrafted { // No look has succeeded, and nothing was written.
		return nil, rollout.NothingReplaced
	}
	hasChanges := slices.ContainsFunc(slices.Collect(maps.Values(s.release.Services)), func(e *record.Entry) bool { return e.Changed })
	switch {
	case !s.isBlamed() && !s.isCalledOff, !hasChanges && slices.ContainsFunc(s.changes, func(c *Change) bool { return c.troubledBefore }):
		return nil, oldTrouble
	case !hasChanges:
		return nil, rollout.NothingReplaced
	case !s.isUnrecorded && s.release.Number == 0: // An update that was made by other means.
		s.addToRecord(ctx)
		s.isSaved = false
	}
	if err := s.takeTurn(ctx); err != nil {
		return nil, err
	}
	defer s.endTurn(ctx)
	s.back = &Stack{Name: s.Name, Engine: s.Engine, Task: s.Task, Rollout: s.Rollout, Auth: s.Auth, isLone: s.isLone, release: s.release, isDrafted: true, isUnrecorded: true, isSaved: true}
	var failures []error
	var reason rollout.NoRollback
	for _, c := range s.toUndo() {
		err := cmp.Or(s.stopIfEndless(ctx, c), s.takeTurn(ctx))
		if why := s.whyNotBack(c.entry); err == nil && why != "" {
			reason = cmp.Or(reason, why)
			s.noteLeft(c, why)
		} else if err == nil {
			err = ansible.RetryOnConflict(ctx, func(ctx context.Context) error { return s.undo(ctx, c) })
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("service %s: %w", c.Wanted.Name, err))
		}
	}
	if len(failures)+len(s.back.changes) == 0 {
		if s.back = nil; s.isCalledOff && reason == "" {
			s.close(ctx, record.RolledBack, s.release.Cause)
		}
		for i, remark := range s.left { // The message gives that reason already.
			s.left[i] = strings.TrimSuffix(remark, ", because "+string(reason))
		}
		return nil, cmp.Or(reason, "no service that could go back had been changed yet")
	}
	return s.observeBack, errors.Join(failures...)
}

// toUndo returns the changed services, the last first, and then those that an earlier run of the release pruned.
func (s *Stack) toUndo() []*Change {
	changes := filter(slices.Concat(s.others, s.changes), func(c *Change) bool { return c.entry.Changed })
	slices.Reverse(changes)
	for _, key := range slices.Sorted(maps.Keys(s.release.Services)) {
		entry := s.release.Services[key]
		if entry.Before != nil && !slices.ContainsFunc(changes, func(c *Change) bool { return c.entry == entry }) {
			gone := s.newChange(nil, *entry.Before)
			gone.entry, gone.IsPruned, gone.decided, gone.isWritten = entry, true, true, true
			changes = append(changes, gone)
		}
	}
	return slices.DeleteFunc(changes, (*Change).isLeftToPrune)
}

func (s *Stack) noteLeft(c *Change, why rollout.NoRollback) {
	isUntouched := c.Writes() && !c.isWritten
	if s.isLone || why == rollout.NothingReplaced || isUntouched || c.isStopped {
		return
	}
	outcome := "was left as it is"
	if c.IsPruned {
		outcome = "stays removed"
	}
	remark := fmt.Sprintf("service %s %s, because %s", c.Wanted.Name, outcome, why)
	if s.left = append(s.left, remark); why == rollout.NothingWorked {
		s.lost = append(s.lost, c.Wanted.Name)
	}
}

// undo puts one service back, from whatever it is now.
func (s *Stack) undo(ctx context.Context, c *Change) error {
	back := s.newChange(nil, c.Wanted)
	live, err := swarmservice.Find(ctx, s.Engine, c.Wanted.Name, &back.Stored)
	if err != nil || live == nil && c.entry.Added {
		return err
	}
	back.Current, back.entry = live, &record.Entry{Kind: c.entry.BeforeKind, Changed: true}
	switch {
	case live == nil:
		back.Stored = c.entry.Stored
	case !s.isOurs(c, live):
		return errors.New("someone else has changed it since")
	}
	if c.entry.Added {
		back.ID, back.IsPruned, back.decided = live.ID, true, true
	} else {
		spec, err := s.rebind(ctx, *c.entry.Before, live)
		if err != nil {
			return err
		}
		back.returnTo(spec, c.Force)
	}
	if isUntouched := c.Writes() && !c.isWritten; isUntouched && !back.Writes() {
		return nil
	}
	var tasks []swarm.Task
	if live != nil {
		if tasks, err = swarmservice.ListTasks(ctx, s.Engine, live.ID); err != nil {
			return err
		}
	}
	back.history = newHistory(ctx, s.Engine, s.Task, tasks)
	if err := back.write(ctx, true); err != nil {
		return err
	}
	back.isWritten, s.back.changes = true, append(s.back.changes, back)
	return nil
}

// isOurs reports whether a service is as this release found it, wrote it or would put it back.
func (s *Stack) isOurs(c *Change, live *swarm.Service) bool {
	specs := []*swarm.ServiceSpec{&c.Wanted, c.entry.Before}
	if c.Current != nil {
		specs = append(specs, &c.Current.Spec)
	}
	return judge.IsRolledBack(*live) || slices.ContainsFunc(specs, func(spec *swarm.ServiceSpec) bool { return swarmspec.SameVersion(spec, &live.Spec) })
}

// observeBack says "rolled back" only if every service that should go back has.
func (s *Stack) observeBack(ctx context.Context) (rollout.Verdict, error) {
	verdict, err := s.back.observe(ctx)
	if verdict.State == rollout.Completed && len(s.lost) > 0 {
		verdict.State, verdict.Cause = rollout.Failed, "the other services are back, but not "+strings.Join(s.lost, ", ")
	}
	return verdict, err
}

// retriesForever reports whether Swarm would go on running work that fails.
func (c *Change) retriesForever() bool {
	restart := swarmspec.RestartPolicy(c.Wanted)
	isEndless := restart.Condition != swarm.RestartPolicyConditionNone && *restart.MaxAttempts == 0
	isFailing := len(c.last.Failed) > 0 && c.last.State != rollout.Completed && c.last.State != rollout.RolledBack
	return c.last.Kind == judge.OneShot && isEndless && isFailing && !c.isStopped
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

// remarks says, after a failure, what has been left as it is or goes on.
func (s *Stack) remarks() []string {
	remarks := slices.Clone(s.left)
	for _, c := range filter(s.withInterimConfig(), (*Change).asksSwarmToRollBack) {
		remarks = append(remarks, fmt.Sprintf(
			"service %s has failure_action pause until a task completes its update, or Swarm would run finished work again", c.Wanted.Name))
	}
	for _, c := range filter(s.changes, (*Change).retriesForever) {
		remarks = append(remarks, fmt.Sprintf("Swarm keeps retrying %s until it succeeds or is removed", c.Wanted.Name))
	}
	var unwritten []string
	for _, c := range filter(s.changes, (*Change).isWaiting) {
		unwritten = append(unwritten, c.Wanted.Name)
	}
	if unwritten != nil {
		remarks = append(remarks, "not written, because of depends_on: "+strings.Join(unwritten, ", "))
	}
	return remarks
}
