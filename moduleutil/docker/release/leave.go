package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// ReturnFromImage makes a lone service's change the return from an image, to the last spec with another that is known to have worked.
// isIt tells whether a spec runs the image. If the service has left that earlier, nothing changes.
func (s *Stack) ReturnFromImage(ctx context.Context, image string, isIt func(swarm.ServiceSpec) bool) error {
	c := s.changes[0]
	live := c.Current.Spec
	c.Wanted = swarmspec.Clone(live)
	releases, err := s.readBothRecords(ctx)
	if err != nil {
		return err
	}
	last := s.store.Last()
	hasReturned := last != nil && last.Leaves == image && swarmspec.SameVersion(last.Entry(live.Name).Spec, &live) // A tag that moves still matches.
	if hasReturned || !isIt(live) {
		s.isUnrecorded = !s.store.Exists()
		return s.checkWasThere(ctx, image, isIt, releases)
	}
	earlier := candidates(releases, *c.Current)
	at := slices.IndexFunc(earlier, func(spec *swarm.ServiceSpec) bool {
		return swarmspec.Image(*spec) != swarmspec.Image(live) && !isUnpinnedTwin(*spec, live) && !wasLeft(releases, *spec)
	})
	switch {
	case at < 0 && len(earlier) == 0:
		return fmt.Errorf("service %s runs %s and has no previous spec to go back to", live.Name, image)
	case at < 0:
		return fmt.Errorf("every earlier spec of service %s runs %s too, or was gone back from: deploy the image that you want", live.Name, image)
	case swarmspec.IsJob(*earlier[at]):
		return fmt.Errorf("service %s is a job, and %w", live.Name, finishedWork)
	}
	spec, err := s.rebind(ctx, *earlier[at], c.Current)
	if err != nil {
		return fmt.Errorf("service %s cannot go back to %s: %w", live.Name, swarmspec.Image(spec), err)
	}
	if swarmspec.Mode(spec) == swarmspec.Mode(live) && !swarmspec.SameSettings(&spec, c.Current.PreviousSpec) {
		spec.Mode = live.Mode // It may have been scaled since.
	}
	c.returnTo(spec, false)
	s.release = &record.Release{Leaves: image}
	return nil
}

// isUnpinnedTwin reports whether two specs name one tag, and one of them has no digest to tell them apart by.
func isUnpinnedTwin(a, b swarm.ServiceSpec) bool {
	first, _, isFirstPinned := strings.Cut(swarmspec.Image(a), "@")
	second, _, isSecondPinned := strings.Cut(swarmspec.Image(b), "@")
	return first == second && isFirstPinned != isSecondPinned
}

// readBothRecords returns the releases of a lone service and of the stack that it belongs to, oldest first.
func (s *Stack) readBothRecords(ctx context.Context) ([]*record.Release, error) {
	live := s.changes[0].Current.Spec
	stack := live.Labels[swarmspec.StackLabel]
	s.Name, s.store = live.Name, record.OfService(s.Engine, live.Name, stack)
	if err := s.store.Read(ctx); err != nil || stack == "" {
		return s.store.Releases, err
	}
	s.stackStore = record.OfStack(s.Engine, stack)
	err := s.readStackRecord(ctx, s.stackStore)
	releases := slices.Concat(s.stackStore.Releases, s.store.Releases)
	slices.SortStableFunc(releases, func(a, b *record.Release) int { return a.Time.Compare(b.Time) })
	return releases, err
}

// candidates returns the specs that a service may go back to, the best first.
func candidates(releases []*record.Release, service swarm.Service) (specs []*swarm.ServiceSpec) {
	var newest *swarm.ServiceSpec
	for _, release := range slices.Backward(releases) {
		entry := release.Entry(service.Spec.Name)
		if newest = cmp.Or(newest, entry.Spec); release.Status == record.Good {
			specs = append(specs, entry.Spec)
		}
		specs = append(specs, entry.Before)
	}
	switch {
	case judge.IsRolledBack(service): // Its previous spec is the one that failed.
	case swarmspec.SameVersion(newest, &service.Spec):
		specs = append(specs, service.PreviousSpec)
	default: // It has been changed by other means, which only Swarm remembers.
		specs = slices.Insert(specs, 0, service.PreviousSpec)
	}
	hasFailed := func(spec *swarm.ServiceSpec) bool {
		i := slices.IndexFunc(releases, func(r *record.Release) bool {
			return r.Status == record.Failed && r.Entry(service.Spec.Name).Changed && swarmspec.SameVersion(r.Entry(service.Spec.Name).Spec, spec)
		})
		return i >= 0 && !slices.ContainsFunc(releases, func(r *record.Release) bool {
			return r.Status == record.Good && swarmspec.SameVersion(r.Entry(service.Spec.Name).Spec, spec)
		})
	}
	return slices.DeleteFunc(specs, func(spec *swarm.ServiceSpec) bool { return spec == nil || hasFailed(spec) })
}

// checkWasThere fails for an image that the service is not known to have run: the request is then most likely a typing error.
func (s *Stack) checkWasThere(ctx context.Context, image string, isIt func(swarm.ServiceSpec) bool, releases []*record.Release) error {
	service := s.changes[0].Current
	specs := []*swarm.ServiceSpec{&service.Spec, service.PreviousSpec}
	for _, release := range releases {
		specs = append(specs, release.Entry(service.Spec.Name).Spec, release.Entry(service.Spec.Name).Before)
	}
	if slices.ContainsFunc(specs, func(spec *swarm.ServiceSpec) bool { return spec != nil && isIt(*spec) }) {
		return nil
	}
	tasks, err := swarmservice.ListTasks(ctx, s.Engine, service.ID)
	if err != nil || slices.ContainsFunc(tasks, func(task swarm.Task) bool { return isIt(swarm.ServiceSpec{TaskTemplate: task.Spec}) }) {
		return err
	}
	return fmt.Errorf("service %s runs %s, and is not known to have run %s", service.Spec.Name, swarmspec.Image(service.Spec), image)
}

// markLeft notes in a record that the lone service's image is being left, and reports whether any release has it.
func (s *Stack) markLeft(r *record.Record) (found bool) {
	live := s.changes[0].Current.Spec
	for _, release := range r.Releases {
		if entry := release.Entry(live.Name); release != s.release && entry.Spec != nil && swarmspec.Image(*entry.Spec) == swarmspec.Image(live) {
			entry.Left, found = true, true
		}
	}
	return found
}

// markLeftInStack keeps the stack from going back to the image that one of its services is leaving.
func (s *Stack) markLeftInStack(ctx context.Context) error {
	if s.stackStore == nil || !s.changes[0].rollingBack || !s.markLeft(&s.stackStore.Record) {
		return nil
	}
	return s.stackStore.Update(ctx, false, func(r *record.Record) error {
		if !s.markLeft(r) {
			return errors.New("someone else has removed the stack's record")
		}
		return nil
	})
}
