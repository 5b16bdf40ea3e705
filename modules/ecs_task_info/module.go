// List Amazon ECS tasks, with why they stopped and what they logged.
//
// ECS forgets a task about an hour after it has stopped. The filters add up. A task that does not exist is left out.
package ecstaskinfo

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

// Module is ecs_task_info.
var Module = ansible.Module[options]{Name: "ecs_task_info", Validate: validate, Plan: plan}

type options struct {
	// Name or ARN of the cluster.
	Cluster string `arg:"cluster" default:"default"`
	// Ids or ARNs of the tasks. Omitted, it is all of the cluster's.
	Tasks []string `arg:"tasks" aliases:"task"`
	// Only the tasks of this service.
	Service string `arg:"service"`
	// Only the tasks of this family of task definitions.
	Family string `arg:"family"`
	// Only the tasks that were started under this label.
	StartedBy string `arg:"started_by"`
	// Only the tasks that ECS means to run, or those that it has stopped or is stopping.
	DesiredStatus string `arg:"desired_status" choices:"all,running,stopped" default:"all"`
	// How many of the newest tasks to return. Omitted, it is all.
	Limit *int `arg:"limit"`
	// Whether to return the end of each container's log, from CloudWatch Logs.
	Logs bool `arg:"logs" default:"false"`
	// How many lines of each log to return, up to 10000.
	LogLines int `arg:"log_lines" default:"20"`

	aws.Connection
}

type result struct {
	// The tasks, newest first, under the API's keys: `taskArn`, `taskDefinitionArn`, `lastStatus`, `stopCode`,
	// `stoppedReason`, `containers` and more, with `tags` as a dict. One that has stopped also has `cause`, in plain words.
	// With `logs`, each container that has run has `logs`, a list of lines with secrets masked, or else `logs_error`.
	Tasks []document.Doc `json:"tasks"`
}
