package applicationautoscalingschedule

import (
	"strings"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/timing"
	"longshore.containers/moduleutil/diff"
)

var sameness = diff.Rules{Defaults: map[string]any{"Timezone": "UTC"}}

func validate(task *ansible.Task, opts *options) error {
	var faults document.Faults
	faults.If(opts.Name == "" || opts.ResourceID == "", "name and resource_id must not be empty")
	faults.If(strings.ContainsAny(opts.Name, ":/|"), "name must not hold a colon, a slash or a vertical bar")
	if opts.State == "absent" {
		return faults.Err()
	}
	faults = append(faults, timing.CheckSchedule(task, opts.Schedule), timing.CheckZone(task, opts.Timezone))
	faults.If(!isTimeOrBlank(opts.Start), "start_time must be a time with its zone, such as 2030-01-31T08:00:00Z")
	faults.If(!isTimeOrBlank(opts.End), "end_time must be a time with its zone, such as 2030-01-31T08:00:00Z")
	faults.If(opts.Minimum != nil && *opts.Minimum < 0 || opts.Maximum != nil && *opts.Maximum < 0, "minimum_tasks and maximum_tasks must not be negative")
	if opts.Minimum != nil && opts.Maximum != nil {
		faults = append(faults, opts.CheckRange(*opts.Minimum, *opts.Maximum))
	}
	if initial := opts.InitialRange; initial != nil {
		faults = append(faults, opts.CheckRange(initial.Minimum, initial.Maximum))
	}
	return faults.Err()
}

// parseTime also takes the space that YAML and Python put in the place of the T.
func parseTime(text string) (time.Time, error) {
	return time.Parse(time.RFC3339Nano, strings.Replace(text, " ", "T", 1))
}

func isTimeOrBlank(text *string) bool {
	if text == nil || *text == "" {
		return true
	}
	_, err := parseTime(*text)
	return err == nil
}

// settings returns what a task governs of an action, ready to compare and to send.
func settings(action document.Doc) document.Doc {
	picked := action.Pick("ScheduledActionName", "Schedule", "Timezone", "ScalableTargetAction")
	for _, key := range []string{"StartTime", "EndTime"} {
		if moment, err := parseTime(action.String(key)); err == nil {
			picked[key] = moment.UTC().Format(time.RFC3339)
		}
	}
	return picked
}

// wanted lays the task over the action. It is sent whole, since a put deletes the times that it leaves out.
func (o options) wanted(current document.Doc) document.Doc {
	given := document.Doc{
		"ScheduledActionName": o.Name, "StartTime": o.Start, "EndTime": o.End,
		"ScalableTargetAction": diff.Rules{}.Normalize(document.Doc{"MinCapacity": o.Minimum, "MaxCapacity": o.Maximum}),
	}
	for key, value := range map[string]string{"Schedule": o.Schedule, "Timezone": o.Timezone} {
		if value != "" {
			given[key] = value
		}
	}
	return settings(diff.Overlay(current, given))
}

// checkWhole returns what is wrong with an action as it would be.
func (o options) checkWhole(action document.Doc) error {
	var faults document.Faults
	bounds := action.Doc("ScalableTargetAction")
	faults.If(action["Schedule"] == nil, "%s does not exist, and creating it requires schedule", o.Resource())
	faults.If(len(bounds) == 0, "%s needs minimum_tasks, maximum_tasks or both", o.Resource())
	faults.If(action["EndTime"] != nil && !action.Time("EndTime").After(action.Time("StartTime")), "end_time must be after start_time")
	if bounds["MaxCapacity"] != nil {
		faults = append(faults, o.CheckRange(bounds.Int("MinCapacity"), bounds.Int("MaxCapacity")))
	}
	return faults.Err()
}
