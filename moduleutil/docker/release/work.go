package release

import (
	"context"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// IsWork reports whether a service of the stack is a job, or one-shot or periodic work.
func (s *Stack) IsWork(ctx context.Context, service swarm.Service) (bool, error) {
	if !judge.KindIfItEnds(service.Spec).Finishes() {
		return false, nil
	}
	known := s.store.Last().Entry(service.Spec.Name)
	if known.Kind != "" && known.Kind != judge.Ignored && swarmspec.SameVersion(known.Spec, &service.Spec) {
		return known.Kind.Finishes(), nil
	}
	tasks, err := swarmservice.ListTasks(ctx, s.Engine, service.ID)
	c := &Change{Writer: swarmservice.Writer{Current: &service}, history: newHistory(ctx, s.Engine, s.Task, tasks)}
	seenAs := c.past("").Kind
	return seenAs.Finishes() || judge.Expect(service.Spec, judge.Hints{Earlier: seenAs, IsFromCompose: true}).Finishes(), err
}

// IsFinishedWork reports whether any write to a service's tasks would run a job or one-shot service again.
func IsFinishedWork(ctx context.Context, engine *docker.Client, task *ansible.Task, service swarm.Service) (bool, error) {
	if swarmspec.IsJob(service.Spec) || judge.KindIfItEnds(service.Spec) != judge.OneShot {
		return swarmspec.IsJob(service.Spec), nil
	}
	tasks, err := swarmservice.ListTasks(ctx, engine, service.ID)
	c := &Change{Writer: swarmservice.Writer{Current: &service}, history: newHistory(ctx, engine, task, tasks)}
	own := judge.Past{Runs: c.history.before}.RunsOf(service.Spec)
	return c.past("").Kind == judge.OneShot || judge.SeenAs("", own, c.history.began) == judge.OneShot, err
}
