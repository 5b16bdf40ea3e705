package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/ecsutil"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// follow adds the wait for the rollout. For an update, previous holds the settings that change replaces.
func (p *planner) follow(previous, change awsutil.Doc) {
	forward := &watcher{planner: p, previous: previous, change: change}
	target := rollout.Target{Name: p.what, Poll: p.patience(), Observe: forward.observe, Logs: forward.logs}
	if back := undo(previous, change); len(back) > 0 {
		target.Revert = func(ctx context.Context) (func(context.Context) (rollout.Verdict, error), error) {
			return forward.revert(ctx, back)
		}
	}
	p.Follow(&p.Plan, p.task, target, &p.result.Rollout)
}

// undo returns the update that takes change back.
func undo(previous, change awsutil.Doc) awsutil.Doc {
	back := previous.Pick(slices.Collect(maps.Keys(change))...)
	for key, value := range change {
		if _, isList := value.([]any); isList && back[key] == nil {
			back[key] = []any{}
		}
	}
	if change["serviceConnectConfiguration"] != nil && len(back.Doc("serviceConnectConfiguration")) == 0 {
		back["serviceConnectConfiguration"] = awsutil.Doc{"enabled": false}
	}
	if back["capacityProviderStrategy"] != nil {
		back["forceNewDeployment"] = true
	}
	return back
}

// A watcher gathers the observations of one rollout.
type watcher struct {
	*planner
	previous, change awsutil.Doc

	goal *goal
	last observation
	// stopped holds the tasks by ARN. One that has stopped for good is not read again.
	stopped map[string]awsutil.Doc
}

// begin fixes the goal from the write's reply, which is the service in the result.
func (w *watcher) begin(ctx context.Context) {
	now := wait.Now(ctx)
	w.goal = &goal{deployment: primaryDeployment(w.result.Service), started: now, since: now}
	w.stopped = map[string]awsutil.Doc{}
	// A deployment that was done before this task has a past that is not ours.
	if w.goal.deployment != nil && w.goal.deployment.String("rolloutState") != "COMPLETED" {
		w.goal.since = w.goal.deployment.Time("createdAt")
	}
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
	w.last.now, w.last.service, w.last.stopped = wait.Now(ctx), service, nil
	verdict := w.goal.judge(w.last)
	if verdict.State != rollout.Completed && w.goal.deployment != nil {
		w.readStopped(ctx)
		verdict = w.goal.judge(w.last)
	}
	if service.String("status") == "ACTIVE" && (w.goal.deployment == nil || findDeployment(service, w.goal.deployment.String("id")) != nil) {
		w.last.seen = true
	}
	if w.last.seen && service != nil {
		w.report(service)
	}
	return verdict, nil
}

// readStopped only adds detail, with permissions that a role made for the original may lack, so it cannot fail the wait.
func (w *watcher) readStopped(ctx context.Context) {
	if w.stopped == nil {
		return
	}
	arns, err := awsutil.List[string](ctx, w.ecs.ListTasks, awsutil.Doc{"cluster": w.Cluster, "serviceName": w.Name, "desiredStatus": "STOPPED"}, "taskArns")
	var tasks []awsutil.Doc
	if err == nil {
		tasks, err = w.ecs.FindTasks(ctx, w.Cluster, slices.DeleteFunc(arns, func(arn string) bool { return w.stopped[arn].String("lastStatus") == "STOPPED" }))
	}
	if awsutil.Is(err, "AccessDeniedException") {
		w.task.Warn("cannot tell why tasks of %s stop: %v", w.what, err)
		w.stopped = nil
	}
	if err != nil {
		return
	}
	for _, task := range tasks {
		w.stopped[task.String("taskArn")] = task
	}
	w.last.stopped = []awsutil.Doc{}
	for _, arn := range slices.Sorted(maps.Keys(w.stopped)) {
		w.last.stopped = append(w.last.stopped, w.stopped[arn])
	}
	if len(tasks) > 0 {
		_ = w.readDefinition(ctx) // It only tells essential containers from others; logs reports a failure.
	}
}

func (w *watcher) readDefinition(ctx context.Context) (err error) {
	if w.last.definition == nil {
		w.last.definition, _, err = w.ecs.FindTaskDefinition(ctx, w.goal.deployment.String("taskDefinition"))
	}
	return err
}

func (w *watcher) logs(ctx context.Context, failure rollout.FailedTask) ([]string, error) {
	if err := w.readDefinition(ctx); err != nil {
		return nil, fmt.Errorf("reading the task definition: %w", err)
	}
	return w.ecs.TaskLog(ctx, w.last.definition, failure)
}

func (w *watcher) revert(ctx context.Context, back awsutil.Doc) (func(context.Context) (rollout.Verdict, error), error) {
	service := w.last.service
	if ecsutil.IsGone(service) {
		return nil, errors.New("the service is gone")
	}
	if primaryDeployment(service).String("id") != w.goal.deployment.String("id") {
		if w.result.Rollout.State != rollout.RolledBack {
			return nil, errors.New("someone else has deployed since, and their change is left alone")
		}
		// ECS is already putting back whatever belongs to a deployment.
		back = back.Pick(append([]string{"deploymentConfiguration"}, alwaysUpdatable...)...)
	}
	if len(back) > 0 {
		reverted, err := w.sendUpdate(ctx, back)
		if err != nil {
			return nil, err
		}
		w.report(reverted)
	}
	return (&watcher{planner: w.planner, previous: diff.Overlay(w.previous, w.change), change: back}).observe, nil
}
