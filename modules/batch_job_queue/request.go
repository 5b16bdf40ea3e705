package batchjobqueue

import (
	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/aws/document"
)

// wanted returns the options that were given, in the form of Batch's record of a queue.
func (o options) wanted() (document.Doc, error) {
	request := document.NewRequest(schemas.JobQueueDetail)
	request.Set("state", "job_queue_state", o.QueueState)
	request.Set("priority", "priority", o.Priority)
	request.Set("computeEnvironmentOrder", "compute_environment_order", o.EnvironmentOrder)
	request.Set("schedulingPolicyArn", "scheduling_policy_arn", o.SchedulingPolicyARN)
	request.Set("jobStateTimeLimitActions", "job_state_time_limit_actions", o.TimeLimitActions)
	wanted, err := request.Doc()
	faults := document.Faults{err}
	for i, entry := range wanted.Docs("computeEnvironmentOrder") {
		isPartial := entry["order"] == nil || entry.String("computeEnvironment") == ""
		faults.If(isPartial, "compute_environment_order[%d] needs both order and compute_environment", i)
	}
	return wanted, faults.Err()
}
