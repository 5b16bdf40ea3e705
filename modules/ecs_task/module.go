// Run, start or stop Amazon ECS tasks, and wait for their outcome.
//
// `run` and `start` launch new tasks every time, so they always report a change.
// Whatever ECS lists as a failure to launch fails the task. `stop` changes
// nothing if the task is already stopped or stopping.
//
// With `wait_complete` it suits one-off jobs such as database migrations: a
// failure names its cause, and `rollout` holds the end of the container's log, as it does after a success.
// A wait that fails or times out stops no task.
//
// With `like_service`, `images` and `command`, a migration runs the next release on the service's own settings.
// It registers the revision that `ecs_service` then deploys, given the same `images` and `variables`.
// If the task fails, a revision that it registered is deregistered, unless it is in use.
package ecstask

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/launch"
	"longshore.containers/moduleutil/rollout"
)

// Module is ecs_task.
var Module = ansible.Module[options]{Name: "ecs_task", Validate: validate, Plan: plan}

type options struct {
	// `run` lets ECS place the tasks, `start` puts one on each of `container_instances`, and `stop` stops `task`.
	Operation string `arg:"operation,required" choices:"run,start,stop"`
	// Name or ARN of the cluster.
	Cluster string `arg:"cluster" default:"default"`

	launch.Options

	// Id or ARN of the task to stop.
	Task string `arg:"task"`
	// Number of tasks to run. Omitted, it is 1.
	Count *int `arg:"count"`
	// Ids or ARNs of the container instances to start a task on.
	ContainerInstances []string `arg:"container_instances"`
	// Label by which the tasks can be listed later.
	StartedBy string `arg:"started_by"`
	// Volumes that are made when a task starts, under the keys of RunTask. Omitted, they are those of `like_service`.
	VolumeConfigurations []map[string]any `arg:"volume_configurations"`
	// Whether to wait until the tasks are running or, for `stop`, stopped. A task
	// that has already ended well counts as having run.
	Wait bool `arg:"wait" default:"false"`
	// Whether to wait until the tasks have ended. The task fails if a deciding container
	// exits with a code other than 0, or if something stops a task before it is done.
	WaitComplete bool `arg:"wait_complete" default:"false"`
	// Containers whose exit codes decide a wait. Omitted, they are those whose `command` is
	// overridden, or else the essential ones; of those, one that ECS stopped after another's success only draws a warning.
	DecidingContainers []string `arg:"deciding_containers"`
	// Seconds to wait at most.
	WaitTimeout int `arg:"wait_timeout" default:"600"`

	aws.Connection

	// given holds the options that only this module has, as members of RunTask.
	given document.Doc
	// launches is how many tasks to launch.
	launches int
}

func (o options) Resource() string {
	if o.Operation != "stop" { // A launch may rightly repeat.
		return ""
	}
	return ecs.NameInCluster("task", o.Task, o.Cluster)
}

func (options) Rules() argspec.Rules {
	return argspec.Rules{
		RequiredIf: []argspec.RequiredIf{
			{Option: "operation", Value: "start", Needs: []string{"container_instances"}},
			{Option: "operation", Value: "stop", Needs: []string{"task"}},
		},
	}
}

type result struct {
	// The list of new tasks or, for `stop`, the one task, as last seen and under the API's keys: `taskArn`,
	// `clusterArn`, `taskDefinitionArn`, `containerInstanceArn`, `launchType`, `lastStatus`, `desiredStatus`,
	// `containers`, `overrides`, `startedBy`, `stoppedReason`, `createdAt`, `startedAt`, `stoppedAt` and more.
	Task any `json:"task" failure:"keep"`
	// ARN of the revision that this task registered and, having failed, deregistered.
	Deregistered *string `json:"deregistered_task_definition,omitempty" returned:"when a revision was deregistered" failure:"keep"`
	// How each container of each task ended.
	Containers []containerOutcome `json:"containers,omitzero" returned:"with wait_complete" failure:"keep"`
	// How the wait went.
	Rollout *rollout.Report `json:"rollout,omitempty" returned:"after a wait for new tasks, or when ECS could not launch one" failure:"keep"`
}

type containerOutcome struct {
	// ARN of the container's task.
	Task string `json:"task_arn"`
	// Name of the container.
	Name string `json:"name"`
	// Its exit code; null if it never ran or has not ended.
	ExitCode *int `json:"exit_code"`
	// ECS's reason for the container's end, or else for the task's.
	Reason string `json:"reason"`
}
