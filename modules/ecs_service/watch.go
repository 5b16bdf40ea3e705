package ecsservice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/ending"
	"longshore.containers/moduleutil/aws/ecs/judge"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// follow adds the wait for the rollout. For an update, previous is the service, with its settings, before change.
func (p *planner) follow(ctx context.Context, previous, change document.Doc) {
	forward := &watcher{planner: p, previous: previous, change: change}
	target := rollout.Target{
		Name: p.what, Poll: p.polling(), ExtendsDeadline: p.WaitTimeout == nil && !p.task.Given("delay", "repeat"),
		Observe: forward.observe, Logs: forward.logs, Keep: p.closeOpenRelease,
	}
	if p.RollsBack() && previous != nil {
		p.way = p.planWayBack(ctx, previous, change)
		target.Revert = func(ctx context.Context) (func(context.Context) (rollout.Verdict, error), error) {
			observe, err := forward.revert(ctx, p.way)
			if p.task.RollsBackTogether() && (err == nil || errors.As(err, new(rollout.NoRollback))) {
				p.closeOpenRelease(ctx)
			}
			return observe, err
		}
	}
	p.retireIfUndone(forward)
	p.Follow(&p.Plan, p.task, target, &p.result.Rollout)
}

// A watcher gathers the observations of one rollout.
type watcher struct {
	*planner
	previous, change document.Doc
	// undoes is as [judge.Goal.Stopped].
	undoes string

	goal *judge.Goal
	last judge.Observation
	// stopped holds the tasks by ARN. One that has stopped for good is not read again.
	stopped    map[string]ending.Task
	definition document.Doc
	// arrived is since when the deployment has had its full count.
	arrived time.Time
}

// begin fixes the goal from the write's reply, which is the service in the result.
func (w *watcher) begin(ctx context.Context) {
	service := document.Typed[judge.Service](w.result.Service)
	w.goal = &judge.Goal{Deployment: service.Primary(), Started: wait.Now(ctx), Born: service.CreatedAt, HasDeadline: w.WaitTimeout != nil, Stopped: w.undoes}
	w.goal.IsOurs = w.goal.Deployment.Id != primaryDeployment(w.previous).String("id")
	w.stopped = map[string]ending.Task{}
	if w.change["desiredCount"] != nil && w.previous.Int("desiredCount") != w.change.Int("desiredCount") {
		w.goal.OldCount = new(w.previous.Int("desiredCount"))
	}
}

func (w *watcher) observe(ctx context.Context) (rollout.Verdict, error) {
	service := w.result.Service
	first := w.goal == nil
	if first {
		w.begin(ctx)
	}
	// With nothing written, the read that the plan made is the first look.
	if !first || w.previous == nil || len(w.change) > 0 {
		var err error
		if service, err = w.find(ctx); err != nil {
			return rollout.Verdict{}, fmt.Errorf("reading the service: %w", err)
		}
	}
	w.take(wait.Now(ctx), document.Typed[judge.Service](service))
	verdict, _ := w.goal.Judge(w.last)
	if !w.goal.IsExternal() && (verdict.State != rollout.Completed || w.goal.MayBeCrashing(w.last) || len(w.stopped) > 0) {
		if err := w.readStopped(ctx, verdict.State != rollout.Completed); err != nil {
			return rollout.Verdict{}, fmt.Errorf("reading the service's stopped tasks: %w", err)
		}
		var needsRunningTasks bool
		if verdict, needsRunningTasks = w.goal.Judge(w.last); needsRunningTasks && !w.arrived.IsZero() {
			w.last.UpSince, w.last.AreHealthy = w.youngest(ctx)
			verdict, _ = w.goal.Judge(w.last)
		}
	}
	if w.last.Service.Status == "ACTIVE" && (w.goal.IsExternal() || w.last.Service.Deployment(w.goal.Deployment.Id).Id != "") {
		w.last.Seen = true
	}
	if w.last.Seen && service != nil {
		w.report(service)
	}
	return verdict, nil
}

// take notes a look, and what it shows beside the one before.
func (w *watcher) take(now time.Time, service judge.Service) {
	was, is := w.last.Service.Deployment(w.goal.Deployment.Id), service.Deployment(w.goal.Deployment.Id)
	if was.RunningCount > 0 && is.Id != "" && service.RunningCount-is.RunningCount < w.last.Service.RunningCount-was.RunningCount {
		w.last.Advanced = now
	}
	if is.RunningCount < service.DesiredCount {
		w.arrived = time.Time{}
	} else if w.arrived.IsZero() {
		w.arrived = now
	}
	w.last.Ran = w.last.Ran || is.RunningCount > 0
	w.last.AreHealthy = false
	w.last.Now, w.last.Service, w.last.Stopped, w.last.UpSince = now, service, nil, time.Time{}
}

// readStopped takes permissions that a role made for the original may lack, so a refusal does not fail the wait. A look with an outage is no evidence.
func (w *watcher) readStopped(ctx context.Context, isMissed bool) error {
	if w.stopped == nil {
		return nil
	}
	tasks, err := w.ecs.ServiceTasks(ctx, w.Cluster, w.Name, "STOPPED", func(arn string) bool { return w.stopped[arn].HasEnded() })
	if wait.IsOutage(err) || ctx.Err() != nil {
		return cmp.Or(err, context.Cause(ctx))
	}
	if err != nil {
		if isMissed {
			w.task.Warn("cannot tell why tasks of %s stop: %v", w.what, err)
		}
		w.stopped = nil
		return nil
	}
	for _, task := range tasks {
		w.stopped[task.TaskArn] = task
	}
	w.last.Stopped = []ending.Task{}
	for _, arn := range slices.Sorted(maps.Keys(w.stopped)) {
		w.last.Stopped = append(w.last.Stopped, w.stopped[arn])
	}
	if slices.ContainsFunc(tasks, judge.Broke) {
		_ = w.readDefinition(ctx) // It only tells essential containers from others; logs reports a failure.
	}
	return nil
}

// youngest returns when the youngest running task started; failing that, since when the count has been full.
func (w *watcher) youngest(ctx context.Context) (started time.Time, areHealthy bool) {
	tasks, _ := w.ecs.ServiceTasks(ctx, w.Cluster, w.Name, "RUNNING", func(string) bool { return false })
	started, areHealthy = w.goal.Youngest(w.last, tasks)
	return cmp.Or(started, w.arrived), areHealthy
}

func (w *watcher) readDefinition(ctx context.Context) (err error) {
	if w.definition == nil {
		w.definition, _, err = w.ecs.FindTaskDefinition(ctx, w.goal.Deployment.TaskDefinition)
		w.last.Definition = document.Typed[ending.Definition](w.definition)
		resource.NoteSecrets(w.task, w.definition)
	}
	return err
}

func (w *watcher) logs(ctx context.Context, failure rollout.FailedTask) ([]string, error) {
	if err := w.readDefinition(ctx); err != nil {
		return nil, fmt.Errorf("reading the task definition: %w", err)
	}
	return w.ecs.TaskLog(ctx, w.definition, failure)
}
