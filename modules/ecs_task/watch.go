package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/rollout"
)

// watch follows the launched tasks until they have run, or completed, or one has failed.
func (p *planner) watch(ctx context.Context) (err error) {
	var (
		definition     awsutil.Doc
		definitionRead bool
	)
	p.result.Rollout, err = rollout.Target{
		Name: p.what,
		Poll: p.patience(),
		Observe: func(ctx context.Context) (rollout.Verdict, error) {
			if err := p.refresh(ctx); err != nil {
				return rollout.Verdict{}, err
			}
			verdict := judge(p.tasks, definition, p.WaitComplete)
			// Only a seeming failure needs the definition: it tells which containers are essential, and where they log.
			if verdict.State == rollout.Failed && !definitionRead {
				definition, definitionRead = p.readDefinition(ctx), true
				verdict = judge(p.tasks, definition, p.WaitComplete)
			}
			return verdict, nil
		},
		Logs: func(ctx context.Context, failure rollout.FailedTask) ([]string, error) {
			if definition == nil {
				return nil, errors.New("the task definition could not be read")
			}
			return p.ecs.TaskLog(ctx, definition, failure)
		},
	}.Watch(ctx, p.task)
	if p.result.Rollout != nil && p.result.Rollout.State == rollout.TimedOut {
		return fmt.Errorf("%w (Timeout waiting for tasks to run)", err)
	}
	return err
}

// refresh reads the tasks that have not ended. One that ECS does not show yet stays as it was last seen.
func (p *planner) refresh(ctx context.Context) error {
	var arns []string
	for _, task := range p.tasks {
		if !hasEnded(task) {
			arns = append(arns, task.String("taskArn"))
		}
	}
	found, err := p.ecs.FindTasks(ctx, p.Cluster, arns)
	fresh := map[string]awsutil.Doc{}
	for _, task := range found {
		fresh[task.String("taskArn")] = task
	}
	tasks := slices.Clone(p.tasks)
	for i, task := range tasks {
		if seen := fresh[task.String("taskArn")]; seen != nil {
			maps.Copy(seen, task.Pick("tags")) // Only the launch's reply carries them.
			tasks[i] = seen
		}
	}
	p.report(tasks)
	return err
}

// readDefinition never fails, so that a missing permission cannot hide how a task ended.
func (p *planner) readDefinition(ctx context.Context) awsutil.Doc {
	definition, _, err := p.ecs.FindTaskDefinition(ctx, p.tasks[0].String("taskDefinitionArn"))
	if err != nil {
		p.task.Warn("every container counts as essential, because the task definition cannot be read: %v", err)
	}
	return definition
}
