// Create, change and delete an AWS Batch job queue.
//
// An omitted option leaves an existing queue's setting alone. A new queue needs
// `priority` and `compute_environment_order`.
//
// `state=absent` disables the queue and deletes it. If it has unfinished jobs,
// the task fails first, also in check mode, unless it gives `force`.
package batchjobqueue

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// Module is batch_job_queue.
var Module = ansible.Module[options]{Name: "batch_job_queue", OldNames: []string{"aws_batch_job_queue"}, Validate: validate, Plan: plan}

type options struct {
	// Name of the queue, or the ARN of one that exists.
	Name string `arg:"job_queue_name,required"`
	// Whether the queue should exist.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// Whether to delete a queue that has unfinished jobs, which terminates them.
	Force bool `arg:"force" default:"false"`
	// Whether the queue accepts new jobs. The default applies only to a new queue.
	QueueState string `arg:"job_queue_state" choices:"ENABLED,DISABLED" default:"ENABLED"`
	// Rank among the queues that share an environment. The highest is served first.
	Priority *int `arg:"priority"`
	// Up to three environments to run jobs in, each with `compute_environment`
	// (a name or ARN) and `order`. The lowest `order` is tried first.
	EnvironmentOrder []map[string]any `arg:"compute_environment_order"`
	// ARN of a fair-share scheduling policy. It can be replaced, but not removed.
	SchedulingPolicyARN *string `arg:"scheduling_policy_arn"`
	// What to do with a job that blocks the head of the queue. An empty list removes all actions.
	TimeLimitActions []timeLimitAction `arg:"job_state_time_limit_actions"`

	resource.Tagging
	batch.Waiting
	aws.Connection

	// given holds the options in the form of Batch's record.
	given document.Doc
}

func (o options) Resource() string { return batch.QueueName(o.Name) }

type timeLimitAction struct {
	// Why the job is stuck, such as `MISCONFIGURATION:JOB_RESOURCE_REQUIREMENT`.
	Reason string `arg:"reason,required"`
	// Seconds that it may be stuck, from 600 to 86400.
	MaxTimeSeconds int `arg:"max_time_seconds,required" aliases:"maxTimeSeconds"`
	// State that it is stuck in.
	State string `arg:"state" choices:"RUNNABLE" default:"RUNNABLE"`
	// What to do then.
	Action string `arg:"action" choices:"CANCEL" default:"CANCEL"`
}

type result struct {
	// What was done: `none`, `added`, `updated` or `deleted`.
	Action string `json:"batch_job_queue_action" failure:"keep"`
	// The queue in snake_case: `job_queue_arn`, `job_queue_name`, `state`, `status`, `status_reason`,
	// `priority`, `compute_environment_order`, `tags` and more. Null with `state=absent`.
	Response document.Doc `json:"response" failure:"keep"`
}
