package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/ecsutil"
	"longshore.containers/moduleutil/ecsutil/ending"
)

const (
	maxLogLines = 10000
	logsAtOnce  = 8
)

type reader struct {
	options
	task *ansible.Task
	ecs  ecsutil.Client
	// definitions has nil for one that cannot be read.
	definitions map[string]awsutil.Doc
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	if err := opts.check(task); err != nil {
		return &ansible.Plan{}, err
	}
	client, err := ecsutil.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	r := reader{opts, task, client, map[string]awsutil.Doc{}}
	tasks, err := r.list(ctx)
	if awsutil.Is(err, "ClusterNotFoundException") && task.CheckMode() {
		tasks, err = nil, task.Unmet(err)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the tasks of %s: %w", ecsutil.ClusterName(opts.Cluster), err)
	}
	for _, found := range tasks {
		r.explain(ctx, found)
	}
	if opts.Logs {
		_, err = ansible.Map(ctx, tasks, logsAtOnce, r.addLogs)
	}
	return &ansible.Plan{Result: &result{append([]awsutil.Doc{}, tasks...)}}, err
}

func (o options) check(task *ansible.Task) error {
	faults := awsutil.Faults{
		awsutil.RefuseEmpty(task, "cluster", o.Cluster), awsutil.RefuseEmpty(task, "service", o.Service),
		awsutil.RefuseEmpty(task, "family", o.Family), awsutil.RefuseEmpty(task, "started_by", o.StartedBy),
	}
	faults.If(slices.Contains(o.Tasks, ""), "tasks must not hold an empty id")
	faults.If(o.Limit != nil && *o.Limit < 1, "limit must be at least 1")
	faults.If(o.LogLines < 1 || o.LogLines > maxLogLines, "log_lines must be from 1 to %d, not %d", maxLogLines, o.LogLines)
	return faults.Err()
}

func (r reader) list(ctx context.Context) ([]awsutil.Doc, error) {
	arns, err := r.arns(ctx)
	if err != nil {
		return nil, err
	}
	tasks, err := ecsutil.DescribeExisting(ctx, r.ecs.DescribeTasks, awsutil.Doc{"cluster": r.Cluster, "include": []string{"TAGS"}}, "tasks", arns)
	tasks = slices.DeleteFunc(tasks, func(task awsutil.Doc) bool { return !r.matches(task) })
	slices.SortFunc(tasks, func(a, b awsutil.Doc) int {
		return cmp.Or(b.Time("createdAt").Compare(a.Time("createdAt")), strings.Compare(a.String("taskArn"), b.String("taskArn")))
	})
	if r.Limit != nil {
		tasks = tasks[:min(len(tasks), *r.Limit)]
	}
	return tasks, err
}

// arns narrows the list by one filter at most, since ECS does not take every pair; matches applies them all.
func (r reader) arns(ctx context.Context) (all []string, err error) {
	if r.Tasks != nil {
		return r.Tasks, nil
	}
	for _, status := range []string{"RUNNING", "STOPPED"} {
		request := awsutil.Doc{"cluster": r.Cluster, "desiredStatus": status}
		if r.Service != "" {
			request["serviceName"] = awsutil.ShortName(r.Service)
		} else if r.Family != "" {
			request["family"], _ = awsutil.SplitRevision(r.Family)
		}
		if !r.wants(status) {
			continue
		}
		arns, err := awsutil.List[string](ctx, r.ecs.ListTasks, request, "taskArns")
		if err != nil && !awsutil.Is(err, "ServiceNotFoundException") {
			return nil, err
		}
		all = append(all, arns...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func (o options) wants(status string) bool {
	return o.DesiredStatus == "all" || strings.EqualFold(o.DesiredStatus, status)
}

func (o options) matches(task awsutil.Doc) bool {
	return o.wants(task.String("desiredStatus")) &&
		(o.Service == "" || task.String("group") == "service:"+awsutil.ShortName(o.Service)) &&
		(o.Family == "" || ecsutil.FamilyName(o.Family) == ecsutil.FamilyName(task.String("taskDefinitionArn"))) &&
		(o.StartedBy == "" || task.String("startedBy") == o.StartedBy)
}

func (r reader) explain(ctx context.Context, found awsutil.Doc) {
	found["tags"] = ecsutil.TagMap(found)
	task, arn := awsutil.Typed[ending.Task](found), found.String("taskDefinitionArn")
	if _, isRead := r.definitions[arn]; !isRead && (r.Logs || task.HasEnded()) {
		definition, _, err := r.ecs.FindTaskDefinition(ctx, arn)
		if err != nil {
			r.task.Warn("task definition %s cannot be read, so every container counts as essential and no log is found: %v", awsutil.ShortName(arn), err)
		}
		r.definitions[arn] = definition
		awsutil.NoteSecrets(r.task, definition)
	}
	r.task.NoteVariables(found.Doc("overrides"))
	if task.HasEnded() {
		found["cause"] = ending.Read(task, awsutil.Typed[ending.Definition](r.definitions[arn]), nil).Cause
	}
}

func (r reader) addLogs(ctx context.Context, task awsutil.Doc) (awsutil.Doc, error) {
	for _, container := range task.Docs("containers") {
		if container["exitCode"] == nil && container.String("lastStatus") != "RUNNING" {
			continue
		}
		lines, err := r.ecs.ContainerLog(ctx, r.definitions[task.String("taskDefinitionArn")], task.String("taskArn"), container.String("name"), r.LogLines)
		for i, line := range lines {
			lines[i] = r.task.Mask(line)
		}
		container["logs"] = append([]string{}, lines...)
		if err != nil {
			container["logs_error"] = err.Error()
		}
	}
	return task, context.Cause(ctx)
}
