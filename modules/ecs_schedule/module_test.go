package ecsschedule

import (
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/document"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const (
	account = "arn:aws:ecs:us-east-1:123456789012"
	nightly = `{name: nightly, cluster: prod}`
	fresh   = `{schedule: "cron(0 3 * * ? *)", role_arn: "arn:aws:iam::123456789012:role/cron"}`
	target  = `Arn: "` + account + `:cluster/prod", RoleArn: old, RetryPolicy: {MaximumRetryAttempts: 0}, DeadLetterConfig: {Arn: queue},
		Input: '{"containerOverrides": [{"name": "web", "command": ["old"], "environment": [{"name": "TOKEN", "value": "s3cret-value"}]}]}'`
	runs = `TaskDefinitionArn: "` + account + `:task-definition/web:1", TaskCount: 2, LaunchType: FARGATE, PlatformVersion: "1.4.0",
		NetworkConfiguration: {awsvpcConfiguration: {Subnets: [subnet-1], SecurityGroups: [sg-1]}}`
	existing = `{Arn: it, State: DISABLED, ScheduleExpression: "rate(1 day)", KmsKeyArn: key, FlexibleTimeWindow: {Mode: FLEXIBLE, MaximumWindowInMinutes: 5},
		Target: {` + target + `, EcsParameters: {` + runs + `}}}`
	ruleTargets = `{Targets: [{Id: other, Arn: function}, {Id: job, ` + target + `, EcsParameters: {` + runs + `, Tags: [{Key: team, Value: shop}]}}]}`
	fromRule    = `{from_rule: old}`
)

var (
	missing = awstest.Refuse(notFound, "no such thing")
	denied  = awstest.Refuse("AccessDeniedException", "not authorized")
)

func start(t *testing.T) *awstest.Server {
	aws := awstest.Start(t)
	aws.On("GetSchedule", missing)
	aws.On("DescribeClusters", aws.YAML(`{clusters: [{status: ACTIVE, clusterArn: "`+account+`:cluster/prod"}]}`))
	aws.On("DescribeTaskDefinition", aws.YAML(`{taskDefinition: {taskDefinitionArn: "`+account+`:task-definition/web:1", family: web, revision: 1,
		status: ACTIVE, networkMode: awsvpc, containerDefinitions: [{name: web, image: "web:1", memory: 64}]}}`))
	aws.On("RegisterTaskDefinition", aws.YAML(`{taskDefinition: {taskDefinitionArn: "`+account+`:task-definition/web:7"}}`))
	aws.On("DescribeRule", aws.YAML(`{State: ENABLED, Description: Reports, ScheduleExpression: "cron(0 3 * * ? *)"}`))
	aws.On("ListTargetsByRule", aws.YAML(ruleTargets))
	for _, write := range []string{"CreateSchedule", "UpdateSchedule", "DeleteSchedule", "RemoveTargets", "PutTargets"} {
		aws.On(write, aws.YAML(`{ScheduleArn: made}`))
	}
	return aws
}

func TestLikeAServiceWithANewImage(t *testing.T) {
	aws := start(t)
	aws.On("DescribeServices", aws.YAML(`{services: [{status: ACTIVE, taskDefinition: "web:1", capacityProviderStrategy: [{capacityProvider: FARGATE, weight: 1}],
		networkConfiguration: {awsvpcConfiguration: {subnets: [subnet-1], assignPublicIp: ENABLED}}}]}`))
	aws.On("CreateSchedule", awstest.Refuse("ValidationException", "must allow AWS EventBridge Scheduler to assume the role"), awstest.HangUp, aws.YAML(`{ScheduleArn: made}`))
	moduletest.Run(t, Module, nightly, fresh, `{like_service: web, images: {web: "web:2"}, command: [at, "<aws.scheduler.scheduled-time>"], count: 3, tags: {a: b}}`).
		WantChanged().Want("[schedule_arn,task_definition]", `[made, "`+account+`:task-definition/web:7"]`)
	calls := aws.Calls("CreateSchedule")
	calls[2].Want("Target.EcsParameters", `{TaskDefinitionArn: "`+account+`:task-definition/web:7", TaskCount: 3, Tags: [{a: b}],
		CapacityProviderStrategy: [{capacityProvider: FARGATE, weight: 1}], NetworkConfiguration: {awsvpcConfiguration: {Subnets: [subnet-1], AssignPublicIp: ENABLED}}}`)
	calls[2].Want("Target.Input", `'{"containerOverrides":[{"command":["at","<aws.scheduler.scheduled-time>"],"name":"web"}]}'`)
	if token := calls[1].Get("ClientToken").String(); token == "" || token != calls[2].Get("ClientToken").String() {
		t.Error("a retry must repeat the token")
	}
}

func TestWhatTheTaskLeavesOutStays(t *testing.T) {
	aws := start(t)
	aws.On("GetSchedule", aws.YAML(existing))
	moduletest.Run(t, Module, nightly).WantOK()
	aws.WantCalls("GetSchedule")
	moduletest.Run(t, Module, nightly, `{command: [old], count: 2, timezone: UTC, images: {web: "web:1"}, propagate_tags: NONE}`).WantOK()

	moduletest.Run(t, Module, nightly, `{command: [new], launch_type: EC2, network_configuration: {subnets: [subnet-2]}}`).WantChanged()
	sent := aws.Only("UpdateSchedule")
	sent.Want("[State,KmsKeyArn,FlexibleTimeWindow.MaximumWindowInMinutes,Target.RetryPolicy,Target.DeadLetterConfig.Arn]", `[DISABLED, key, 5, {MaximumRetryAttempts: 0}, queue]`)
	sent.Want("Target.EcsParameters", `{TaskDefinitionArn: "`+account+`:task-definition/web:1", TaskCount: 2, LaunchType: EC2,
		NetworkConfiguration: {awsvpcConfiguration: {Subnets: [subnet-2], SecurityGroups: [sg-1]}}}`)
	sent.Want("Target.Input.@fromstr.containerOverrides", `[{name: web, command: [new], environment: [{name: TOKEN, value: s3cret-value}]}]`)

	moduletest.Run(t, Module, nightly, `{overrides: {}}`).WantChanged()
	aws.Calls("UpdateSchedule")[1].Want("Target.Input", "null")
	moduletest.Run(t, Module, nightly, `{variables: {web: {TOKEN: other}}}`).WantChanged()
	aws.Calls("UpdateSchedule")[2].Want("Target.Input.@fromstr.containerOverrides", `[{name: web, command: [old]}]`)
}

func TestOverridesKeepTheVariablesThatTheyLeaveOut(t *testing.T) {
	aws := start(t)
	aws.On("GetSchedule", aws.YAML(existing))
	const variables = "Target.Input.@fromstr.containerOverrides.0.environment"
	with := func(list string) string {
		return `{overrides: {containerOverrides: [{name: web, environment: ` + list + `}]}}`
	}
	moduletest.Run(t, Module, nightly, with(`[]`)).WantOK()
	moduletest.Run(t, Module, nightly, `{overrides: {containerOverrides: [{name: side, environment: [{name: UNSET, value: null}]}]}}`).WantOK()
	moduletest.Run(t, Module, nightly, with(`[{name: A, value: ""}]`)).WantChanged()
	aws.Calls("UpdateSchedule")[0].Want(variables, `[{name: TOKEN, value: s3cret-value}, {name: A, value: ""}]`)
	moduletest.Run(t, Module, nightly, with(`[{name: A, value: "1"}, {name: TOKEN, value: null}]`)).WantChanged()
	aws.Calls("UpdateSchedule")[1].Want(variables, `[{name: A, value: "1"}]`)
}

func TestAnotherClustersScheduleIsLeftAlone(t *testing.T) {
	aws := start(t)
	aws.On("GetSchedule", aws.YAML(existing))
	moduletest.Run(t, Module, nightly, `{cluster: staging, enabled: true}`).WantFailure("runs in ECS cluster prod")
	moduletest.Run(t, Module, nightly, `{cluster: staging, state: absent}`).WantFailure("runs in ECS cluster prod")
	aws.On("GetSchedule", aws.YAML(`{Target: {Arn: function}}`))
	moduletest.Run(t, Module, nightly, `{state: absent}`).WantFailure("no schedule of an ECS task")
	aws.On("GetSchedule", denied)
	moduletest.Run(t, Module, nightly, `{state: absent}`).WantFailure("reading schedule nightly")
}

func TestBadOptions(t *testing.T) {
	start(t)
	moduletest.Run(t, Module, `{name: a/b, schedule: "0 3 * * *", role_arn: cron, count: 11, like_service: ""}`).
		WantFailure("name must be", "six fields", "role_arn must be", "count must be", "like_service must not be empty")
	moduletest.Run(t, Module, nightly).WantFailure("requires: role_arn, schedule, task_definition or like_service")
	moduletest.Run(t, Module, nightly, fresh, `{task_definition: web}`).WantFailure("needs network_configuration")
}

func TestTakeoverNeverHasBothOn(t *testing.T) {
	aws := start(t)
	moduletest.Run(t, Module, nightly, fromRule).WantChanged()
	aws.WantCalls("GetSchedule", "DescribeRule", "ListTargetsByRule", "DescribeTaskDefinition", "CreateSchedule", "RemoveTargets", "UpdateSchedule")
	aws.Only("CreateSchedule").Want("State", "DISABLED")
	aws.Only("RemoveTargets").Want("@this", `{Rule: old, Ids: [job]}`)
	aws.Only("UpdateSchedule").Want("[State,Description,ScheduleExpression]", `[ENABLED, Reports, "cron(0 3 * * ? *)"]`)
	aws.Only("UpdateSchedule").Want("Target", `{`+target+`, EcsParameters: {`+runs+`, Tags: [{team: shop}]}}`)
}

func TestAFailedTakeoverLeavesTheJobWithTheRule(t *testing.T) {
	aws := start(t)
	aws.On("RemoveTargets", aws.YAML(`{FailedEntryCount: 1, FailedEntries: [{ErrorCode: Odd, ErrorMessage: no}]}`), aws.YAML(`{}`))
	moduletest.Run(t, Module, nightly, fromRule).WantFailure("removing the target", "Odd", "still runs the job")

	aws.On("UpdateSchedule", denied)
	aws.On("ListTargetsByRule", aws.YAML(ruleTargets), aws.YAML(`{}`))
	moduletest.Run(t, Module, nightly, fromRule).WantFailure("starting schedule nightly", "still runs the job")
	aws.Only("PutTargets").Want("Targets", `[{Id: job, `+target+`, EcsParameters: {`+runs+`, Tags: [{Key: team, Value: shop}]}}]`)

	aws.On("ListTargetsByRule", aws.YAML(ruleTargets), aws.YAML(`{}`))
	aws.On("GetSchedule", missing, aws.YAML(existing, `{State: ENABLED}`))
	moduletest.Run(t, Module, nightly, fromRule).WantFailure("not put back")
	aws.Only("PutTargets")
}

func TestAKilledTakeoverIsFinished(t *testing.T) {
	aws := start(t)
	aws.On("GetSchedule", aws.YAML(existing, `{Description: "`+unfinished+`old"}`))
	aws.On("ListTargetsByRule", aws.YAML(`{}`))
	moduletest.Run(t, Module, nightly).WantFailure("from_rule: old")
	moduletest.Run(t, Module, nightly, fromRule).WantChanged()
	aws.Only("UpdateSchedule").Want("[State,Description]", `[ENABLED, Reports]`)
}

func TestTakeoversThatAreRefused(t *testing.T) {
	aws := start(t)
	aws.On("GetSchedule", aws.YAML(existing), missing)
	moduletest.Run(t, Module, nightly, fromRule).WantFailure("may run twice")
	moduletest.Run(t, Module, nightly, fromRule, `{cluster: staging}`).WantFailure("no rule old with such an ECS target")
	aws.On("DescribeRule", aws.YAML(`{EventPattern: "{}"}`))
	aws.On("ListTargetsByRule", aws.YAML(`{Targets: [{Id: a, InputPath: $.x, EcsParameters: {}}, {Id: b, EcsParameters: {}}]}`))
	moduletest.Run(t, Module, `{name: nightly}`, fromRule).WantFailure("from_target must name one: a, b")
	moduletest.Run(t, Module, `{name: nightly, from_target: a}`, fromRule).WantFailure("answers to events", "input from the event")
}

func TestAPastStartKeepsARatesRhythm(t *testing.T) {
	for expression, want := range map[string]int{"rate(2 hours)": 100 + 2*7200, "rate(1 day)": 100 + 86400, "cron(0 3 * * ? *)": 0} {
		if got := withoutPastStart(document.Doc{"ScheduleExpression": expression, "StartDate": 100.5}, time.Unix(8000, 0)).Int("StartDate"); got != want {
			t.Errorf("%s starts at %d, want %d", expression, got, want)
		}
	}
}

func TestDiffNamesTheRevisionThatWasRegistered(t *testing.T) {
	aws := start(t)
	aws.On("GetSchedule", aws.YAML(existing))
	moduletest.Run(t, Module, nightly, `{images: {web: "web:2"}, _ansible_diff: true}`).WantChanged().
		Want("diff.after.Target", `{EcsParameters: {TaskDefinitionArn: "`+account+`:task-definition/web:7"}}`)
}

func TestATimeZoneMustExist(t *testing.T) {
	aws := start(t)
	aws.On("GetSchedule", aws.YAML(existing))
	for _, zone := range []string{`Europe/Pariss`, `CEST`, `Local`, `""`} {
		moduletest.Run(t, Module, nightly, `{_ansible_check_mode: true, timezone: `+zone+`}`).WantFailure("must be the name of an IANA time zone")
	}
	for _, zone := range []string{"America/Argentina/Buenos_Aires", "Etc/GMT+9", "US/Eastern"} {
		moduletest.Run(t, Module, nightly, `{_ansible_check_mode: true, timezone: `+zone+`}`).WantChanged()
	}
}

func TestAFaultNamesItsOption(t *testing.T) {
	aws := start(t)
	aws.On("GetSchedule", aws.YAML(existing))
	moduletest.Run(t, Module, nightly, `{container: wbe, command: [report]}`).WantFailure("container names container wbe")
}
