package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

func poll(options rollout.Options) wait.Poll {
	return wait.Poll{Timeout: options.Timeout(), MaxPause: 150 * time.Millisecond}
}

// Follow adds the wait that the options ask for. Without one, the task still waits for what its writes depend on.
func (s *Stack) Follow(plan *ansible.Plan, report **rollout.Report) {
	options, target := s.Rollout, s.target()
	target.WillWrite = slices.ContainsFunc(s.changes, func(c *Change) bool { return c.isGated() || c.GoesLast })
	options.Wait = options.Wait || target.WillWrite
	options.Follow(plan, s.Task, target, report)
}

func (s *Stack) target() rollout.Target {
	looks := poll(s.Rollout) // Many watchers at that pace would slow the manager that they wait for.
	looks.MaxPause = min(max(looks.MaxPause, time.Duration(s.Task.Concurrency())*25*time.Millisecond), 500*time.Millisecond)
	return rollout.Target{
		Name: s.what(), Poll: looks, ExtendsDeadline: s.Rollout.WaitTimeout == nil,
		Observe: s.observe, Advance: s.advance, Finally: s.finish, Logs: s.logs, Revert: s.revert, Remarks: s.remarks,
		CallOff: s.callOff, Keep: func(ctx context.Context) {
			if err := s.keep(ctx); err != nil {
				s.Task.Warn("%v; the release has come up, and the next run prunes what is left", err)
			}
		},
	}
}

// watched returns the changes whose services the verdict goes by. Without wait, those are the ones that a write still waits for.
func (s *Stack) watched() []*Change {
	return filter(s.changes, func(c *Change) bool { return !c.IsPruned && (s.Rollout.Waits() || c.isWaiting() || s.isAGate(c)) })
}

func (s *Stack) observe(ctx context.Context) (rollout.Verdict, error) {
	if s.refusal != nil {
		return rollout.Verdict{State: rollout.Failed, Cause: s.refusal.Error()}, nil //nolint:nilerr // The refusal is the verdict; nothing went wrong in looking.
	}
	seen, err := s.judgeAll(ctx)
	if err != nil {
		return rollout.Verdict{}, err
	}
	if s.isLone && len(s.changes) == 1 && !s.changes[0].IsPruned {
		return s.changes[0].last.Verdict, nil
	}
	// Where the files give no order, a service may well exit again and again until the one that it needs is up.
	if slices.ContainsFunc(s.changes, (*Change).isStarting) {
		for _, c := range s.changes {
			c.excused = c.history.excuse(c.last.Failed) || c.excused
		}
	}
	var standings []judge.Standing
	for _, c := range s.watched() {
		standings = append(standings, judge.Standing{Name: c.Wanted.Name, Verdict: c.last.Verdict, TroubledBefore: c.troubledBefore && !s.isAGate(c)})
	}
	stopping := 0
	for _, gone := range filter(s.changes, func(c *Change) bool { return c.IsPruned && !c.GoesLast && s.Rollout.Waits() }) {
		stopping += seen.live(gone.ID)
	}
	return judge.Stack(standings, stopping), nil
}

// isStarting reports whether a service is on its way up with nothing wrong.
// One that was excused is not, or two that keep exiting would excuse each other.
func (c *Change) isStarting() bool {
	isWell := c.last.Cause == "" && !c.excused
	return c.last.State == rollout.InProgress && isWell && !c.isWaiting()
}

func (s *Stack) judgeAll(ctx context.Context) (view, error) {
	seen, err := s.look(ctx)
	if err == nil && !s.isDrafted {
		s.draft(ctx, seen)
	}
	for i := 0; err == nil && i < len(s.changes); i++ {
		switch c := s.changes[i]; {
		case c.IsPruned:
		case c.Writes() && !c.isWritten:
			awaited := cmp.Or(strings.Join(c.Awaits(), ", "), "its write")
			c.last.Verdict = rollout.Verdict{State: rollout.InProgress, Progress: "waits for " + awaited, OnSchedule: true}
		default:
			err = s.judge(ctx, c, seen)
		}
	}
	return seen, err
}

func (s *Stack) goal(c *Change) judge.Goal {
	g := judge.Goal{
		Spec: c.Wanted, Action: c.Decide(), RollingBack: c.rollingBack, Expected: c.entry.Kind, IsAwaited: c.isAwaited, IsSettled: c.entry.Worked,
		HasSucceeded: c.entry.Worked && c.entry.Kind == judge.OneShot, MayRunNowhere: !s.isLone && !c.entry.Changed,
	}
	if g.Action == swarmspec.Update && !c.isTakenOver {
		g.After = c.Current.Version.Index
		g.ReplacesAll = !c.rollingBack && !swarmspec.SamePorts(c.Wanted, c.Current.Spec)
		g.FollowsScaleDown = len(c.history.scaledAway) > 0
	}
	return g
}

// judge sets c.last from a look.
func (s *Stack) judge(ctx context.Context, c *Change, at view) (err error) {
	service, found := at.services[c.ID]
	if !found {
		c.last = judge.Judgement{Verdict: rollout.Verdict{State: rollout.Failed, Cause: "someone else removed the service"}}
		return nil
	}
	versions := service.Version.Index
	for _, task := range at.tasks[c.ID] {
		versions += task.Version.Index
	}
	if c.last.State == rollout.Completed && versions == c.judged {
		return nil
	}
	seen := judge.Observation{Service: service, Runs: c.history.learn(ctx, at.tasks[c.ID]), Nodes: at.nodes, Now: s.Engine.Now(ctx)}
	seen.Steady = seen.Now.Sub(c.history.since)
	if c.action == swarmspec.Rebuild {
		seen.Runs = slices.DeleteFunc(seen.Runs, func(r judge.Run) bool { return r.ServiceID != c.ID })
		if seen.Lingering, err = stillRunning(ctx, s.Engine, c.history.tasksBefore()); err != nil {
			return err
		}
	}
	c.last, c.judged = judge.Service(s.goal(c), seen), versions
	if c.last.Next == judge.AskTheEngine {
		c.history.ask(ctx, seen.Runs, c.last.ToAsk())
		c.last = judge.Service(s.goal(c), seen)
	}
	if c.last.Rule == judge.RunsNowhere {
		s.Task.Warn("service %s runs nowhere: no node is active and meets its constraints", c.Wanted.Name)
	}
	c.tracer.note(c.last)
	return nil
}

// advance writes the services whose dependencies have converged, and those that Swarm has stopped short of updating.
func (s *Stack) advance(ctx context.Context) error {
	defer s.endTurn(ctx)
	for _, c := range cmp.Or(s.back, s).changes {
		var err error
		switch {
		case c.isWaiting() && len(c.Awaits()) == 0:
			err = s.writeGated(ctx, c)
		case c.last.Next == judge.WriteAgain:
			err = s.inTurn(ctx, c.writeAgain)
		case c.last.Next == judge.GoBackAgain:
			err = s.inTurn(ctx, c.goBackAgain)
		}
		if err != nil && (wait.IsOutage(err) || ctx.Err() != nil || s.back != nil) {
			return err
		}
		if err != nil { // The next look makes it the verdict.
			s.refusal = fmt.Errorf("%s: %w", c.Doing(), err)
			break
		}
	}
	return nil
}

// inTurn makes a write that starts from a read of its own, unless another release has overtaken this one.
func (s *Stack) inTurn(ctx context.Context, write func(context.Context) error) error {
	if s.isRecorded() {
		if err := s.takeTurn(ctx); err != nil {
			return err
		}
	}
	return ansible.RetryOnConflict(ctx, write)
}

// writeGated allows for a copy of this task having got there first.
func (s *Stack) writeGated(ctx context.Context, c *Change) error {
	if err := s.takeTurn(ctx); err != nil {
		return err
	}
	found, err := swarmservice.Find(ctx, s.Engine, c.Wanted.Name)
	if found != nil && found.Version != swarmspec.OrZero(c.Current).Version && swarmspec.SameTask(found.Spec.TaskTemplate, c.Wanted.TaskTemplate) &&
		swarmspec.SameSettings(&found.Spec, &c.Wanted) {
		c.ID, c.isWritten, c.isTakenOver = found.ID, true, true
		return nil
	}
	if err != nil {
		return err
	}
	return s.write(ctx, c)
}

// isBlamed reports whether there is trouble in what the release wrote, or trouble that began with it.
func (s *Stack) isBlamed() bool {
	return s.refusal != nil || slices.ContainsFunc(s.watched(), func(c *Change) bool { return c.last.State != rollout.Completed && !c.troubledBefore })
}

// finish puts back what was changed for the wait, and records how the release, or its rollback, has ended.
func (s *Stack) finish(ctx context.Context, last rollout.Verdict) error {
	if !s.isDrafted {
		return nil
	}
	err := s.restoreUpdateConfigs(ctx)
	isUnknown := last.State == "" || last.State == rollout.InProgress
	switch {
	case s.back != nil && last.State == rollout.Completed:
		s.close(ctx, record.RolledBack, s.release.Cause)
	case s.back != nil:
		s.close(ctx, record.Failed, s.release.Cause)
	case isUnknown, last.State == rollout.TimedOut && last.OnSchedule, last.State == rollout.Completed && !s.Rollout.Waits():
		s.close(ctx, s.release.Status, s.release.Cause)
	case s.isBlamed():
		s.close(ctx, record.Failed, last.Cause)
	case s.Task.RollsBackTogether(): // Until all items are through, so that a rerun after a kill can still take it back.
		s.close(ctx, s.release.Status, s.release.Cause)
	default:
		err = errors.Join(err, s.keep(ctx))
	}
	return err
}
