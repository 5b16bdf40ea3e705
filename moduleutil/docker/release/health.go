package release

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// ServiceHealth is how one service stands.
type ServiceHealth struct {
	// The service's name.
	Name string `json:"name"`
	// Its image, without the digest.
	Image string `json:"image"`
	// How many of its tasks run, of any version.
	Running int `json:"running"`
	// How many it should have. For a job, how many are to complete.
	Wanted int `json:"wanted"`
	// Whether it runs at the wanted count and is not crashing. A job that is at work or has succeeded is healthy.
	Healthy bool `json:"healthy"`
	// Why it is not healthy, in the words of a failed deploy; otherwise empty.
	Cause string `json:"cause"`
	// The last lines that the container at fault printed.
	Logs []string `json:"logs"`
	// Whether it was changed, added or removed by other means since the last recorded release. A job that was removed is not listed.
	ChangedByHand bool `json:"changed_by_hand"`
}

// Health says how the services of a stack that has been read stand, by name. It asks the engine more only about the sick ones.
func (s *Stack) Health(ctx context.Context, services []swarm.Service) ([]ServiceHealth, error) {
	for _, service := range services {
		s.Task.NoteVariables(service.Spec)
		s.Add(&service, service.Spec)
	}
	seen, err := s.lookAtTasks(ctx, s.asRead())
	if err := docker.UnlessNoSwarm(s.Task, err); err != nil {
		return nil, err
	}
	all := []ServiceHealth{}
	for _, c := range s.changes {
		all = append(all, s.healthOf(ctx, c, seen))
	}
	for _, entry := range s.missing() {
		spec := s.shouldRun(entry)
		wanted := judge.Service(judge.Goal{Spec: *spec}, judge.Observation{Service: swarm.Service{Spec: *spec}}).Wanted
		cause := fmt.Sprintf("the service is gone, though release %d has it", s.store.Last().Number)
		all = append(all, ServiceHealth{Name: spec.Name, Image: imageOf(*spec), Wanted: wanted, Cause: cause, Logs: []string{}, ChangedByHand: true})
	}
	slices.SortFunc(all, func(a, b ServiceHealth) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

// HealthAlone is [Stack.Health] for one service, which may belong to a stack.
func (s *Stack) HealthAlone(ctx context.Context, service swarm.Service) (ServiceHealth, error) {
	s.isLone = true
	s.Task.NoteVariables(service.Spec)
	c := s.Add(&service, service.Spec)
	releases, err := s.readBothRecords(ctx)
	if err != nil {
		return ServiceHealth{}, err
	}
	s.store.Releases = releases
	seen, err := s.lookAtTasks(ctx, s.asRead())
	return s.healthOf(ctx, c, seen), err
}

// missing returns, by key, the services of the last release that neither the swarm nor the task has. Work that ends is not missed.
func (s *Stack) missing() map[string]*record.Entry {
	missing := maps.Clone(swarmspec.OrZero(s.store.Last()).Services)
	for _, c := range slices.Concat(s.changes, s.others) {
		delete(missing, record.Key(c.Wanted.Name))
	}
	maps.DeleteFunc(missing, func(_ string, entry *record.Entry) bool {
		return s.shouldRun(entry) == nil || entry.Kind == judge.OneShot
	})
	return missing
}

// shouldRun returns the spec that the last release has left a service with. It is nil if that may be none.
func (s *Stack) shouldRun(entry *record.Entry) *swarm.ServiceSpec {
	switch last := s.store.Last(); {
	case entry.Changed && last.Status == record.RolledBack:
		return entry.Before
	case entry.Added && last.IsOpen() && (entry.Gated || last.Status == record.Failed):
		return nil
	}
	return entry.Spec
}

func (s *Stack) wasChangedByHand(live swarm.ServiceSpec) bool {
	last := s.store.Last()
	entry := last.Entry(live.Name)
	if last == nil || swarmspec.SameSettings(s.shouldRun(entry), &live) {
		return false
	}
	isEither := func(spec *swarm.ServiceSpec) bool {
		live.UpdateConfig = swarmspec.OrZero(spec).UpdateConfig // A wait may have changed its failure_action.
		return swarmspec.SameSettings(spec, &live)
	}
	return last.Status == record.Good || !isEither(entry.Spec) && !isEither(entry.Before)
}

func (s *Stack) healthOf(ctx context.Context, c *Change, seen view) ServiceHealth {
	tasks := seen.tasks[c.ID]
	c.history = newHistory(ctx, s.Engine, s.Task, nil)
	c.history.isBlind = true
	judged := s.judgeHealth(c, c.history.learnPast(ctx, tasks), seen)
	if !judged.IsHealthy {
		c.history = newHistory(ctx, s.Engine, s.Task, tasks)
		for _, r := range judged.Starting[:min(len(judged.Starting), 1)] {
			c.history.before[slices.IndexFunc(c.history.before, func(other judge.Run) bool { return other.ID == r.ID })].Container = c.history.inspect(ctx, r.Task)
		}
		judged = s.judgeHealth(c, c.history.before, seen)
	}
	health := ServiceHealth{
		Name: c.Wanted.Name, Image: imageOf(c.Wanted), Wanted: judged.Wanted, Healthy: judged.IsHealthy, Cause: judged.Cause,
		Logs: []string{}, ChangedByHand: s.wasChangedByHand(c.Wanted),
	}
	for _, r := range c.history.before {
		if r.IsRunning() && r.DesiredState != swarm.TaskStateShutdown {
			health.Running++
		}
	}
	atFault := judged.FailedTasks
	for _, r := range judged.Starting {
		atFault = append(atFault, rollout.FailedTask{ID: r.ID, Container: r.Status.ContainerStatus.ContainerID})
	}
	if !health.Healthy && len(atFault) > 0 {
		lines, _ := s.logs(ctx, atFault[0]) // A log that cannot be read must not hide the cause.
		for _, line := range lines {
			health.Logs = append(health.Logs, s.Task.Mask(line))
		}
	}
	health.Cause = rollout.WithEndOfLog(s.Task.Mask(health.Cause), health.Logs)
	return health
}

func (s *Stack) judgeHealth(c *Change, runs []judge.Run, seen view) judge.Health {
	live, known, now := c.Current.Spec, s.store.Last().Entry(c.Wanted.Name), c.history.began
	kind, isAsRecorded := known.BeforeKind, swarmspec.SameVersion(known.Spec, &live)
	if isAsRecorded {
		kind = known.Kind
	}
	hints := judge.Hints{Earlier: judge.SeenAs(kind, runs, now), IsFromCompose: live.Labels[swarmspec.StackLabel] != ""}
	goal := judge.Goal{Spec: live, Action: swarmspec.Keep, Expected: judge.Expect(live, hints), IsSettled: true}
	if isAsRecorded && known.Kind.Finishes() {
		goal.Expected = known.Kind
		goal.HasSucceeded = known.Worked && known.Kind == judge.OneShot && swarmspec.SameTask(known.Spec.TaskTemplate, live.TaskTemplate)
	}
	moved := c.Current.UpdatedAt
	for _, r := range runs {
		if r.CreatedAt.After(moved) {
			moved = r.CreatedAt
		}
	}
	return judge.HealthOf(goal, judge.Observation{Service: *c.Current, Runs: runs, Nodes: seen.nodes, Now: now, Steady: now.Sub(moved)})
}

func imageOf(spec swarm.ServiceSpec) string {
	image, _, _ := strings.Cut(swarmspec.Image(spec), "@")
	return image
}
