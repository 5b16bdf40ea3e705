package release

import (
	"cmp"
	"context"
	"slices"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// draft makes the release from the record and from the tasks as they are before any write.
func (s *Stack) draft(ctx context.Context, seen view) {
	all := slices.Concat(s.changes, s.others)
	for _, c := range all {
		c.history = newHistory(ctx, s.Engine, s.Task, seen.tasks[c.ID])
	}
	last := s.store.Last()
	isTakenUp := s.continues(last) && s.Engine.Now(ctx).Sub(last.Time) <= rollout.LongestOpenRelease
	if hasComeUp(last, all, isTakenUp) && !isTakenUp {
		last.Status, last.Cause = record.Good, ""
	}
	s.release, s.isDrafted = cmp.Or(s.release, &record.Release{}), true
	s.release.Status, s.release.Time, s.release.Services = record.Pending, s.Engine.Now(ctx).UTC(), map[string]*record.Entry{}
	awaited, isContinued := s.awaited(), s.continues(last)
	for _, c := range all {
		c.isAwaited = awaited[record.Key(c.Wanted.Name)]
		c.entry = s.entryOf(c, last, isContinued)
		s.release.Services[record.Key(c.Wanted.Name)] = c.entry
	}
	for _, c := range s.changes {
		s.lookBack(c, seen)
	}
	s.carryPruned(last)
	s.carryMissing()
	switch isNew := slices.ContainsFunc(s.changes, func(c *Change) bool { return c.Writes() && !c.isRenewal() }); {
	case s.isUnrecorded:
	case s.continues(last):
		s.release.Number, s.release.Time, s.release.Networks = last.Number, last.Time, last.Networks
		s.release.Restores, s.release.Leaves, s.release.Vaulted, s.isSaved = last.Restores, last.Leaves, last.Vaulted, len(s.Writes()) == 0 && !s.changesRecord
		s.store.Releases[len(s.store.Releases)-1] = s.release
		if s.isAwaitedOnly = s.isSaved; s.isSaved {
			s.release.Status, s.release.Cause = last.Status, last.Cause
		}
	case isNew || s.changesRecord || s.overtakesUnwritten():
		s.addToRecord(ctx)
	case len(s.Writes()) > 0: // A renewed login takes Swarm's previous spec, so that must be on record first.
		s.startRecord(ctx)
	}
}

// continues reports whether the task takes up an unfinished release: a rerun, or a task that awaits an earlier one's.
func (s *Stack) continues(last *record.Release) bool {
	isForced := slices.ContainsFunc(s.changes, func(c *Change) bool { return c.Force })
	return last.IsOpen() && !isForced && s.wantsTheSameAs(last, swarmspec.SameSettings)
}

func (s *Stack) wantsTheSameAs(release *record.Release, same func(a, b *swarm.ServiceSpec) bool) bool {
	return !slices.ContainsFunc(s.changes, func(c *Change) bool {
		if c.IsPruned {
			return release.Entry(c.Wanted.Name).Spec != nil
		}
		c.Decide()
		return !same(&c.Wanted, release.Entry(c.Wanted.Name).Spec)
	})
}

// overtakesUnwritten reports whether another task may still be about to write a spec that this one does not want.
func (s *Stack) overtakesUnwritten() bool {
	last := s.store.Last()
	if last == nil || last.Status != record.Pending {
		return false
	}
	return slices.ContainsFunc(s.changes, func(c *Change) bool {
		theirs := last.Entry(c.Wanted.Name)
		isUnwritten := theirs.Changed && c.Current != nil && swarmspec.SameSettings(theirs.Before, &c.Current.Spec)
		return isUnwritten && !judge.IsRolledBack(*c.Current) && !swarmspec.SameSettings(theirs.Spec, &c.Wanted)
	})
}

// addToRecord numbers the release. Nothing is saved yet.
func (s *Stack) addToRecord(ctx context.Context) {
	s.startRecord(ctx)
	if last := s.store.Last(); last != nil && last.Status == record.Pending {
		last.Status = record.Overtaken
	}
	if s.leaves != nil && s.leaves.Status != record.Failed {
		s.leaves.Status = record.RolledBack
	}
	if s.release.Leaves != "" {
		s.markLeft(&s.store.Record)
	}
	s.store.Add(s.release)
	if s.Task.Given("keep_releases") || s.store.Keep == 0 {
		s.store.Keep = s.KeepReleases
	}
	s.store.Trim()
}

// startRecord gives an empty record a first release: the services as they were found.
func (s *Stack) startRecord(ctx context.Context) {
	found := &record.Release{Status: record.Good, Time: s.Engine.Now(ctx).UTC(), Services: map[string]*record.Entry{}}
	for _, c := range filter(slices.Concat(s.changes, s.others), func(c *Change) bool { return c.Current != nil }) {
		past := c.past("")
		entry := &record.Entry{Spec: &c.Current.Spec, Kind: past.Kind, Worked: past.HasArrived()}
		if !judge.IsRolledBack(*c.Current) {
			entry.Before, entry.BeforeKind = c.Current.PreviousSpec, past.Kind
		}
		if found.Services[record.Key(c.Wanted.Name)] = entry; past.HasOpenRollout() {
			found.Status = record.Overtaken
		}
	}
	if s.store.Last() == nil && len(found.Services) > 0 {
		s.store.Add(found)
	}
}

// past returns the service as it was when the task began. known is the kind that a record has for it.
func (c *Change) past(known judge.Kind) judge.Past {
	kind := judge.StatedKind(c.Current.Spec)
	if kind == "" || kind == judge.Ignored {
		kind = judge.SeenAs(known, c.history.before, c.history.began)
	}
	return judge.Past{Service: *c.Current, Runs: c.history.before, Now: c.history.began, Kind: kind}
}

// hasComeUp reports whether the services show that an open release has succeeded, and notes in it which of them have.
// A task that takes the release up judges it in full, so it notes only work that has ended: what runs may yet end or crash.
func hasComeUp(last *record.Release, services []*Change, isTakenUp bool) bool {
	if !last.IsOpen() {
		return false
	}
	byKey := map[string]*Change{}
	for _, c := range filter(services, func(c *Change) bool { return c.Current != nil }) {
		byKey[record.Key(c.Wanted.Name)] = c
	}
	isGood := true
	for key, entry := range last.Services {
		c := byKey[key]
		switch {
		case entry.Spec == nil:
			isGood = isGood && c == nil
		case c == nil || !swarmspec.SameVersion(&c.Current.Spec, entry.Spec):
			isGood = isGood && !entry.Changed
		case !entry.Worked:
			past := c.past(entry.Kind)
			if isTakenUp && entry.Changed && !past.Kind.Finishes() {
				continue
			}
			entry.Kind, entry.Worked = past.Kind, past.HasArrived() || entry.Kind == judge.Ignored
			isGood = isGood && (entry.Worked || !entry.Changed)
		}
	}
	return isGood
}

// entryOf says what a service is, and what a rollback would put back.
func (s *Stack) entryOf(c *Change, last *record.Release, isContinued bool) *record.Entry {
	known := last.Entry(c.Wanted.Name)
	entry := &record.Entry{Changed: c.Writes() && !c.isRenewal()}
	if !c.IsPruned {
		entry.Spec = &c.Wanted
	}
	var live *swarm.ServiceSpec
	if c.Current != nil {
		live = &c.Current.Spec
	}
	isAsRecorded := swarmspec.SameVersion(live, known.Spec)
	isUnfinished := last.IsOpen() && known.Changed && (isAsRecorded || live == nil || swarmspec.SameVersion(live, known.Before))
	earlier := known.BeforeKind
	if isAsRecorded {
		earlier = known.Kind
	}
	if live != nil {
		earlier = c.past(earlier).Kind
	}
	switch {
	case isUnfinished && (known.Before != nil || known.Added && !isFirst(last)):
		entry.Before, entry.BeforeKind, entry.Added, entry.Stored = known.Before, known.BeforeKind, known.Added, known.Stored
		entry.Changed = entry.Changed || !swarmspec.SameSettings(live, known.Before)
	case live == nil, isUnfinished && known.Added && !entry.Changed && isContinued:
		entry.Added, entry.Changed = true, true
	case isUnfinished && known.Added && !entry.Changed: // The first deploy's trouble is not this release's.
	case isAsRecorded && known.Worked && !known.Left, swarmspec.SameVersion(live, known.Before):
		entry.Before, entry.BeforeKind = live, earlier
	default:
		entry.Before, entry.BeforeKind = s.lastThatWorked(c, earlier), earlier
		entry.Changed = entry.Changed || isUnfinished || !isAsRecorded && c.past(earlier).HasOpenRollout()
	}
	entry.Kind = judge.Expect(c.Wanted, judge.Hints{Earlier: earlier, IsAwaited: c.isAwaited, IsFromCompose: !s.isLone})
	if !c.Writes() || c.isRenewal() {
		entry.Worked = isAsRecorded && known.Worked && known.Spec.TaskTemplate.ForceUpdate == live.TaskTemplate.ForceUpdate
		if entry.Worked && known.Kind == judge.OneShot { // Someone may have started it again since.
			entry.Worked = !c.past(earlier).HasWorkLeft()
		}
		if isAsRecorded && known.Kind == "" && isUnfinished { // To have run for a moment does not make it a server.
			entry.Kind = judge.Expect(c.Wanted, judge.Hints{IsAwaited: c.isAwaited})
		}
	}
	if c.rollingBack || !entry.Changed { // Nothing is to lead back to what the user has left.
		entry.Before, entry.Added = nil, false
	}
	return entry
}

// isFirst reports whether a release replaced nothing.
func isFirst(release *record.Release) bool {
	for _, entry := range release.Services {
		if !entry.Added {
			return false
		}
	}
	return true
}

// lastThatWorked is for a service that the last release does not vouch for: it goes by Swarm's two specs, and then by older releases.
func (s *Stack) lastThatWorked(c *Change, kind judge.Kind) *swarm.ServiceSpec {
	if spec := c.past(kind).LastThatWorked(); spec != nil && !wasLeft(s.store.Releases, *spec) {
		return spec
	}
	for _, release := range slices.Backward(s.store.Releases) {
		if entry := release.Entry(c.Wanted.Name); release.Status == record.Good && entry.Worked && !entry.Left && !s.store.HasGoneBad(release) {
			return entry.Spec
		}
	}
	return nil
}

// wasLeft reports whether someone has gone back from a version, and it has not been good since.
func wasLeft(releases []*record.Release, spec swarm.ServiceSpec) bool {
	for _, release := range slices.Backward(releases) {
		entry := release.Entry(spec.Name)
		if (entry.Changed || entry.Left) && swarmspec.SameVersion(entry.Spec, &spec) {
			return entry.Left || release.Status == record.RolledBack
		}
	}
	return false
}

// carryPruned takes over the services that an unfinished release has removed, so that a rollback brings them back.
func (s *Stack) carryPruned(last *record.Release) {
	if !last.IsOpen() || s.leaves != nil {
		return
	}
	for key, entry := range last.Services {
		if entry.Spec == nil && s.release.Services[key] == nil {
			s.release.Services[key] = entry
		}
	}
}

// carryMissing keeps in a restart's release the services that were removed by hand, so that they are still missed.
func (s *Stack) carryMissing() {
	if s.FromFiles || s.isLone || s.release.Restores != 0 {
		return
	}
	for key, entry := range s.missing() {
		s.release.Services[key] = &record.Entry{Spec: s.shouldRun(entry), Kind: entry.Kind, Worked: entry.Worked, Left: entry.Left}
	}
}

// startsNoTask reports whether Swarm would leave the service's tasks as they are, as it does for a new label or failure_action.
func (c *Change) startsNoTask() bool {
	if !c.Writes() {
		return true
	}
	isUpdate := !c.IsPruned && c.action == swarmspec.Update && !swarmspec.IsJob(c.Wanted)
	return isUpdate && swarmspec.SameTask(c.Wanted.TaskTemplate, c.Current.Spec.TaskTemplate) && swarmspec.SamePorts(c.Wanted, c.Current.Spec)
}

// mayHaveFailed reports whether a service whose tasks stay is one-shot work that is not known to have succeeded.
func (s *Stack) mayHaveFailed(c *Change) bool {
	if judge.KindIfItEnds(c.Wanted) != judge.OneShot || !c.startsNoTask() {
		return false
	}
	known := s.store.Last().Entry(c.Wanted.Name)
	if known.Worked && swarmspec.SameTask(known.Spec.TaskTemplate, c.Wanted.TaskTemplate) && !s.store.Predates(*c.Current) {
		return false
	}
	hints := judge.Hints{Earlier: known.Kind, IsAwaited: s.awaited()[record.Key(c.Wanted.Name)], IsFromCompose: !s.isLone}
	return judge.Expect(c.Wanted, hints) == judge.OneShot && !c.rollingBack
}

// lookBack judges a service whose tasks stay as it was before the task. One-shot work that has failed runs again.
func (s *Stack) lookBack(c *Change, seen view) {
	if !c.startsNoTask() && !c.isRenewal() {
		return
	}
	goal := s.goal(c)
	goal.Action, goal.After = swarmspec.Keep, 0
	was := judge.Service(goal, judge.Observation{Service: *c.Current, Runs: c.history.before, Nodes: seen.nodes, Now: c.history.began})
	isAtWork := func(r judge.Run) bool { return was.Now.Sub(r.Up) > swarmspec.DefaultMonitor } // Another replica, which is not cut short.
	hasGivenUp := was.State == rollout.Failed && len(was.Failed)+len(was.TakenAway) > 0 && !slices.ContainsFunc(was.Running, isAtWork)
	if hasGivenUp && was.Kind == judge.OneShot && s.mayHaveFailed(c) {
		c.action, c.entry.Changed, c.entry.BeforeKind = swarmspec.Update, true, cmp.Or(c.entry.BeforeKind, judge.OneShot)
		c.Wanted.TaskTemplate.ForceUpdate++
		c.runsAgain = true
	}
	c.troubledBefore = !c.entry.Changed && was.State != rollout.Completed && was.Cause != ""
}
