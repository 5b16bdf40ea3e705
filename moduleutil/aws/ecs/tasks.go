package ecs

import (
	"context"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/ending"
	"longshore.containers/moduleutil/aws/logs"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/rollout"
)

// FindTasks describes tasks, and leaves out those that ECS does not know, or not yet.
func (c Client) FindTasks(ctx context.Context, cluster string, arns []string) ([]document.Doc, error) {
	return DescribeExisting(ctx, c.DescribeTasks, document.Doc{"cluster": cluster}, "tasks", arns)
}

func containerDefinition(definition document.Doc, name string) document.Doc {
	for _, container := range definition.Docs("containerDefinitions") {
		if container.String("name") == name {
			return container
		}
	}
	return nil
}

// TaskLog returns the last lines that a task's container sent to CloudWatch Logs.
func (c Client) TaskLog(ctx context.Context, definition document.Doc, failure rollout.FailedTask) ([]string, error) {
	if failure.ExitCode == nil { // It never ran.
		return nil, nil
	}
	stream, err := logStream(definition, failure.ID, failure.Container)
	switch {
	case err != nil:
		return nil, err
	case *failure.ExitCode == 0:
		return logs.Tail(ctx, c.Session, stream, rollout.LogLines)
	}
	return logs.TailOfFailure(ctx, c.Session, stream, rollout.LogLines)
}

// ContainerLog returns any number of the last lines of any container of a task.
func (c Client) ContainerLog(ctx context.Context, definition document.Doc, taskARN, container string, lines int) ([]string, error) {
	stream, err := logStream(definition, taskARN, container)
	if err != nil {
		return nil, err
	}
	return logs.Tail(ctx, c.Session, stream, lines)
}

func logStream(definition document.Doc, taskARN, container string) (logs.Stream, error) {
	logging := containerDefinition(definition, container).Doc("logConfiguration")
	prefix := logging.String("options.awslogs-stream-prefix")
	if logging.String("logDriver") != "awslogs" || prefix == "" {
		return logs.Stream{}, fmt.Errorf("container %s does not log through awslogs with an awslogs-stream-prefix", container)
	}
	return logs.Stream{
		Region: logging.String("options.awslogs-region"),
		Group:  logging.String("options.awslogs-group"),
		Name:   prefix + "/" + container + "/" + resource.ShortName(taskARN),
	}, nil
}

// ListFamily returns the ARNs of a cluster's tasks of a task definition's family, the stopped ones too.
func (c Client) ListFamily(ctx context.Context, cluster, taskDefinition string) ([]string, error) {
	family, _ := resource.SplitRevision(taskDefinition)
	var all []string
	for _, status := range []string{"RUNNING", "STOPPED"} {
		request := document.Doc{"cluster": cluster, "family": family, "desiredStatus": status}
		arns, err := aws.List[string](ctx, c.ListTasks, request, "taskArns")
		if err != nil {
			return nil, err
		}
		all = append(all, arns...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

// ServiceTasks describes a service's tasks with one desired status, apart from those that are known.
func (c Client) ServiceTasks(ctx context.Context, cluster, service, status string, isKnown func(arn string) bool) (tasks []ending.Task, err error) {
	arns, err := aws.List[string](ctx, c.ListTasks, document.Doc{"cluster": cluster, "serviceName": service, "desiredStatus": status}, "taskArns")
	if err != nil {
		return nil, err
	}
	found, err := c.FindTasks(ctx, cluster, slices.DeleteFunc(arns, isKnown))
	for _, task := range found {
		tasks = append(tasks, document.Typed[ending.Task](task))
	}
	return tasks, err
}
