// Describe AWS Batch compute environments, job queues, job definitions and jobs.
//
// With no options it returns all kinds but jobs in full. Once a kind is asked for,
// by names or in `include`, the others come back empty. A name that Batch does
// not know is left out.
package batchinfo

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

// Module is batch_info.
var Module = ansible.Module[options]{Name: "batch_info", Validate: validate, Plan: plan}

type options struct {
	// Compute environments to describe, by name or ARN.
	Environments []string `arg:"compute_environments"`
	// Job queues to describe, by name or ARN.
	Queues []string `arg:"job_queues"`
	// Job definitions to describe. A name means its revisions; `name:revision` or
	// a revision's ARN means that one, whatever its status.
	Definitions []string `arg:"job_definitions"`
	// Which revisions of a job definition to return.
	DefinitionStatus string `arg:"job_definition_status" choices:"ACTIVE,INACTIVE,ALL" default:"ACTIVE"`
	// Kinds to return in full, unless their own option gives names.
	// `jobs` returns the jobs of `job_queues`, or of all queues, together with those queues.
	Include []string `arg:"include" choices:"compute_environments,job_queues,job_definitions,jobs"`
	// Statuses of the jobs to return; giving it includes `jobs`. Omitted, it is all of them.
	JobStatus []string `arg:"job_status" choices:"SUBMITTED,PENDING,RUNNABLE,STARTING,RUNNING,SUCCEEDED,FAILED"`

	aws.Connection
}

type result struct {
	// The environments in order of name, each like the `response` of `batch_compute_environment`.
	Environments []document.Doc `json:"compute_environments"`
	// The queues in order of name, each like the `response` of `batch_job_queue`.
	Queues []document.Doc `json:"job_queues"`
	// The revisions in order of name and newest first, each like the `response` of `batch_job_definition`.
	Definitions []document.Doc `json:"job_definitions"`
	// The jobs, newest first: `job_id`, `job_name`, `job_queue_name`, `status`, `status_reason`, `created_at`, `container` and more.
	// An array job is one entry.
	Jobs []document.Doc `json:"jobs,omitzero" returned:"when jobs are asked for"`
}
