package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/record"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// portReleaseTimeout is how long Swarm may hold a port after the update that gives it up.
const portReleaseTimeout = 10 * time.Second

// Plan adds the steps that save the release and write the services which wait for no other.
func (s *Stack) Plan(plan *ansible.Plan) {
	atOnce := filter(s.Writes(), func(c *Change) bool { return !c.isGated() && !c.GoesLast })
	if len(s.Writes()) > 0 && s.Rollout.RollsBack() {
		plan.Check(s.checkRollback)
	}
	if len(atOnce) == 0 && s.isRecorded() && !s.isSaved {
		add := plan.Supervise
		if s.changesRecord {
			add = plan.Do
		}
		add("recording the release of "+s.what(), func(ctx context.Context) error { return s.save(ctx, false) })
	}
	for i, c := range atOnce {
		plan.Do(c.Doing(), func(ctx context.Context) error {
			err := s.write(ctx, c)
			if err == nil && i == len(atOnce)-1 {
				s.endTurn(ctx)
			}
			return err
		})
		plan.Rescue(s.afterRefusal)
	}
}

func (s *Stack) what() string {
	if s.isLone {
		return "service " + s.Name
	}
	return "stack " + s.Name
}

// write makes one change, in this task's turn. Swarm itself writes to a service that it is updating, which is no conflict.
func (s *Stack) write(ctx context.Context, c *Change) error {
	if err := s.takeTurn(ctx); err != nil {
		return err
	}
	isBeingFreed := func(err error) bool {
		return err != nil && slices.ContainsFunc(s.changes, func(done *Change) bool { return done.isWritten && docker.IsPortInUseBy(err, done.ID) })
	}
	var refusal error
	err := ansible.RetryOnConflict(ctx, func(ctx context.Context) error {
		err := wait.Poll{Timeout: portReleaseTimeout}.Retry(ctx, isBeingFreed, func(ctx context.Context) error {
			return c.write(ctx, s.Rollout.Waits() || s.isAGate(c))
		})
		if docker.IsOutOfSequence(err) && c.Refresh(ctx) {
			return err
		}
		refusal = err
		return nil
	})
	err = cmp.Or(err, refusal)
	if c.isWritten = err == nil; s.AfterWrite != nil {
		return s.AfterWrite(ctx, c, err)
	}
	return err
}

func (s *Stack) isRecorded() bool {
	return !s.isUnrecorded && s.release != nil && s.release.Number != 0
}

// save writes the drafted record. If another deploy has written it since it was read, the task plans again.
func (s *Stack) save(ctx context.Context, turn bool) error {
	for _, c := range s.changes {
		if c.entry != nil {
			c.entry.Gated = c.isGated()
		}
		if s.Prepare != nil {
			s.Prepare(&c.Wanted)
		}
		if !s.isUnrecorded && (c.IsPruned || c.action == swarmspec.Rebuild) { // Only the record will have it.
			if err := s.Engine.ReadSpec(ctx, "/services/"+c.ID, &c.Stored); err != nil {
				return err
			}
			c.entry.Stored = c.Stored
		}
	}
	if s.isUnrecorded || s.store.Last() == nil {
		s.isSaved, s.isUnrecorded = true, true
		return nil
	}
	if s.NetworkNames != nil && s.release.Networks == nil {
		s.release.Networks = s.NetworkNames()
	}
	s.release.Vaulted = s.Task.VaultedIn(s.release.Services)
	err := s.store.Save(ctx, turn)
	if errors.Is(err, record.ErrUnavailable) {
		s.Task.Warn("%v; a later rollback of %s has only Swarm's previous spec to go by", err, s.what())
		s.isUnrecorded, err = true, nil
	}
	if s.isSaved = err == nil; s.isSaved {
		return s.markLeftInStack(ctx)
	}
	return err
}

// update changes this task's release in the record. It fails with [rollout.NoRollback] if another has overtaken it.
func (s *Stack) update(ctx context.Context, turn bool) error {
	return s.store.Update(ctx, turn, func(r *record.Record) error {
		switch last := r.Last(); {
		case !s.isRecorded():
			return nil
		case last == nil:
			return rollout.NoRollback("someone else has removed " + s.what() + " or its record")
		case last.Number != s.release.Number || !last.Time.Equal(s.release.Time):
			return rollout.NoRollback(fmt.Sprintf("release %d has overtaken this one", last.Number))
		}
		r.Releases[len(r.Releases)-1] = s.release
		return nil
	})
}

// takeTurn makes sure that the release is on record and is still the newest, and keeps other deploys of the stack from writing meanwhile.
// One service needs no turn: Swarm refuses a write to it that is based on an old read.
func (s *Stack) takeTurn(ctx context.Context) (err error) {
	now := wait.Now(ctx)
	switch {
	case !s.isSaved:
		err = s.save(ctx, !s.isLone)
	case s.isUnrecorded, !s.turnTakenAt.IsZero() && !s.store.NeedsRenewal(s.turnTakenAt, now):
		return nil
	default:
		err = s.update(ctx, !s.isLone)
	}
	if s.turnTakenAt = now; err != nil {
		s.turnTakenAt = time.Time{}
	}
	return err
}

// endTurn lets other deploys go on. If it cannot, they do so after a few seconds.
func (s *Stack) endTurn(ctx context.Context) {
	if hasTurn := !s.turnTakenAt.IsZero(); hasTurn && !s.isLone && !s.isUnrecorded {
		_ = s.update(ctx, false)
	}
	s.turnTakenAt = time.Time{}
}

// close saves how the release has ended. The services are as they are whether or not that works.
func (s *Stack) close(ctx context.Context, status record.Status, cause string) {
	isQuiet := s.isAwaitedOnly && s.back == nil && status != record.Failed && s.turnTakenAt.IsZero() // A task that is ok writes nothing.
	if !s.isRecorded() || !s.isSaved || isQuiet {
		return
	}
	isNews := status != s.release.Status || !s.turnTakenAt.IsZero()
	for _, c := range s.changes {
		if c.last.State == rollout.Completed && c.entry.Spec != nil && !c.entry.Worked && c.last.Wanted > 0 {
			c.entry.Worked, c.entry.Kind, isNews = true, c.last.Kind, true
		}
	}
	if s.turnTakenAt = (time.Time{}); !isNews {
		return
	}
	s.release.Status, s.release.Cause = status, s.Task.Mask(cause)
	if err := s.update(ctx, false); err != nil && !errors.As(err, new(rollout.NoRollback)) {
		s.Task.Warn("release %d of %s is %s, but that could not be recorded: %v", s.release.Number, s.what(), status, err)
	}
}

// keep ends a release that will not be rolled back.
func (s *Stack) keep(ctx context.Context) error {
	defer s.close(ctx, record.Good, "")
	for _, c := range filter(s.changes, (*Change).isLeftToPrune) {
		if err := s.write(ctx, c); err != nil {
			return fmt.Errorf("%s: %w", c.Doing(), err)
		}
	}
	return nil
}

// afterRefusal is the rescue for a write that failed, perhaps after others had gone through.
func (s *Stack) afterRefusal(ctx context.Context, cause error) error {
	if ansible.IsConflict(cause) || errors.As(cause, new(rollout.NoRollback)) { // A new plan takes the release up, or another task has.
		s.endTurn(ctx)
		return cause
	}
	s.refusal = cause
	s.close(ctx, record.Failed, cause.Error())
	if !s.Rollout.RollsBack() || !slices.ContainsFunc(s.changes, func(c *Change) bool { return c.isWritten }) {
		return cause
	}
	_, err := s.judgeAll(ctx)
	if err == nil {
		_, err = s.target().RollBack(ctx, s.Task)
	}
	failure := rollout.Outcome(cause, errors.Join(err, s.restoreUpdateConfigs(ctx)), "the other services were rolled back")
	for _, remark := range s.remarks() {
		failure = fmt.Errorf("%w; %s", failure, remark)
	}
	return failure
}
