// Create, change and delete a scheduled action of Application Auto Scaling.
//
// At its time, an action rewrites the range of the resource's scalable target, and the range stays so until
// something else rewrites it. A busy period therefore takes two actions: one to raise the range and one to lower it.
// Neither putting an action nor deleting one changes the range now. What the task leaves out stays.
//
// `application_autoscaling_policy` leaves a bound that one of these actions has set, unless it has
// `override_task_capacity=true`. It knows by the target's tag `longshore:scheduled`.
//
// With `state=absent`, a target that either module registered is deregistered once no policy or action uses it.
package applicationautoscalingschedule

import (
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/scaling"
)

// Module is application_autoscaling_schedule.
var Module = ansible.Module[options]{Name: "application_autoscaling_schedule", Validate: validate, Plan: plan}

type options struct {
	// Name of the action.
	Name string `arg:"name,required" aliases:"scheduled_action_name"`
	// Whether the action should exist.
	State string `arg:"state" choices:"present,absent" default:"present"`

	scaling.Target

	// When to act: `cron(0 8 ? * MON-FRI *)`, `rate(1 day)` or `at(2030-01-31T08:00:00)`. A new action needs it.
	Schedule string `arg:"schedule"`
	// IANA time zone of `schedule`, such as `Europe/Paris`. A new action without one uses UTC.
	Timezone string `arg:"timezone"`
	// Time before which the action does nothing, as `2030-01-31T08:00:00Z`. The empty string removes it.
	Start *string `arg:"start_time"`
	// Time after which the action does nothing. The empty string removes it.
	End *string `arg:"end_time"`
	// Lowest capacity from then on. A new action needs this, `maximum_tasks` or both.
	Minimum *int `arg:"minimum_tasks"`
	// Highest capacity from then on.
	Maximum *int `arg:"maximum_tasks"`
	// Range with which to register a resource that is no scalable target yet, which at once moves it into that range.
	// It never changes a registered target.
	InitialRange *capacityRange `arg:"initial_range"`

	aws.Connection
}

func (o options) Resource() string {
	return fmt.Sprintf("scheduled action %s for %s of %s", o.Name, o.Dimension, o.ResourceID)
}

type capacityRange struct {
	// Lowest capacity until an action runs.
	Minimum int `arg:"minimum_tasks,required"`
	// Highest capacity until an action runs.
	Maximum int `arg:"maximum_tasks,required"`
}

type result struct {
	// The action, with the API's keys in snake_case: `scheduled_action_name`, `schedule`, `timezone`,
	// `start_time`, `end_time`, and `min_capacity` and `max_capacity` under `scalable_target_action`.
	Action document.Doc `json:"scheduled_action,omitempty" returned:"with state=present"`
}
