package batchjob

import (
	"cmp"
	"context"
	"fmt"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/logs"
	"longshore.containers/moduleutil/aws/resource"
)

const (
	defaultLogGroup = "/aws/batch/job"
	// maxLogLines is what CloudWatch Logs returns in one call.
	maxLogLines = 10000
)

// logConfiguration is on the job's container; the attempt's has only the stream.
func (a attempt) logConfiguration() document.Doc {
	for _, task := range a.job.Docs("ecsProperties.taskProperties") {
		for _, container := range task.Docs("containers") {
			if container["name"] == a.container["name"] {
				return container.Doc("logConfiguration")
			}
		}
	}
	return a.job.Doc("container.logConfiguration")
}

// readLog puts the end of an attempt's log into the result. One that never ran has none.
func (p *planner) readLog(ctx context.Context, from attempt) error {
	configuration := from.logConfiguration()
	stream := logs.Stream{
		Region: configuration.String("options.awslogs-region"),
		Group:  cmp.Or(configuration.String("options.awslogs-group"), defaultLogGroup),
		Name:   from.container.String("logStreamName"),
	}
	switch driver := cmp.Or(configuration.String("logDriver"), "awslogs"); {
	case p.LogLines == 0:
		return nil
	case driver != "awslogs":
		return fmt.Errorf("the job logs to %s, not to CloudWatch Logs", driver)
	case stream.Name == "":
		return nil
	}
	tail := logs.Tail
	if from.container.Int("exitCode") != 0 {
		tail = logs.TailOfFailure
	}
	lines, err := tail(ctx, p.batch.Session, stream, p.LogLines)
	resource.NoteSecrets(p.task, p.job, from.job)
	p.result.Logs = []string{}
	for _, line := range lines {
		p.result.Logs = append(p.result.Logs, p.task.Mask(line))
	}
	return err
}
