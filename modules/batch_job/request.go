package batchjob

import (
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
)

// request returns the options of a new job as SubmitJob takes them.
func (o options) request() (document.Doc, error) {
	request := document.NewRequest(schemas.SubmitJobRequest)
	request.Set("jobName", "job_name", o.Name)
	request.Set("jobQueue", "job_queue", o.Queue)
	request.Set("jobDefinition", "job_definition", o.Definition)
	request.Set("parameters", "parameters", o.Parameters)
	request.Set("containerOverrides", "container_overrides", o.ContainerOverrides)
	request.Set("nodeOverrides", "node_overrides", o.NodeOverrides)
	request.Set("ecsPropertiesOverride", "ecs_properties_override", o.ECSOverrides)
	request.Set("eksPropertiesOverride", "eks_properties_override", o.EKSOverrides)
	request.Set("retryStrategy", "retry_strategy", o.RetryStrategy)
	request.Set("timeout", "timeout", o.Timeout)
	request.Set("shareIdentifier", "share_identifier", o.ShareIdentifier)
	request.Set("schedulingPriorityOverride", "scheduling_priority", o.SchedulingPriority)
	request.Set("tags", "tags", o.Tags)
	request.Set("propagateTags", "propagate_tags", o.PropagateTags)
	if o.ArraySize != nil {
		request.Set("arrayProperties", "array_size", document.Doc{"size": o.ArraySize})
	}
	var dependencies []any
	for _, dependency := range o.DependsOn {
		if id, ok := dependency.(string); ok {
			dependency = document.Doc{"jobId": id}
		}
		dependencies = append(dependencies, dependency)
	}
	request.Set("dependsOn", "depends_on", dependencies)
	job, err := request.Doc()
	if err != nil {
		return nil, err
	}
	// Batch silently ignores the old form when the definition has the new one.
	if err := batch.MoveSizes(job.Doc("containerOverrides")); err != nil {
		return nil, fmt.Errorf("container_overrides: %w", err)
	}
	return job, nil
}

func (o options) check(request document.Doc) error {
	switch {
	case o.LogLines < 0 || o.LogLines > maxLogLines:
		return fmt.Errorf("log_lines must be from 0 to %d", maxLogLines)
	case o.ID != "" && len(request) > 0:
		return errors.New("job_id names a job that exists, so it excludes job_name and the other options of a new job")
	case o.ID != "":
		return nil
	case o.State != "present" || len(request) == 0:
		return errors.New("job_id must not be empty")
	case o.Queue == "" || o.Definition == "":
		return errors.New("job_queue and job_definition must not be empty")
	}
	return batch.CheckName("job_name", o.Name)
}
