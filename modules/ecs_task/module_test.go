package ecstask

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const (
	run        = `{operation: run, cluster: prod, task_definition: job}`
	start      = `{operation: start, cluster: prod, task_definition: "job:1", container_instances: [one]}`
	stop       = `{operation: stop, cluster: prod, task: t1}`
	complete   = `{wait_complete: true}`
	unknown    = `{failures: [{arn: t1, reason: MISSING}]}`
	definition = `{containerDefinitions: [{name: sidecar, essential: false}, {name: job, logConfiguration:
		{logDriver: awslogs, options: {awslogs-group: jobs, awslogs-stream-prefix: ecs}}}]}`
)

// showing answers with one task that has the given fields.
func showing(aws *awstest.Server, fields string) http.HandlerFunc {
	return aws.YAML(`{tasks: [{taskArn: task/prod/t1, taskDefinitionArn: "job:1", ` + fields + `}]}`)
}

func exited(job, sidecar int) string {
	return fmt.Sprintf(`lastStatus: STOPPED, stopCode: EssentialContainerExited, stoppedReason: Essential container in task exited,
		containers: [{name: sidecar, exitCode: %d}, {name: job, exitCode: %d}]`, sidecar, job)
}

func launching(t *testing.T) *awstest.Server {
	aws := awstest.StartStocked(t)
	aws.On("RunTask", showing(aws, `lastStatus: PROVISIONING`))
	aws.On("DescribeTaskDefinition", aws.YAML(`{taskDefinition: `+definition+`}`))
	return aws
}

func TestEveryOptionReachesRunTask(t *testing.T) {
	aws := launching(t)
	moduletest.Run(t, Module, run, `{started_by: ci, group: jobs, platform_version: 1.4.0, enable_execute_command: true,
		capacity_provider_strategy: [{capacity_provider: FARGATE_SPOT, weight: 1}], tags: {build: 7}, propagate_tags: TASK_DEFINITION,
		placement_constraints: [{type: distinctInstance}], placement_strategy: [{type: random}],
		network_configuration: {subnets: [subnet-1], security_groups: [sg-1], assign_public_ip: true},
		overrides: {cpu: 512, container_overrides: [{name: job, memory: "64"}]}}`).WantChanged()
	call := aws.Only("RunTask")
	call.Want("@this", `{cluster: prod, taskDefinition: job, count: 1, startedBy: ci, group: jobs, platformVersion: 1.4.0,
		enableExecuteCommand: true, capacityProviderStrategy: [{capacityProvider: FARGATE_SPOT, weight: 1, base: 0}],
		tags: [{key: build, value: "7"}], propagateTags: TASK_DEFINITION,
		placementConstraints: [{type: distinctInstance}], placementStrategy: [{type: random}],
		networkConfiguration: {awsvpcConfiguration: {subnets: [subnet-1], securityGroups: [sg-1], assignPublicIp: ENABLED}},
		overrides: {cpu: "512", containerOverrides: [{name: job, memory: 64}]}, clientToken: `+call.Get("clientToken").Raw+`}`)
	aws.WantCalls("DescribeTaskDefinition", "RunTask")
}

func TestALargeCountGoesInBatchesWithATokenEach(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("RunTask", awstest.HangUp, aws.YAML(`{tasks: [`+strings.Repeat(`{taskDefinitionArn: "job:1"},`, 10)+`]}`), showing(aws, ``))
	moduletest.Run(t, Module, run, `{count: 11}`).WantChanged().Want("task.#", `11`)
	calls := aws.Calls("RunTask")
	calls[1].Want("[count,clientToken]", `[10, `+calls[0].Get("clientToken").Raw+`]`)
	calls[2].Want("[count,taskDefinition]", `[1, "job:1"]`)
	if calls[2].Get("clientToken").Str == calls[1].Get("clientToken").Str {
		t.Error("two batches share a token")
	}
}

func TestFailuresToPlaceFailTheTask(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("RunTask", aws.YAML(`{tasks: [{taskArn: t1}], failures: [{arn: one, reason: "RESOURCE:MEMORY"}]}`))
	moduletest.Run(t, Module, run, `{count: 2}`).
		WantFailure("launching ECS task job in cluster prod: ECS placed 1 of 2 tasks: one: RESOURCE:MEMORY").
		Want("[changed,task.#.taskArn,rollout.state]", `[true, [t1], failed]`)
	aws.On("RunTask", aws.YAML(`{tasks: [], failures: [{reason: AGENT}]}`))
	moduletest.Run(t, Module, run).WantFailure("ECS placed 0 of 1 tasks: AGENT").Want("changed", "false")
}

func TestWaitsThroughAStaleReadToTheEnd(t *testing.T) {
	aws := launching(t)
	aws.On("GetLogEvents", aws.YAML(`{events: [{message: migrated}]}`))
	aws.On("DescribeTasks", aws.YAML(unknown), showing(aws, `lastStatus: RUNNING`), showing(aws, exited(0, 143)))
	result := moduletest.Run(t, Module, run, complete).WantChanged()
	result.Want("[rollout.state,task.0.lastStatus,containers.#.exit_code]", `[completed, STOPPED, [143, 0]]`)
	result.Want("containers.1", `{task_arn: task/prod/t1, name: job, exit_code: 0, reason: Essential container in task exited}`)
}

func TestAFailureComesWithItsLog(t *testing.T) {
	aws := launching(t)
	aws.On("DescribeTasks", showing(aws, exited(3, 1)))
	aws.On("GetLogEvents", aws.YAML(`{events: [{message: no such table}]}`), aws.YAML(`{events: []}`))
	result := moduletest.Run(t, Module, run, complete).WantFailure("waiting for ECS task job in cluster prod: container job ended with exit code 3")
	result.Want("[changed,rollout.state,rollout.logs]", `[true, failed, [no such table]]`)
	result.Want("rollout.failed_tasks", `[{id: task/prod/t1, container: job, exit_code: 3, reason: Essential container in task exited}]`)
	aws.Calls("GetLogEvents")[0].Want("[logGroupName,logStreamName]", `[jobs, ecs/job/t1]`)
}

func TestALogThatLags(t *testing.T) {
	aws := launching(t)
	aws.On("DescribeTasks", showing(aws, exited(3, 0)))
	none := aws.YAML(`{events: []}`)
	aws.On("GetLogEvents", awstest.Refuse("ResourceNotFoundException", "The specified log stream does not exist."), none, aws.YAML(`{events: [{message: late}]}`), none)
	moduletest.Run(t, Module, run, complete).WantFailure("exit code 3").Want("rollout.logs", `[late]`)
	if said := moduletest.Run(t, Module, run, complete).WantFailure("exit code 3").Get("rollout.logs_error").Str; !strings.Contains(said, "yet to arrive") {
		t.Errorf("logs_error is %q", said)
	}
}

func TestDeniedReadsDoNotHideTheCause(t *testing.T) {
	for _, operation := range []string{"GetLogEvents", "DescribeTaskDefinition"} {
		aws := launching(t)
		aws.On("DescribeTasks", showing(aws, exited(3, 0)))
		aws.On(operation, awstest.Refuse("AccessDeniedException", "no"))
		if result := moduletest.Run(t, Module, run, complete).WantFailure("exit code 3"); result.Get("rollout.logs_error").Str == "" {
			t.Errorf("no logs_error in %s", result.JSON)
		}
	}
}

func TestTheDeadline(t *testing.T) {
	aws := launching(t)
	aws.On("DescribeTasks", showing(aws, `lastStatus: RUNNING`))
	result := moduletest.Run(t, Module, run, complete, `{wait_timeout: 90}`).WantFailure("timed out", "1 running")
	result.Want("rollout.state", `timed_out`)
	if result.Waited != 90*time.Second {
		t.Errorf("waited %v", result.Waited)
	}
}

func TestALostStartIsFoundAndNotRepeated(t *testing.T) {
	aws := awstest.StartStocked(t)
	old := aws.YAML(`{taskArns: [old]}`)
	aws.On("ListTasks", old, old, old, aws.YAML(`{taskArns: [mine, elsewhere, theirs]}`))
	aws.On("StartTask", awstest.HangUp)
	aws.On("DescribeTasks", aws.YAML(`{tasks: [{taskArn: mine, containerInstanceArn: one},
		{taskArn: elsewhere, containerInstanceArn: two}, {taskArn: theirs, containerInstanceArn: one, startedBy: ecs-svc/1}]}`))
	moduletest.Run(t, Module, start, `{launch_type: EC2}`).WantChanged().
		Want("[task.#.taskArn,warnings]", `[[mine], [launch_type does not apply to operation=start]]`)
	aws.Only("StartTask").Want("@this", `{cluster: prod, taskDefinition: "job:1", containerInstances: [one]}`)
	aws.Only("DescribeTasks").Want("tasks", `[elsewhere, mine, theirs]`)
}

func TestAStartThatNeverArrivedIsSentAgain(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("ListTasks", aws.YAML(`{taskArns: [old]}`))
	aws.On("StartTask", awstest.HangUp, showing(aws, ``))
	moduletest.Run(t, Module, start).WantChanged().Want("task.#.taskArn", `[task/prod/t1]`)
}

func TestStopsATaskThatIsTooNewToShow(t *testing.T) {
	notFound := awstest.Refuse("InvalidParameterException", "The referenced task was not found.")
	aws := awstest.StartStocked(t)
	aws.On("DescribeTasks", aws.YAML(unknown), showing(aws, `lastStatus: STOPPING`), showing(aws, exited(143, 143)), aws.YAML(unknown))
	aws.On("StopTask", notFound, aws.YAML(`{task: {lastStatus: PENDING}}`), notFound)
	moduletest.Run(t, Module, stop, `{wait: true}`).WantChanged().Want("task.lastStatus", `STOPPED`)
	moduletest.Run(t, Module, stop).WantFailure("stopping ECS task t1 in cluster prod", "not found").Want("changed", `false`)
}

func TestBadInput(t *testing.T) {
	awstest.StartStocked(t)
	moduletest.Run(t, Module, run, `{count: 0}`).WantFailure("count must be from 1")
	moduletest.Run(t, Module, run, `{overrides: {containerOverrides: [{comand: [x]}]}}`).WantFailure("overrides.containerOverrides[0].comand")
	moduletest.Run(t, Module, start, `{container_instances: []}`).WantFailure("container_instances must not be empty")
	moduletest.Run(t, Module, stop, `{task: ""}`).WantFailure("task must not be empty")
}

func TestASuccessComesWithItsExitCodeAndLog(t *testing.T) {
	aws := launching(t)
	aws.On("DescribeTasks", showing(aws, exited(0, 3)))
	aws.On("GetLogEvents", aws.YAML(`{events: [{message: migrated}]}`))
	moduletest.Run(t, Module, run, complete).WantChanged().Want("[rollout.exit_code,rollout.logs]", `[0, [migrated]]`)
	moduletest.Run(t, Module, run, complete, `{deciding_containers: [sidecar]}`).WantFailure("container sidecar ended with exit code 3")
	moduletest.Run(t, Module, run, complete, `{deciding_containers: [jbo]}`).WantFailure("deciding_containers names container jbo").Want("changed", "false")
}

func TestLikeService(t *testing.T) {
	const like = `{operation: run, cluster: prod, like_service: web}`
	aws := launching(t)
	aws.On("DescribeServices", aws.YAML(`{services: [{status: ACTIVE, taskDefinition: "job:7", platformVersion: LATEST, placementConstraints: [],
		capacityProviderStrategy: [{capacityProvider: FARGATE_SPOT, weight: 1}], networkConfiguration: {awsvpcConfiguration: {subnets: [a], securityGroups: [sg-1]}}}]}`))
	moduletest.Run(t, Module, like).WantChanged()
	moduletest.Run(t, Module, like, `{task_definition: "job:8", launch_type: FARGATE, network_configuration: {subnets: [b]}}`).WantChanged()
	const sent = "{taskDefinition,launchType,capacityProviderStrategy,platformVersion,networkConfiguration.awsvpcConfiguration}"
	aws.Calls("RunTask")[0].Want(sent, `{taskDefinition: "job:7", platformVersion: LATEST,
		capacityProviderStrategy: [{capacityProvider: FARGATE_SPOT, weight: 1}], awsvpcConfiguration: {subnets: [a], securityGroups: [sg-1]}}`)
	aws.Calls("RunTask")[1].Want(sent, `{taskDefinition: "job:8", launchType: FARGATE, awsvpcConfiguration: {subnets: [b], securityGroups: [sg-1]}}`)
	aws.On("DescribeServices", aws.YAML(`{services: [{status: INACTIVE, taskDefinition: "job:7"}]}`))
	moduletest.Run(t, Module, like).WantFailure("like_service names ECS service web in cluster prod, which does not exist")
	moduletest.Run(t, Module, like, moduletest.CheckMode).WantChanged()
}
