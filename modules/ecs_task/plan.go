package ecstask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/wait"
)

// visibility is how long a task that was just launched may stay unknown to a stop.
var visibility = wait.Poll{Timeout: 15 * time.Second}

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	ecs    ecs.Client
	what   string
	tasks  []document.Doc // The launched tasks, as last seen.
	result result
}

func validate(task *ansible.Task, opts *options) error {
	if err := resource.RefuseEmpty(task, "cluster", opts.Cluster); err != nil {
		return err
	}
	opts.Cluster = cmp.Or(opts.Cluster, "default")
	if err := opts.checkGiven(task); err != nil {
		return err
	}
	if opts.Operation == "stop" {
		return resource.RefuseEmpty(task, "task", opts.Task)
	}
	if len(opts.DecidingContainers) > 0 && !opts.Wait && !opts.WaitComplete {
		task.Refuse(errors.New("deciding_containers needs wait or wait_complete"))
	}
	var membersErr, countErr error
	opts.given, membersErr = opts.members()
	opts.launches, countErr = opts.countLaunches(task)
	task.Refuse(membersErr, countErr, opts.Validate(task))
	return nil
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := ecs.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, task: task, ecs: client}
	p.Result = &p.result
	name, act := cmp.Or(opts.TaskDefinition, "like service "+resource.ShortName(opts.LikeService)), p.launchTasks
	if opts.Operation == "stop" {
		name, act = opts.Task, p.stop
	}
	p.what = fmt.Sprintf("ECS task %s in cluster %s", resource.ShortName(name), resource.ShortName(opts.Cluster))
	return &p.Plan, act(ctx)
}

func (p *planner) polling() wait.Poll {
	return wait.Poll{Timeout: wait.Seconds(p.WaitTimeout), MaxPause: 3 * time.Second}
}

func (p *planner) stop(ctx context.Context) error {
	var current document.Doc
	keep := func(tasks ...document.Doc) {
		if len(tasks) > 0 && tasks[0] != nil {
			current, p.result.Task = tasks[0], tasks[0]
			p.reportContainers(tasks)
		}
	}
	found, err := p.ecs.FindTasks(ctx, p.Cluster, []string{p.Task})
	if err != nil {
		err = fmt.Errorf("reading %s: %w", p.what, err)
	}
	switch {
	case !aws.Is(err, "ClusterNotFoundException"):
	case p.task.Predicted(ecs.ClusterName(p.Cluster)) != "":
		err = nil
	default:
		err = p.task.Unmet(err)
	}
	if err != nil {
		return err
	}
	p.Failed = func(error) { p.result.Task = current }
	keep(found...)

	// A task that ECS does not show may be too new to show, so it is stopped all the same.
	if current.String("desiredStatus") != "STOPPED" {
		p.Before, p.After = current.Pick("desiredStatus"), document.Doc{"desiredStatus": "STOPPED"}
		predicted := document.Doc{"taskArn": p.Task}
		maps.Copy(predicted, current)
		predicted["desiredStatus"] = "STOPPED"
		p.result.Task = predicted
		p.Do("stopping "+p.what, func(ctx context.Context) error {
			p.result.Task = current
			isUnknown := func(err error) bool { return aws.Is(err, "InvalidParameterException", "task was not found") }
			return visibility.Retry(ctx, isUnknown, func(ctx context.Context) error {
				reply, err := aws.Call(ctx, p.ecs.StopTask, document.Doc{"cluster": p.Cluster, "task": p.Task})
				keep(reply.Doc("task"))
				return err
			})
		})
	}
	if p.Wait || p.WaitComplete {
		p.Await("waiting for "+p.what+" to stop", func(ctx context.Context) error {
			err := p.polling().Until(ctx, func(ctx context.Context) (bool, error) {
				if hasEnded(current) {
					return true, nil
				}
				p.task.Progress(p.what + ": " + progress([]document.Doc{current}))
				found, err := p.ecs.FindTasks(ctx, p.Cluster, []string{p.Task})
				keep(found...)
				return hasEnded(current), err
			})
			if errors.Is(err, wait.ErrTimeout) {
				return ansible.WithPhrase(err, "Timeout waiting for task to stop")
			}
			return err
		})
	}
	return nil
}

func (p *planner) reportContainers(tasks []document.Doc) {
	if !p.WaitComplete {
		return
	}
	p.result.Containers = []containerOutcome{}
	for _, task := range tasks {
		for _, container := range task.Docs("containers") {
			outcome := containerOutcome{
				Task: task.String("taskArn"), Name: container.String("name"),
				Reason: cmp.Or(container.String("reason"), task.String("stoppedReason")),
			}
			if container["exitCode"] != nil {
				outcome.ExitCode = new(container.Int("exitCode"))
			}
			p.result.Containers = append(p.result.Containers, outcome)
		}
	}
}
