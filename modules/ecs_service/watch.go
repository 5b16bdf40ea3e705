package ecsservice

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/ending"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// follow adds the wait for the rollout. For an update, previous is the service, with its settings, before change.
func (p *planner) follow(previous, change document.Doc) {
	forward := &watcher{planner: p, previous: previous, change: change}
	target := rollout.Target{
		Name: p.what, Poll: p.polling(), ExtendsDeadline: p.WaitTimeout == nil && !p.task.Given("delay", "repeat"),
		Observe: forward.observe, Logs: forward.logs,
	}
	if p.OnFailure == "rollback" && previous != nil {
		way := p.planWayBack(previous, change)
		target.Revert = func(ctx context.Context) (func(context.Context) (rollout.Verdict, error), error) {
			return forward.revert(ctx, way)
		}
	}
	p.Follow(&p.Plan, p.task, target, &p.result.Rollout)
}

// A watcher gathers the observations of one rollout.
type watcher struct {
	*planner
	previous, change document.Doc

	goal *goal
	last observation
	// stopped holds the tasks by ARN. One that has stopped for good is not read again.
	stopped    map[string]ending.Task
	definition document.Doc
	// arrived is since when the deployment has had its full count.
	arrived time.Time
}

// begin fixes the goal from the write's reply, which is the service in the result.
func (w *watcher) begin(ctx context.Context) {
	service := document.Typed[serviceState](w.result.Service)
	w.goal = &goal{deployment: service.primary(), started: wait.Now(ctx), born: service.CreatedAt}
	w.goal.isOurs = w.goal.deployment.Id != primaryDeployment(w.previous).String("id")
	w.stopped = map[string]ending.Task{}
	if w.change["desiredCount"] != nil && w.previous.Int("desiredCount") != w.change.Int("desiredCount") {
		w.goal.oldCount = new(w.previous.Int("desiredCount"))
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
	w.take(wait.Now(ctx), document.Typed[serviceState](service))
	verdict, _ := w.goal.judge(w.last)
	if w.goal.kind() != external && (verdict.State != rollout.Completed || w.goal.mayBeCrashing(w.last) || len(w.stopped) > 0) {
		w.readStopped(ctx, verdict.State != rollout.Completed)
		var found evidence
		if verdict, found = w.goal.judge(w.last); found.proof > 0 && !w.arrived.IsZero() {
			w.last.upSince = w.youngest(ctx)
			verdict, _ = w.goal.judge(w.last)
		}
	}
	if w.last.service.Status == "ACTIVE" && (w.goal.kind() == external || w.last.service.deployment(w.goal.deployment.Id).Id != "") {
		w.last.seen = true
	}
	if w.last.seen && service != nil {
		w.report(service)
	}
	return verdict, nil
}

// take notes a look, and what it shows beside the one before.
func (w *watcher) take(now time.Time, service serviceState) {
	was, is := w.last.service.deployment(w.goal.deployment.Id), service.deployment(w.goal.deployment.Id)
	if was.RunningCount > 0 && is.Id != "" && service.RunningCount-is.RunningCount < w.last.service.RunningCount-was.RunningCount {
		w.last.advanced = now
	}
	if is.RunningCount < service.DesiredCount {
		w.arrived = time.Time{}
	} else if w.arrived.IsZero() {
		w.arrived = now
	}
	w.last.ran = w.last.ran || is.RunningCount > 0
	w.last.now, w.last.service, w.last.stopped, w.last.upSince = now, service, nil, time.Time{}
}

func (w *watcher) listTasks(ctx context.Context, status string, isKnown func(arn string) bool) (tasks []ending.Task, err error) {
	request := document.Doc{"cluster": w.Cluster, "serviceName": w.Name, "desiredStatus": status}
	arns, err := aws.List[string](ctx, w.ecs.ListTasks, request, "taskArns")
	if err != nil {
		return nil, err
	}
	found, err := w.ecs.FindTasks(ctx, w.Cluster, slices.DeleteFunc(arns, isKnown))
	for _, task := range found {
		tasks = append(tasks, document.Typed[ending.Task](task))
	}
	return tasks, err
}

// readStopped takes permissions that a role made for the original may lack, so it cannot fail the wait.
func (w *watcher) readStopped(ctx context.Context, isMissed bool) {
	if w.stopped == nil {
		return
	}
	tasks, err := w.listTasks(ctx, "STOPPED", func(arn string) bool { return w.stopped[arn].HasEnded() })
	if aws.Is(err, "AccessDeniedException") {
		if isMissed {
			w.task.Warn("cannot tell why tasks of %s stop: %v", w.what, err)
		}
		w.stopped = nil
		return
	}
	for _, task := range tasks {
		w.stopped[task.TaskArn] = task
	}
	w.last.stopped = []ending.Task{}
	for _, arn := range slices.Sorted(maps.Keys(w.stopped)) {
		w.last.stopped = append(w.last.stopped, w.stopped[arn])
	}
	if slices.ContainsFunc(tasks, broke) {
		_ = w.readDefinition(ctx) // It only tells essential containers from others; logs reports a failure.
	}
}

// youngest returns when the youngest running task started; failing that, since when the count has been full.
func (w *watcher) youngest(ctx context.Context) (started time.Time) {
	tasks, _ := w.listTasks(ctx, "RUNNING", func(string) bool { return false })
	tasks = slices.DeleteFunc(tasks, func(task ending.Task) bool {
		return task.StartedBy != w.goal.deployment.Id || task.LastStatus != "RUNNING" || task.StartedAt.IsZero()
	})
	if len(tasks) == 0 {
		return w.arrived
	}
	if len(tasks) < w.last.service.DesiredCount { // The count that we saw is behind.
		return w.last.now
	}
	return slices.MaxFunc(tasks, func(a, b ending.Task) int { return a.StartedAt.Compare(b.StartedAt) }).StartedAt
}

func (w *watcher) readDefinition(ctx context.Context) (err error) {
	if w.definition == nil {
		w.definition, _, err = w.ecs.FindTaskDefinition(ctx, w.goal.deployment.TaskDefinition)
		w.last.definition = document.Typed[ending.Definition](w.definition)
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
