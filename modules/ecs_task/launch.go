package ecstask

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/launch"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/rollout"
)

const (
	tasksPerCall = 10
	// maxCount is ECS's limit on the tasks of one service, and here catches a slip of the finger.
	maxCount = 5000
)

func (p *planner) launchTasks(ctx context.Context) error {
	phrase := "Couldn't " + p.Operation + " task"
	p.Check(ansible.StepWithPhrase(phrase, p.ecs.CheckCluster(p.task, p.Cluster)))
	run, err := p.Resolve(ctx, launch.Site{
		Task: p.task, ECS: p.ecs, Plan: &p.Plan, Cluster: p.Cluster, IsPlaced: p.Operation == "start",
	})
	if run == nil {
		return err
	}
	p.Check(ansible.StepWithPhrase(phrase, run.Check(p.DecidingContainers...)))
	if err != nil {
		return err
	}
	request, count := document.Doc(diff.Overlay(run.Request, p.given)), p.launches
	maps.DeleteFunc(request, func(_ string, value any) bool { return diff.Equal(value, []any{}) })
	p.TaskDefinition = request.String("taskDefinition")
	p.fitOperation(request)
	// The overrides stay out of the diff, since their environment may hold secrets.
	before, after := run.Shown()
	shown := diff.Overlay(request.Pick("cluster", "taskDefinition"), diff.Overlay(after, document.Doc{"count": count}))
	showRevision := func() {
		if run.Chosen != nil { // Its ARN has the account, which check mode may not know.
			shown["taskDefinition"] = resource.ShortName(request.String("taskDefinition"))
		}
	}
	showRevision()
	p.Before, p.After = before, shown
	p.report(slices.Repeat([]document.Doc{p.predict(request)}, count))
	p.Failed = func(error) { p.report([]document.Doc{}) }
	hasSucceeded := false
	p.Do("launching "+p.what, ansible.StepWithPhrase(phrase, func(ctx context.Context) error {
		p.Failed = nil // From here on the result holds only tasks that exist.
		p.report([]document.Doc{})
		run.Chosen.Pin(request)
		showRevision()
		p.TaskDefinition = request.String("taskDefinition")
		for done := 0; done < count; done += tasksPerCall {
			if err := p.launchBatch(ctx, maps.Clone(request), done, min(done+tasksPerCall, count)); err != nil {
				return err
			}
		}
		return nil
	}))
	if p.Wait || p.WaitComplete {
		p.Await("waiting for "+p.what, p.watch)
	}
	p.Await("finishing", func(context.Context) error { hasSucceeded = true; return nil })
	p.Last = func(ctx context.Context) {
		if !hasSucceeded {
			p.result.Deregistered = run.Retire(ctx)
		}
	}
	return nil
}

func (p *planner) predict(request document.Doc) document.Doc {
	cluster, session := resource.ShortName(p.Cluster), p.ecs.Session
	return diff.Overlay(request.Pick("overrides", "startedBy", "group", "launchType", "tags"), document.Doc{
		"taskArn":           session.PredictARN("ecs", "task/"+cluster+"/"+strings.Repeat("0", 32)),
		"clusterArn":        session.PredictARN("ecs", "cluster/"+cluster),
		"taskDefinitionArn": session.PredictARN("ecs", "task-definition/"+resource.ShortName(p.TaskDefinition)),
		"lastStatus":        "PENDING", "desiredStatus": "RUNNING", "containers": []any{},
	})
}

func (p *planner) report(tasks []document.Doc) {
	p.tasks, p.result.Task = tasks, tasks
	p.reportContainers(tasks)
}

// launchBatch launches the tasks numbered from first up to end.
func (p *planner) launchBatch(ctx context.Context, request document.Doc, first, end int) (err error) {
	if first > 0 { // A bare family must not turn into a newer revision halfway.
		request["taskDefinition"] = p.tasks[0]["taskDefinitionArn"]
	}
	var reply document.Doc
	if p.Operation == "run" {
		request["count"], request["clientToken"] = end-first, rand.Text()
		reply, err = aws.Call(ctx, p.ecs.RunTask, request)
	} else {
		request["containerInstances"] = p.ContainerInstances[first:end]
		reply, err = p.startOnce(ctx, request)
	}
	if err != nil {
		return err
	}
	p.report(append(p.tasks, reply.Docs("tasks")...))
	if verdict := judgeLaunch(reply, end-first); verdict.State == rollout.Failed {
		target := rollout.Target{Observe: func(context.Context) (rollout.Verdict, error) { return verdict, nil }}
		p.result.Rollout, err = target.Watch(ctx, p.task)
	}
	return err
}

// startOnce calls StartTask, which has no idempotency token. If the reply is
// lost, the tasks that it started are told from others by not having been there before.
func (p *planner) startOnce(ctx context.Context, request document.Doc) (document.Doc, error) {
	before, err := p.ecs.ListFamily(ctx, p.Cluster, p.TaskDefinition)
	if err != nil {
		return nil, err
	}
	isForeign := func(task document.Doc) bool {
		return task.String("startedBy") != p.StartedBy || !slices.ContainsFunc(request.Strings("containerInstances"), func(instance string) bool {
			return resource.SameResource(instance, task.String("containerInstanceArn"))
		})
	}
	return aws.CreateOnce(ctx, p.ecs.StartTask, request, func(ctx context.Context) (document.Doc, error) {
		after, err := p.ecs.ListFamily(ctx, p.Cluster, p.TaskDefinition)
		if err != nil {
			return nil, err
		}
		tasks, err := p.ecs.FindTasks(ctx, p.Cluster, slices.DeleteFunc(after, func(arn string) bool { return slices.Contains(before, arn) }))
		if tasks = slices.DeleteFunc(tasks, isForeign); len(tasks) == 0 {
			return nil, err
		}
		return document.Doc{"tasks": tasks}, nil
	})
}
