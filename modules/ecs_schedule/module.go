// Run an Amazon ECS task on a schedule, with EventBridge Scheduler.
//
// What to run is said as for `ecs_task`. With `images` or `variables`, the schedule gets the revision that
// `ecs_service` would deploy, or keeps its own if that is the same. A bare family in `task_definition`
// means its latest active revision at each run. A service with launch-time volumes cannot be scheduled.
//
// What the task leaves out stays, also what no option models, such as a retry policy or a dead-letter queue.
// `command` and `overrides` are merged into the schedule's overrides by container and variable. A variable
// with a null `value` is removed, and `overrides: {}` removes them all. `tags` is the whole set.
//
// `from_rule` moves a job here from an EventBridge rule. The schedule is created disabled, with all the settings
// of the rule and its target; then the target is removed and the schedule enabled. So the two are never on together,
// and only a run that is due at that moment can be missed. If the move fails, the target is put back; after a kill,
// run the task again. The rule itself stays, with its other targets. A `rate` counts anew from the move.
package ecsschedule

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/launch"
)

// Module is ecs_schedule.
var Module = ansible.Module[options]{Name: "ecs_schedule", Validate: validate, Plan: plan}

type options struct {
	// Name of the schedule. It is unique in its group, not in its cluster.
	Name string `arg:"name,required"`
	// Whether the schedule should exist. Deleting it stops no task.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// Schedule group that holds it, which must exist.
	ScheduleGroup string `arg:"schedule_group" default:"default"`
	// Name or ARN of the cluster. The task fails if the schedule belongs to another.
	// Omitted, it is the schedule's own, that of `from_rule`, or `default`.
	Cluster string `arg:"cluster"`
	// When to run: `cron(0 3 * * ? *)`, `rate(15 minutes)` or `at(2030-01-31T08:00:00)`. A new schedule needs it.
	// A `rate` first runs at once.
	Schedule string `arg:"schedule"`
	// IANA time zone of `schedule`, such as `Europe/Paris`. A new schedule without one uses UTC.
	Timezone string `arg:"timezone"`
	// Whether it runs. A new schedule does, unless it comes from a disabled rule.
	Enabled *bool `arg:"enabled"`
	// ARN of the role that starts the tasks. A new schedule needs it. The role must trust `scheduler.amazonaws.com`,
	// and allow `ecs:RunTask` on every revision, `iam:PassRole` on the task's roles and, for tags, `ecs:TagResource`.
	RoleARN string `arg:"role_arn"`
	// What the schedule is for.
	Description *string `arg:"description"`
	// Number of tasks for each run, from 1 to 10. A new schedule runs 1.
	Count *int `arg:"count"`

	launch.Options

	// Name of an EventBridge rule whose ECS target becomes this schedule. Once it has, the option changes nothing.
	FromRule string `arg:"from_rule"`
	// Id of that target, if the rule has several in the cluster.
	FromTarget string `arg:"from_target"`

	aws.Connection
}

func (o options) Resource() string { return "schedule " + o.Name + " in group " + o.ScheduleGroup }

func (options) Rules() argspec.Rules {
	return argspec.Rules{RequiredBy: []argspec.RequiredBy{{Option: "from_target", Needs: []string{"from_rule"}}}}
}

type result struct {
	// ARN of the schedule.
	ARN string `json:"schedule_arn,omitempty" returned:"with state=present"`
	// ARN of the revision that it runs, or of the family if it follows the latest.
	TaskDefinition string `json:"task_definition,omitempty" returned:"with state=present"`
	// The schedule, with the API's keys in snake_case: `schedule_expression`, `state`, `target` and more.
	// The target's `input` is parsed, and keeps its own keys.
	Schedule document.Doc `json:"schedule,omitempty" returned:"with state=present"`
	// ARN of the revision that this task registered and, having failed, deregistered.
	Deregistered *string `json:"deregistered_task_definition,omitempty" returned:"when a revision was deregistered" failure:"keep"`
}
