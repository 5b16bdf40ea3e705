package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// ReturnTo makes the release a return to a recorded one. current are the stack's services.
func (s *Stack) ReturnTo(ctx context.Context, current []swarm.Service, number int) error {
	target, last := s.store.Find(number), s.store.Last()
	if target == nil && last != nil && number > 0 && last.Restores == number { // The return has pushed it out of the record.
		target = last
	}
	switch {
	case target == nil:
		return s.noSuchRelease(number)
	case target == last && target.Status == record.Pending, target.CanBeRestored():
		return s.restore(ctx, current, target, false)
	case target.Status == record.Good:
		return fmt.Errorf("release %d has a service that someone has gone back from; deploy its files to run it again", number)
	}
	why := map[record.Status]string{record.Failed: "failed", record.RolledBack: "was rolled back"}[target.Status]
	return fmt.Errorf("release %d %s; deploy its files to run it again", number, cmp.Or(why, "was replaced before it was seen to come up"))
}

// ReturnFrom makes the release a return from a recorded one to the last good one before it. If that was left earlier, nothing changes.
func (s *Stack) ReturnFrom(ctx context.Context, current []swarm.Service, number int) error {
	last := s.store.Last()
	if last == nil || number < 1 || number > last.Number {
		return s.noSuchRelease(number)
	}
	left := s.runningSince(number)
	switch {
	case last.IsOpen() && last.Restores != 0 && last.Number != number && left == nil: // An earlier run's return may be unfinished.
		return s.restore(ctx, current, last, false)
	case left == nil:
		for _, service := range current {
			s.Leave(service)
		}
		return nil
	}
	named := left[len(left)-1]
	for _, earlier := range slices.Backward(s.store.Releases) {
		isGood := earlier.CanBeRestored() && !s.store.HasGoneBad(earlier)
		if earlier.Number < cmp.Or(named.Restores, named.Number) && isGood && !earlier.Matches(named, swarmspec.SameSettings) {
			s.changesRecord = left[0].Status == record.Pending
			err := s.restore(ctx, current, earlier, true)
			for _, release := range s.store.Releases { // Those that it restarts or returns to are left with it.
				isLeft := slices.Contains(left, release) || release.Number > earlier.Number && release.Matches(named, swarmspec.SameSettings)
				if isLeft && release.Status != record.Failed {
					release.Status = record.RolledBack
				}
			}
			return err
		}
	}
	return fmt.Errorf("no release before %d is known to have worked and has other settings, so nothing was changed", number)
}

// runningSince returns a release and those that have only scaled or restarted it, newest first. It is nil if the stack has left that release.
// A deploy that failed has not taken the place of a good one.
func (s *Stack) runningSince(number int) (since []*record.Release) {
	isGood := swarmspec.OrZero(s.store.Find(number)).Status == record.Good
	for _, release := range slices.Backward(s.store.Releases) {
		switch {
		case release.Status == record.RolledBack, isGood && since == nil && release.Status == record.Failed && release.Restores == 0:
			continue
		case since != nil && (release.Status == record.Failed || !release.RunsTheSame(since[0])):
			return nil
		}
		if since = append(since, release); release.Number == number || release.Restores == number {
			return since
		}
	}
	return nil
}

// running returns the newest release that has not been undone, or nil.
func (s *Stack) running() *record.Release {
	for _, release := range slices.Backward(s.store.Releases) {
		if release.Status != record.RolledBack {
			return release
		}
	}
	return nil
}

func (s *Stack) noSuchRelease(number int) error {
	var kept []string
	for _, release := range s.store.Releases {
		kept = append(kept, strconv.Itoa(release.Number))
	}
	if kept == nil {
		return fmt.Errorf("%s has no recorded release to go back to or from", s.what())
	}
	return fmt.Errorf("%s has no release %d; those that are kept are %s", s.what(), number, strings.Join(kept, ", "))
}

// restore adds the changes that give the stack the services of a release. Jobs and one-shot services stay as they are.
// With keepsScaling, so does a count of replicas that no release since has set.
func (s *Stack) restore(ctx context.Context, current []swarm.Service, target *record.Release, keepsScaling bool) error {
	last := s.store.Last()
	s.release = &record.Release{Restores: cmp.Or(target.Restores, target.Number), Networks: target.Networks}
	if running := s.running(); running != nil && cmp.Or(running.Restores, running.Number) != s.release.Restores {
		s.leaves = running
	}
	live := map[string]*swarm.Service{}
	for _, service := range current {
		key := record.Key(service.Spec.Name)
		wanted, known := target.Entry(key), last.Entry(key)
		switch live[key] = &service; {
		case wanted.Spec != nil && wanted.Kind != judge.OneShot:
		case wanted.Spec != nil, known.Kind == judge.OneShot, known.Spec == nil && !known.Changed: // The last is not the record's.
			s.Leave(service)
		default:
			s.Prune(service)
		}
	}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(target.Services)) {
		if entry := target.Services[key]; entry.Spec != nil && entry.Kind != judge.OneShot {
			spec, err := s.rebind(ctx, *entry.Spec, live[key])
			keepsCount := s.KeepReplicas || keepsScaling && !s.hasCountBeenSetSince(target, key)
			if now := swarmspec.OrZero(live[key]).Spec.Mode; keepsCount && now.Replicated != nil && spec.Mode.Replicated != nil {
				spec.Mode = now
			}
			if s.Add(live[key], spec).returnTo(spec, false); err != nil {
				faults = append(faults, fmt.Errorf("service %s cannot go back to release %d: %w", spec.Name, target.Number, err))
			}
		}
	}
	return errors.Join(faults...)
}

// hasCountBeenSetSince reports whether a later deploy, which has not been undone, gave a service another count of replicas than it found.
func (s *Stack) hasCountBeenSetSince(target *record.Release, service string) bool {
	return slices.ContainsFunc(s.store.Releases, func(later *record.Release) bool {
		entry := later.Entry(service)
		if later.Number <= target.Number || later.Restores != 0 || later.Status == record.RolledBack || !entry.Changed || entry.Spec == nil {
			return false
		}
		found := cmp.Or(entry.Before, target.Entry(service).Spec)
		return !swarmspec.Same(swarm.ServiceSpec{Mode: entry.Spec.Mode}, swarm.ServiceSpec{Mode: found.Mode})
	})
}

// rebind returns an earlier spec with the ids that its networks, secrets and configs have now.
// One that was replaced under its name is taken for the same; one that is gone is an error.
func (s *Stack) rebind(ctx context.Context, spec swarm.ServiceSpec, live *swarm.Service) (swarm.ServiceSpec, error) {
	spec = swarmspec.Clone(spec)
	inUse := swarmservice.NeedsOf([]swarm.Service{{Spec: swarmspec.OrZero(live).Spec}}).IDs
	now := map[string]string{"": ""} // By the id in the spec.
	var faults []error
	for _, used := range swarmspec.References(spec) {
		if _, isKnown := now[*used.ID]; !isKnown && !inUse[*used.ID] {
			id, err := s.idNow(ctx, used)
			now[*used.ID], faults = id, append(faults, err)
		}
		*used.ID = cmp.Or(now[*used.ID], *used.ID)
	}
	return spec, errors.Join(faults...)
}

func (s *Stack) idNow(ctx context.Context, used swarmspec.Reference) (string, error) {
	name, query := swarmspec.OrZero(used.Name), url.Values(nil)
	if used.Kind == swarmspec.Network {
		query = url.Values{"scope": {"swarm"}}
		for _, release := range s.store.Releases {
			name = cmp.Or(release.Networks[*used.ID], name)
		}
	}
	for _, key := range slices.Compact([]string{*used.ID, cmp.Or(name, *used.ID)}) {
		var found struct{ ID string }
		if err := s.Engine.Get(ctx, used.Kind.Path()+"/"+key, query, &found); docker.IgnoreNotFound(err) != nil || found.ID != "" {
			return found.ID, err
		}
	}
	return "", fmt.Errorf("%s %s has been removed", used.Kind, cmp.Or(name, *used.ID))
}
