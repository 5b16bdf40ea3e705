package ecstaskinfo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/ending"
	"longshore.containers/moduleutil/aws/resource"
)

const (
	maxLogLines = 10000
	logsAtOnce  = 8
)

type reader struct {
	options
	task *ansible.Task
	ecs  ecs.Client
	// definitions has nil for one that cannot be read.
	definitions map[string]document.Doc
}

func validate(task *ansible.Task, opts *options) error {
	faults := document.Faults{
		resource.RefuseEmpty(task, "cluster", opts.Cluster), resource.RefuseEmpty(task, "service", opts.Service),
		resource.RefuseEmpty(task, "family", opts.Family), resource.RefuseEmpty(task, "started_by", opts.StartedBy),
	}
	faults.If(slices.Contains(opts.Tasks, ""), "tasks must not hold an empty id")
	faults.If(opts.Limit != nil && *opts.Limit < 1, "limit must be at least 1")
	faults.If(opts.LogLines < 1 || opts.LogLines > maxLogLines, "log_lines must be from 1 to %d, not %d", maxLogLines, opts.LogLines)
	return faults.Err()
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := ecs.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	r := reader{opts, task, client, map[string]document.Doc{}}
	tasks, err := r.list(ctx)
	if aws.Is(err, "ClusterNotFoundException") && task.CheckMode() {
		tasks, err = nil, task.Unmet(err)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the tasks of %s: %w", ecs.ClusterName(opts.Cluster), err)
	}
	for _, found := range tasks {
		r.explain(ctx, found)
	}
	if opts.Logs {
		_, err = ansible.Map(ctx, tasks, logsAtOnce, r.addLogs)
	}
	return &ansible.Plan{Result: &result{append([]document.Doc{}, tasks...)}}, err
}

func (r reader) list(ctx context.Context) ([]document.Doc, error) {
	arns, err := r.arns(ctx)
	if err != nil {
		return nil, err
	}
	tasks, err := ecs.DescribeExisting(ctx, r.ecs.DescribeTasks, document.Doc{"cluster": r.Cluster, "include": []string{"TAGS"}}, "tasks", arns)
	tasks = slices.DeleteFunc(tasks, func(task document.Doc) bool { return !r.matches(task) })
	slices.SortFunc(tasks, func(a, b document.Doc) int {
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
		request := document.Doc{"cluster": r.Cluster, "desiredStatus": status}
		if r.Service != "" {
			request["serviceName"] = resource.ShortName(r.Service)
		} else if r.Family != "" {
			request["family"], _ = resource.SplitRevision(r.Family)
		}
		if !r.wants(status) {
			continue
		}
		arns, err := aws.List[string](ctx, r.ecs.ListTasks, request, "taskArns")
		if err != nil && !aws.Is(err, "ServiceNotFoundException") {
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

func (o options) matches(task document.Doc) bool {
	return o.wants(task.String("desiredStatus")) &&
		(o.Service == "" || task.String("group") == "service:"+resource.ShortName(o.Service)) &&
		(o.Family == "" || ecs.FamilyName(o.Family) == ecs.FamilyName(task.String("taskDefinitionArn"))) &&
		(o.StartedBy == "" || task.String("startedBy") == o.StartedBy)
}

func (r reader) explain(ctx context.Context, found document.Doc) {
	found["tags"] = ecs.TagMap(found)
	task, arn := document.Typed[ending.Task](found), found.String("taskDefinitionArn")
	if _, isRead := r.definitions[arn]; !isRead && (r.Logs || task.HasEnded()) {
		definition, _, err := r.ecs.FindTaskDefinition(ctx, arn)
		if err != nil {
			r.task.Warn("task definition %s cannot be read, so every container counts as essential and no log is found: %v", resource.ShortName(arn), err)
		}
		r.definitions[arn] = definition
		resource.NoteSecrets(r.task, definition)
	}
	r.task.NoteVariables(found.Doc("overrides"))
	if task.HasEnded() {
		found["cause"] = ending.Read(task, document.Typed[ending.Definition](r.definitions[arn]), nil).Cause
	}
}

func (r reader) addLogs(ctx context.Context, task document.Doc) (document.Doc, error) {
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
