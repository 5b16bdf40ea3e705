// Run, start or stop Amazon ECS tasks, and wait for their outcome.
//
// `run` and `start` launch new tasks every time, so they always report a change.
// Whatever ECS lists as a failure to launch fails the task. `stop` changes
// nothing if the task is already stopped or stopping.
//
// With `wait_complete` it suits one-off jobs such as database migrations: a
// failure names its cause, and `rollout` holds the end of the container's log, as it does after a success.
// A wait that fails or times out stops no task.
package ecstask

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/rollout"
)

// Module is ecs_task.
var Module = ansible.Module[options]{Name: "ecs_task", Validate: validate, Plan: plan}

type options struct {
	// `run` lets ECS place the tasks, `start` puts one on each of `container_instances`, and `stop` stops `task`.
	Operation string `arg:"operation,required" choices:"run,start,stop"`
	// Name or ARN of the cluster.
	Cluster string `arg:"cluster" default:"default"`
	// What to run or start: `family:revision`, an ARN, or a family, which means its latest active revision.
	// Required for those, unless `like_service` is given.
	TaskDefinition string `arg:"task_definition"`
	// A service of the cluster whose revision, network, capacity and `memberOf` constraints
	// the tasks get, as a migration needs. The task's other options go on top.
	LikeService string `arg:"like_service"`
	// Id or ARN of the task to stop.
	Task string `arg:"task"`
	// Number of tasks to run. Omitted, it is 1.
	Count *int `arg:"count"`
	// Ids or ARNs of the container instances to start a task on.
	ContainerInstances []string `arg:"container_instances"`
	// Departures from the task definition, under the keys of RunTask in camelCase or snake_case:
	// `containerOverrides`, `cpu`, `memory`, `taskRoleArn` and the rest. An unknown key is an error.
	Overrides map[string]any `arg:"overrides"`
	// Label by which the tasks can be listed later.
	StartedBy string `arg:"started_by"`
	// Task group, for placement. Omitted, it is the task definition's family.
	Group string `arg:"group"`
	// Subnets and security groups, for the awsvpc network mode.
	Network *ecs.Network `arg:"network_configuration"`
	// Where to run the tasks.
	LaunchType string `arg:"launch_type" choices:"EC2,FARGATE,EXTERNAL"`
	// Capacity providers to run on, in the place of `launch_type`. Managed Instances need them.
	CapacityProviderStrategy []ecs.ProviderShare `arg:"capacity_provider_strategy"`
	// Fargate platform version to run on.
	PlatformVersion string `arg:"platform_version"`
	// Limits on the instances that may run the tasks.
	PlacementConstraints []ecs.PlacementConstraint `arg:"placement_constraints"`
	// Rules for choosing among instances, in order.
	PlacementStrategy []ecs.PlacementRule `arg:"placement_strategy"`
	// Whether the tasks accept ECS Exec.
	EnableExecuteCommand bool `arg:"enable_execute_command" default:"false"`
	// Tags for the new tasks.
	Tags map[string]string `arg:"tags" aliases:"resource_tags"`
	// Whether the tasks also get the tags of their task definition.
	PropagateTags string `arg:"propagate_tags" choices:"TASK_DEFINITION,NONE"`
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

	// given holds the options that need no look-up, as members of RunTask.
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
		MutuallyExclusive: [][]string{{"launch_type", "capacity_provider_strategy"}},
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
