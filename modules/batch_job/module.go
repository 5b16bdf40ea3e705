// Submit an AWS Batch job and wait for it, or cancel or terminate one.
//
// Like a command, a task without `job_id` submits a new job on every run. With
// `job_id` it acts on that job, and a second run changes nothing.
//
// A task that waits fails when the job fails, or when Batch reports that it can
// never be placed, and gives the cause in one line. `rollout` has the failed
// attempts and the end of the log. A job goes on when the wait for it times out.
package batchjob

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/rollout"
)

// Module is batch_job.
var Module = ansible.Module[options]{Name: "batch_job", Validate: validate, Plan: plan}

type options struct {
	// `present` submits a job, or follows the one in `job_id`. `cancelled` takes a job
	// out of its queue, and fails if it has started. `terminated` stops it in any state.
	State string `arg:"state" choices:"present,cancelled,terminated" default:"present"`
	// Id of a job that was submitted earlier. It excludes the options of a new job.
	ID string `arg:"job_id"`
	// Why the job is cancelled or terminated. Batch keeps it as the job's reason.
	Reason string `arg:"reason" default:"Stopped by Ansible"`
	// Whether to wait until the job has ended.
	Wait bool `arg:"wait" default:"true"`
	// Seconds to wait at most.
	WaitTimeout int `arg:"wait_timeout" default:"3600"`
	// How many lines from the end of the job's log to return after a wait, up to 10000. With 0 the log is not read.
	LogLines int `arg:"log_lines" default:"20"`

	// Name of the new job. It need not be unique.
	Name string `arg:"job_name"`
	// Queue to submit to, by name or ARN.
	Queue string `arg:"job_queue"`
	// What to run: `name:revision`, an ARN, or a name for its latest active revision.
	Definition string `arg:"job_definition"`
	// Values for the `Ref::name` placeholders in the definition's command.
	Parameters map[string]any `arg:"parameters"`
	// What differs from the definition's container: `command`, `environment`, `resource_requirements`,
	// `instance_type`. `vcpus` and `memory` are sent as resource requirements, which always take effect.
	ContainerOverrides map[string]any `arg:"container_overrides"`
	// What differs from a multi-node definition, in the API's form.
	NodeOverrides map[string]any `arg:"node_overrides"`
	// What differs from a definition with `ecsProperties`, in the API's form.
	ECSOverrides map[string]any `arg:"ecs_properties_override"`
	// What differs from a definition with `eksProperties`, in the API's form.
	EKSOverrides map[string]any `arg:"eks_properties_override"`
	// Makes an array job of this many children, from 2 to 10000.
	ArraySize *int `arg:"array_size"`
	// Up to 20 jobs that must succeed first. Each is an id, or for array jobs a
	// dict of `job_id` and `type` (`N_TO_N` or `SEQUENTIAL`).
	DependsOn []any `arg:"depends_on"`
	// Replaces the definition's `retry_strategy`: `attempts` and `evaluate_on_exit`.
	RetryStrategy map[string]any `arg:"retry_strategy"`
	// Replaces the definition's `timeout`: `attempt_duration_seconds`.
	Timeout map[string]any `arg:"timeout"`
	// Share that the job counts towards. A fair-share queue needs one; other queues refuse it.
	ShareIdentifier string `arg:"share_identifier"`
	// Replaces the definition's `scheduling_priority`.
	SchedulingPriority *int `arg:"scheduling_priority"`
	// Tags of the job.
	Tags map[string]string `arg:"tags" aliases:"resource_tags"`
	// Replaces the definition's `propagate_tags`.
	PropagateTags *bool `arg:"propagate_tags"`

	aws.Connection

	// submission holds the options of a new job as SubmitJob takes them.
	submission document.Doc
}

func (o options) Resource() string {
	if o.ID == "" { // A submission may rightly repeat.
		return ""
	}
	return "Batch job " + o.ID
}

func (options) Rules() argspec.Rules {
	return argspec.Rules{
		RequiredOneOf:    [][]string{{"job_id", "job_name"}},
		RequiredTogether: [][]string{{"job_name", "job_queue", "job_definition"}},
		RequiredIf: []argspec.RequiredIf{
			{Option: "state", Value: "cancelled", Needs: []string{"job_id"}},
			{Option: "state", Value: "terminated", Needs: []string{"job_id"}},
		},
	}
}

type result struct {
	// The job's id; all zeros for a job that check mode did not submit.
	ID string `json:"job_id" failure:"keep"`
	// The job's status as last seen, from `SUBMITTED` to `SUCCEEDED` or `FAILED`.
	Status string `json:"status" failure:"keep"`
	// Exit code of the last attempt; for an array or multi-node job, that of a child that failed.
	ExitCode *int `json:"exit_code,omitempty" returned:"when a container has exited" failure:"keep"`
	// Batch's reason for the status.
	Reason string `json:"reason" failure:"keep"`
	// The last `log_lines` lines of the job's log, or after a failure those of the newest failed attempt.
	Logs []string `json:"logs" failure:"keep"`
	// The job in snake_case: `job_id`, `job_arn`, `job_name`, and once it has been
	// read `status`, `attempts`, `container`, `array_properties` and more.
	Job document.Doc `json:"job" failure:"keep"`
	// How the wait ended. `failed_tasks` holds attempts, and `events` the statuses that were seen.
	Rollout *rollout.Report `json:"rollout,omitempty" returned:"after a wait with state=present" failure:"keep"`
}
