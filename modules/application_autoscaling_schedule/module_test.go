package applicationautoscalingschedule

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const (
	night = `{name: night, service_namespace: ecs, resource_id: service/prod/web, scalable_dimension: "ecs:service:DesiredCount"}`
	stop  = `{schedule: "cron(0 20 * * ? *)", maximum_tasks: 0}`
)

func empty(t *testing.T) *awstest.Server {
	aws := awstest.Start(t)
	for _, operation := range []string{
		"DescribeScalableTargets", "DescribeScalingPolicies", "DescribeScheduledActions", "TagResource",
		"RegisterScalableTarget", "DeregisterScalableTarget", "PutScheduledAction", "DeleteScheduledAction",
	} {
		aws.On(operation, aws.YAML(`{}`))
	}
	return aws
}

func scheduled(t *testing.T) *awstest.Server {
	aws := empty(t)
	aws.On("DescribeScalableTargets", aws.YAML(`{ScalableTargets: [{ScalableTargetARN: target, MinCapacity: 1, MaxCapacity: 4}]}`))
	aws.On("ListTagsForResource", aws.YAML(`{Tags: {"longshore:managed": "true"}}`))
	aws.On("DescribeScheduledActions", aws.YAML(`{ScheduledActions: [{ScheduledActionName: night, Schedule: "rate(1 day)", Timezone: Asia/Tokyo,
		StartTime: 1900000000, EndTime: 2000000000, ScalableTargetAction: {MinCapacity: 2, MaxCapacity: 3}}]}`))
	return aws
}

func TestWhatTheTaskLeavesOutStays(t *testing.T) {
	aws := scheduled(t)
	moduletest.Run(t, Module, night, `{start_time: "2030-03-17 18:46:40+01:00", initial_range: {minimum_tasks: 7, maximum_tasks: 9}}`).WantOK()
	aws.WantCalls("DescribeScheduledActions")
	moduletest.Run(t, Module, night, `{minimum_tasks: 0, end_time: ""}`).WantChanged()
	aws.Only("PutScheduledAction").Want("[Schedule,Timezone,StartTime,ScalableTargetAction]", `["rate(1 day)", Asia/Tokyo, 1900000000, {MinCapacity: 0, MaxCapacity: 3}]`)
	aws.Only("PutScheduledAction").Want("EndTime", "null")
	aws.Only("TagResource").Want("Tags", `{"longshore:scheduled": "true"}`)
	moduletest.Run(t, Module, night, `{minimum_tasks: 5}`).WantFailure("would be 5, above its maximum of 3")
}

func TestANewTargetGetsTheInitialRangeAndGoesIfTheActionIsRefused(t *testing.T) {
	aws := empty(t)
	moduletest.Run(t, Module, night, stop).WantFailure("not a scalable target yet", "initial_range")
	aws.On("PutScheduledAction", awstest.Refuse("ObjectNotFoundException", "no target"), awstest.Refuse("ValidationException", "bad zone"))
	moduletest.Run(t, Module, night, stop, `{initial_range: {minimum_tasks: 1, maximum_tasks: 2}}`).WantFailure("bad zone", "deregistered again")
	aws.Only("RegisterScalableTarget").Want("[MinCapacity,MaxCapacity,Tags]", `[1, 2, {"longshore:managed": "true", "longshore:scheduled": "true"}]`)
	aws.Only("DeregisterScalableTarget")
}

func TestATargetWithAPolicyStays(t *testing.T) {
	aws := scheduled(t)
	aws.On("DescribeScalingPolicies", aws.YAML(`{ScalingPolicies: [{PolicyName: cpu}]}`))
	moduletest.Run(t, Module, night, `{state: absent}`).WantChanged()
	aws.WantCalls("DescribeScheduledActions", "DescribeScalableTargets", "ListTagsForResource", "DescribeScalingPolicies", "DeleteScheduledAction")
}

func TestBadOptions(t *testing.T) {
	empty(t)
	moduletest.Run(t, Module, night, `{name: a/b, schedule: "cron(0 8 * * *)", start_time: tomorrow}`).WantFailure("a slash", "six fields", "start_time must be")
	moduletest.Run(t, Module, night).WantFailure("requires schedule", "minimum_tasks, maximum_tasks or both")
}

func TestATimeZoneMustExist(t *testing.T) {
	awstest.Start(t)
	moduletest.Run(t, Module, night, stop, `{timezone: Europe/Pariss, _ansible_check_mode: true}`).WantFailure("must be the name of an IANA time zone")
}
