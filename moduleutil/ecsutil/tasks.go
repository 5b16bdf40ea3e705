package ecsutil

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/logsutil"
	"longshore.containers/moduleutil/rollout"
)

// FindTasks describes tasks, and leaves out those that ECS does not know, or not yet.
func (c Client) FindTasks(ctx context.Context, cluster string, arns []string) ([]awsutil.Doc, error) {
	return DescribeExisting(ctx, c.DescribeTasks, awsutil.Doc{"cluster": cluster}, "tasks", arns)
}

func containerDefinition(definition awsutil.Doc, name string) awsutil.Doc {
	for _, container := range definition.Docs("containerDefinitions") {
		if container.String("name") == name {
			return container
		}
	}
	return nil
}

// culprit returns the container that most likely ended a task.
func culprit(task, definition awsutil.Doc) awsutil.Doc {
	const killed, terminated = 137, 143 // What ECS does to the others once one has stopped.
	blame := func(container awsutil.Doc) (score int) {
		if containerDefinition(definition, container.String("name"))["essential"] != false {
			score += 4
		}
		switch code := container.Int("exitCode"); {
		case container.String("reason") != "", container.String("healthStatus") == "UNHEALTHY":
			score += 3
		case code == killed, code == terminated:
			score++
		case code != 0:
			score += 2
		}
		return score
	}
	containers := task.Docs("containers")
	if len(containers) == 0 {
		return nil
	}
	return slices.MaxFunc(containers, func(a, b awsutil.Doc) int { return cmp.Compare(blame(a), blame(b)) })
}

// ExplainTask says why a task stopped. Without its definition, every container counts as essential.
func ExplainTask(task, definition awsutil.Doc) (failure rollout.FailedTask, cause string) {
	container := culprit(task, definition)
	reason := task.String("stoppedReason")
	if detail := container.String("reason"); !strings.Contains(reason, detail) {
		reason = strings.TrimPrefix(reason+": "+detail, ": ")
	}
	failure = rollout.FailedTask{ID: task.String("taskArn"), Container: container.String("name"), Reason: reason}
	if container["exitCode"] != nil {
		failure.ExitCode = new(container.Int("exitCode"))
	}
	switch {
	case strings.Contains(reason, "CannotPullContainer"):
		return failure, "the image cannot be pulled: " + reason
	case strings.Contains(reason, "OutOfMemory"):
		return failure, fmt.Sprintf("container %s ran out of memory", failure.Container)
	case strings.Contains(reason, "health check"):
		return failure, "the health check fails: " + reason
	case failure.ExitCode != nil && slices.Contains([]string{"", "EssentialContainerExited"}, task.String("stopCode")):
		return failure, fmt.Sprintf("container %s ended with exit code %d", failure.Container, *failure.ExitCode)
	}
	return failure, cmp.Or(reason, "the task stopped, and ECS gave no reason")
}

// TaskLog returns the last lines that a failed task's container sent to CloudWatch Logs.
func (c Client) TaskLog(ctx context.Context, definition awsutil.Doc, failure rollout.FailedTask) ([]string, error) {
	if failure.ExitCode == nil { // It never ran.
		return nil, nil
	}
	logging := containerDefinition(definition, failure.Container).Doc("logConfiguration")
	prefix := logging.String("options.awslogs-stream-prefix")
	if logging.String("logDriver") != "awslogs" || prefix == "" {
		return nil, fmt.Errorf("container %s does not log through awslogs with an awslogs-stream-prefix", failure.Container)
	}
	return logsutil.Tail(ctx, c.Session, logsutil.Stream{
		Region: logging.String("options.awslogs-region"),
		Group:  logging.String("options.awslogs-group"),
		Name:   prefix + "/" + failure.Container + "/" + awsutil.ShortName(failure.ID),
	}, rollout.LogLines)
}
