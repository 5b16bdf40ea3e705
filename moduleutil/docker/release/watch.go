package release

import (
	"context"
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker/judge"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// scheduling is how long Swarm gets to give a new global service its tasks.
const scheduling = 2 * time.Second

func poll(options rollout.Options) wait.Poll {
	return wait.Poll{Timeout: options.Timeout(), MaxPause: 150 * time.Millisecond}
}

// Target returns the rollout of this change, for [rollout.Options.Follow]. It is watched as a stack of one.
func (c *Change) Target() rollout.Target { return c.alone().Target(c.Decide() != swarmspec.Create) }

func (c *Change) alone() *Stack {
	return &Stack{Name: c.Wanted.Name, Engine: c.Engine, Task: c.Task, Rollout: c.Rollout, Auth: c.Auth, changes: []*Change{c}, lone: true}
}

// Target returns the rollout of the whole stack, for [rollout.Options.Follow].
func (s *Stack) Target(replacesSomething bool) rollout.Target {
	s.isNew = !replacesSomething
	for _, change := range s.changes {
		s.Task.NoteVariables(change.Wanted, change.Current)
	}
	name := "stack " + s.Name
	if s.lone {
		name = "service " + s.Name
	}
	looks := poll(s.Rollout) // Many watchers at that pace would slow the manager that they wait for.
	looks.MaxPause = min(max(looks.MaxPause, time.Duration(s.Task.Concurrency())*25*time.Millisecond), 500*time.Millisecond)
	return rollout.Target{
		Name: name, Poll: looks, ExtendsDeadline: s.Rollout.WaitTimeout == nil,
		Observe: s.observe, Logs: s.logs, Revert: s.revert, Finally: s.restoreFailureActions, Remarks: s.remarks,
	}
}

func (s *Stack) observe(ctx context.Context) (rollout.Verdict, error) {
	seen, err := s.judgeAll(ctx)
	if err != nil {
		return rollout.Verdict{}, err
	}
	for _, change := range s.changes {
		if err := change.resume(ctx, seen.services[change.ID]); err != nil {
			return rollout.Verdict{}, err
		}
	}
	if s.lone {
		return s.changes[0].last.Verdict, nil
	}
	// Swarm ignores depends_on, so a service may well exit again and again until the one that it needs is up.
	if slices.ContainsFunc(s.changes, (*Change).isStarting) {
		for _, change := range s.changes {
			change.excused = change.history.excuse(change.last.Failed) || change.excused
		}
	}
	var standings []judge.Standing
	for _, change := range s.changes {
		standings = append(standings, judge.Standing{Name: change.Wanted.Name, Verdict: change.last.Verdict, TroubledBefore: change.troubledBefore})
	}
	stopping := 0
	for _, gone := range s.removed {
		stopping += seen.live(gone.ID)
	}
	return judge.Stack(standings, stopping), nil
}

func (s *Stack) judgeAll(ctx context.Context) (view, error) {
	seen, err := s.look(ctx)
	for i := 0; err == nil && i < len(s.changes); i++ {
		change := s.changes[i]
		err = change.judge(ctx, seen)
		idle := change.action == swarmspec.Keep && change.last.HasNowhereToRun(change.goal()) && change.last.Kind != judge.Ignored
		if service, found := seen.services[change.ID]; found && idle && !s.lone && s.Engine.Now(ctx).Sub(service.UpdatedAt) > scheduling {
			s.Task.Warn("service %s runs nowhere: no node is active and meets its constraints", change.Wanted.Name)
			change.last.Verdict = rollout.Verdict{State: rollout.Completed}
		}
	}
	return seen, err
}

func (c *Change) goal() judge.Goal {
	g := judge.Goal{Spec: c.Wanted, Action: c.Decide(), RollingBack: c.rollingBack}
	if g.Action == swarmspec.Update && !c.isTakenOver {
		g.After = c.Current.Version.Index
		g.ReplacesAll = !c.rollingBack && !swarmspec.SamePorts(c.Wanted, c.Current.Spec)
	}
	return g
}

// judge sets c.last from a look.
func (c *Change) judge(ctx context.Context, at view) (err error) {
	if c.history == nil && c.Decide() == swarmspec.Keep {
		c.history = newHistory(ctx, c.Engine, c.Task, at.tasks[c.ID])
	} else if c.history == nil {
		c.history = newHistory(ctx, c.Engine, c.Task, nil)
	}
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
	seen := judge.Observation{Service: service, Runs: c.history.learn(ctx, at.tasks[c.ID]), Nodes: at.nodes, Now: c.Engine.Now(ctx)}
	seen.Steady = seen.Now.Sub(c.history.since)
	if c.action == swarmspec.Rebuild {
		seen.Runs = slices.DeleteFunc(seen.Runs, func(r judge.Run) bool { return r.ServiceID != c.ID })
		seen.Replaced = c.history.before
		if seen.Lingering, err = stillRunning(ctx, c.Engine, tasksOf(seen.Replaced)); err != nil {
			return err
		}
	}
	if c.last.State == "" && c.action == swarmspec.Keep {
		was := judge.Service(c.goal(), judge.Observation{Service: *c.Current, Runs: c.history.before, Nodes: at.nodes, Now: c.history.began})
		c.troubledBefore = was.State != rollout.Completed && was.Cause != ""
	}
	c.last, c.judged = judge.Service(c.goal(), seen), versions
	if c.last.State == rollout.Completed && c.last.Kind == judge.LongRunning && !c.history.confirm(ctx, c.last.Running, c.last.Proof) {
		c.last.State = rollout.InProgress
	}
	return nil
}

func tasksOf(runs []judge.Run) (tasks []swarm.Task) {
	for _, r := range runs {
		tasks = append(tasks, r.Task)
	}
	return tasks
}

// isStarting reports whether a service is on its way up with nothing wrong.
// One that was excused is not, or two that keep exiting would excuse each other.
func (c *Change) isStarting() bool {
	return c.last.State == rollout.InProgress && c.last.Cause == "" && !c.excused
}
