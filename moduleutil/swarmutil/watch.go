package swarmutil

import (
	"context"
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// scheduling is how long Swarm gets to give a new global service its tasks.
const scheduling = 2 * time.Second

func poll(options rollout.Options) wait.Poll {
	return wait.Poll{Timeout: options.Timeout(), MaxPause: 150 * time.Millisecond}
}

// Target returns the rollout of this change, for [rollout.Options.Follow]. It is watched as a stack of one.
func (c *Change) Target() rollout.Target { return c.alone().Target(c.Decide() != Create) }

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
	looks.MaxPause = min(max(looks.MaxPause, time.Duration(s.Task.Abreast())*25*time.Millisecond), 500*time.Millisecond)
	return rollout.Target{
		Name: name, Poll: looks, Stretches: s.Rollout.WaitTimeout == nil,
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
			change.excused = change.history.excuse(change.last.failed) || change.excused
		}
	}
	var standings []standing
	for _, change := range s.changes {
		standings = append(standings, standing{change.Wanted.Name, change.last.Verdict, change.troubledBefore})
	}
	stopping := 0
	for _, gone := range s.removed {
		stopping += seen.live(gone.ID)
	}
	return combine(standings, stopping), nil
}

func (s *Stack) judgeAll(ctx context.Context) (view, error) {
	seen, err := s.look(ctx)
	for i := 0; err == nil && i < len(s.changes); i++ {
		change := s.changes[i]
		err = change.judge(ctx, seen)
		idle := change.action == Keep && change.last.hasNowhereToRun(change.goal()) && change.last.kind != ignored
		if service, found := seen.services[change.ID]; found && idle && !s.lone && s.Engine.Now(ctx).Sub(service.UpdatedAt) > scheduling {
			s.Task.Warn("service %s runs nowhere: no node is active and meets its constraints", change.Wanted.Name)
			change.last.Verdict = rollout.Verdict{State: rollout.Completed}
		}
	}
	return seen, err
}

func (c *Change) goal() goal {
	g := goal{spec: c.Wanted, action: c.Decide(), rollingBack: c.rollingBack}
	if g.action == Update && !c.isTakenOver {
		g.after = c.Current.Version.Index
		g.replacesAll = !c.rollingBack && !samePorts(c.Wanted, c.Current.Spec)
	}
	return g
}

// judge sets c.last from a look.
func (c *Change) judge(ctx context.Context, at view) (err error) {
	if c.history == nil && c.Decide() == Keep {
		c.history = newHistory(ctx, c.Engine, c.Task, at.tasks[c.ID])
	} else if c.history == nil {
		c.history = newHistory(ctx, c.Engine, c.Task, nil)
	}
	service, found := at.services[c.ID]
	if !found {
		c.last = judgement{Verdict: rollout.Verdict{State: rollout.Failed, Cause: "someone else removed the service"}}
		return nil
	}
	versions := service.Version.Index
	for _, task := range at.tasks[c.ID] {
		versions += task.Version.Index
	}
	if c.last.State == rollout.Completed && versions == c.judged {
		return nil
	}
	seen := observation{service: service, runs: c.history.learn(ctx, at.tasks[c.ID]), nodes: at.nodes, now: c.Engine.Now(ctx)}
	seen.steady = seen.now.Sub(c.history.since)
	if c.action == Rebuild {
		seen.runs = slices.DeleteFunc(seen.runs, func(r run) bool { return r.ServiceID != c.ID })
		seen.replaced = c.history.before
		if seen.lingering, err = stillRunning(ctx, c.Engine, tasksOf(seen.replaced)); err != nil {
			return err
		}
	}
	if c.last.State == "" && c.action == Keep {
		was := judge(c.goal(), observation{service: *c.Current, runs: c.history.before, nodes: at.nodes, now: c.history.began})
		c.troubledBefore = was.State != rollout.Completed && was.Cause != ""
	}
	c.last, c.judged = judge(c.goal(), seen), versions
	if c.last.State == rollout.Completed && c.last.kind == longRunning && !c.history.confirm(ctx, c.last.running, c.last.proof) {
		c.last.State = rollout.InProgress
	}
	return nil
}

func tasksOf(runs []run) (tasks []swarm.Task) {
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
