package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/ecsutil"
	"longshore.containers/moduleutil/wait"
)

// visibility is how long a task that was just launched may stay unknown to a stop.
var visibility = wait.Poll{Timeout: 15 * time.Second}

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	ecs    ecsutil.Client
	what   string
	tasks  []awsutil.Doc // The launched tasks, as last seen.
	result result
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	if err := awsutil.RefuseEmpty(task, "cluster", opts.Cluster); err != nil {
		return nil, err
	}
	if err := opts.checkGiven(task); err != nil {
		return nil, err
	}
	client, err := ecsutil.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	opts.Cluster = cmp.Or(opts.Cluster, "default")
	p := &planner{options: opts, task: task, ecs: client}
	p.Result = &p.result
	name, act := cmp.Or(opts.TaskDefinition, "like service "+awsutil.ShortName(opts.LikeService)), p.launch
	if opts.Operation == "stop" {
		name, act = opts.Task, p.stop
	}
	p.what = fmt.Sprintf("ECS task %s in cluster %s", awsutil.ShortName(name), awsutil.ShortName(opts.Cluster))
	return &p.Plan, act(ctx)
}

func (p *planner) patience() wait.Poll {
	return wait.Poll{Timeout: wait.Seconds(p.WaitTimeout), MaxPause: 3 * time.Second}
}

func (p *planner) stop(ctx context.Context) error {
	if p.Task == "" {
		return errors.New("task must not be empty")
	}
	var current awsutil.Doc
	keep := func(tasks ...awsutil.Doc) {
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
	case !awsutil.Is(err, "ClusterNotFoundException"):
	case p.task.Predicted(ecsutil.ClusterName(p.Cluster)) != "":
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
		p.Before, p.After = current.Pick("desiredStatus"), awsutil.Doc{"desiredStatus": "STOPPED"}
		predicted := awsutil.Doc{"taskArn": p.Task}
		maps.Copy(predicted, current)
		predicted["desiredStatus"] = "STOPPED"
		p.result.Task = predicted
		p.Do("stopping "+p.what, func(ctx context.Context) error {
			p.result.Task = current
			isUnknown := func(err error) bool { return awsutil.Is(err, "InvalidParameterException", "task was not found") }
			return visibility.Retry(ctx, isUnknown, func(ctx context.Context) error {
				reply, err := awsutil.Call(ctx, p.ecs.StopTask, awsutil.Doc{"cluster": p.Cluster, "task": p.Task})
				keep(reply.Doc("task"))
				return err
			})
		})
	}
	if p.Wait || p.WaitComplete {
		p.Await("waiting for "+p.what+" to stop", func(ctx context.Context) error {
			err := p.patience().Until(ctx, func(ctx context.Context) (bool, error) {
				if hasEnded(current) {
					return true, nil
				}
				p.task.Progress(p.what + ": " + progress([]awsutil.Doc{current}))
				found, err := p.ecs.FindTasks(ctx, p.Cluster, []string{p.Task})
				keep(found...)
				return hasEnded(current), err
			})
			if errors.Is(err, wait.ErrTimeout) {
				return fmt.Errorf("%w (Timeout waiting for task to stop)", err)
			}
			return err
		})
	}
	return nil
}

func (p *planner) reportContainers(tasks []awsutil.Doc) {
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
