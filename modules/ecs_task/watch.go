package ecstask

import (
	"context"
	"errors"
	"maps"
	"slices"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// watch follows the launched tasks until they have run, or completed, or one has failed.
func (p *planner) watch(ctx context.Context) (err error) {
	var definition document.Doc
	var unreadable error
	p.result.Rollout, err = rollout.Target{
		Name: p.what,
		Poll: p.polling(),
		Observe: func(ctx context.Context) (rollout.Verdict, error) {
			if err := p.refresh(ctx); err != nil {
				return rollout.Verdict{}, err
			}
			verdict, warnings := judge(p.tasks, definition, p.DecidingContainers, p.WaitComplete)
			// Only an ending needs the definition: it tells which containers are essential, and where they log.
			if definition == nil && unreadable == nil && (verdict.State == rollout.Failed || verdict.Finished != nil) {
				found, err := p.readDefinition(ctx, verdict.State == rollout.Failed)
				if wait.IsOutage(err) {
					return rollout.Verdict{}, err
				}
				definition, unreadable = found, err
				verdict, warnings = judge(p.tasks, definition, p.DecidingContainers, p.WaitComplete)
			}
			for _, warning := range warnings {
				p.task.Warn("%s", warning)
			}
			return verdict, nil
		},
		Logs: func(ctx context.Context, ended rollout.FailedTask) ([]string, error) {
			if unreadable != nil {
				return nil, unreadable
			}
			return p.ecs.TaskLog(ctx, definition, ended)
		},
	}.Watch(ctx, p.task)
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
	fresh := map[string]document.Doc{}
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

// readDefinition's error is only for the log: a missing permission must not hide how a task ended.
func (p *planner) readDefinition(ctx context.Context, seemsFailed bool) (document.Doc, error) {
	definition, _, err := p.ecs.FindTaskDefinition(ctx, p.tasks[0].String("taskDefinitionArn"))
	if wait.IsOutage(err) && seemsFailed { // A sidecar's exit must not pass for the task's failure.
		return nil, err
	}
	if err != nil && seemsFailed {
		p.task.Warn("every container counts as essential, because the task definition cannot be read: %v", err)
	}
	if definition == nil {
		return nil, errors.New("the task definition could not be read")
	}
	resource.NoteSecrets(p.task, definition)
	return definition, nil
}
