package ecsservice

import (
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

const (
	deploy   = `{task_definition: "web:2", wait: true}`
	starting = `{deployments: [{id: ecs-svc/2, status: PRIMARY, rolloutState: IN_PROGRESS, taskDefinition: "web:2", createdAt: 1704164700},
		{id: ecs-svc/1, status: ACTIVE, runningCount: 2}]}`
	finished = `{deployments: [{id: ecs-svc/2, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2}]}`
	crashed  = `{startedBy: ecs-svc/2, lastStatus: STOPPED, stopCode: EssentialContainerExited,
		stoppedReason: Essential container in task exited, containers: [{name: app, exitCode: 3}]}`
)

// crashing scripts a deploy whose tasks keep exiting.
func crashing(t *testing.T) *awstest.Server {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t), found(t, starting))
	aws.On("UpdateService", written(t, starting))
	aws.On("ListTasks", aws.YAML(`{taskArns: [task/a, task/b, task/c]}`))
	aws.On("ListServiceDeployments", awstest.Refuse("AccessDeniedException", "no"))
	aws.On("DescribeTasks", aws.YAML(`{tasks: [{<<: `+crashed+`, taskArn: task/a}, {<<: `+crashed+`, taskArn: task/b}, {<<: `+crashed+`, taskArn: task/c}]}`))
	aws.On("DescribeTaskDefinition", aws.YAML(`{taskDefinition: {containerDefinitions: [{name: app,
		logConfiguration: {logDriver: awslogs, options: {awslogs-group: shop, awslogs-stream-prefix: web}}}]}}`))
	aws.On("GetLogEvents", aws.YAML(`{events: [], nextBackwardToken: b1}`), aws.YAML(`{events: [{message: "no database\n"}], nextBackwardToken: b2}`),
		aws.YAML(`{events: [], nextBackwardToken: b2}`))
	return aws
}

func TestStaleReadsAreNotSuccess(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t), found(t), found(t, starting), found(t, finished))
	aws.On("UpdateService", written(t, starting))
	aws.On("ListTasks", aws.YAML(`{taskArns: []}`))
	result := moduletest.Run(t, Module, web, deploy).WantChanged()
	result.Want("[rollout.state,service.deployments.#.id]", `[completed, [ecs-svc/2]]`)
	if result.Waited > time.Second {
		t.Errorf("three looks took %s", result.Waited)
	}
}

func TestScalingWaitsForTheNewCount(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t), found(t), found(t, `{desiredCount: 3}`),
		found(t, `{desiredCount: 3, runningCount: 3, deployments: [{id: ecs-svc/1, status: PRIMARY, rolloutState: COMPLETED, runningCount: 3}]}`))
	aws.On("UpdateService", written(t, `{desiredCount: 3}`))
	aws.On("ListTasks", aws.YAML(`{taskArns: []}`))
	moduletest.Run(t, Module, web, `{desired_count: 3, wait: true}`).WantChanged().Want("service.runningCount", "3")
}

func TestScalingWaitsForHealth(t *testing.T) {
	const (
		three   = `{desiredCount: 3, runningCount: 3, deployments: [{id: ecs-svc/1, status: PRIMARY, rolloutState: COMPLETED, runningCount: 3}]}`
		steady  = `{message: "(service web) has reached a steady state."}`
		started = `{message: "(service web) has started 1 tasks: (task a)."}`
		checked = `{events: [` + started + `, ` + steady + `]}`
		healthy = `{events: [` + steady + `, ` + started + `, ` + steady + `]}`
		scale   = `{desired_count: 3, wait: true, wait_timeout: 60}`
	)
	t.Run("until ECS calls the service steady", func(t *testing.T) {
		aws := awstest.StartStocked(t)
		aws.On("DescribeServices", found(t), found(t, three, checked), found(t, three, checked), found(t, three, healthy))
		aws.On("UpdateService", written(t, `{desiredCount: 3}`))
		aws.On("ListTasks", aws.YAML(`{taskArns: []}`))
		moduletest.Run(t, Module, web, scale).WantChanged().Want("service.events.#", "3")
	})
	t.Run("also when an earlier task did the scaling", func(t *testing.T) {
		aws := awstest.StartStocked(t)
		aws.On("DescribeServices", found(t, three, checked))
		aws.On("ListTasks", aws.YAML(`{taskArns: []}`))
		moduletest.Run(t, Module, web, scale).WantFailure("timed out after 1m0s with 3/3 running, not yet steady")
	})
	t.Run("and fails when the new tasks keep failing their checks", func(t *testing.T) {
		const sick = `{startedBy: ecs-svc/1, lastStatus: STOPPED, stoppedReason: Task failed ELB health checks}`
		aws := crashing(t)
		aws.On("DescribeServices", found(t), found(t, three, checked))
		aws.On("UpdateService", written(t, `{desiredCount: 3}`))
		aws.On("DescribeTasks", aws.YAML(`{tasks: [{<<: `+sick+`, taskArn: task/a}, {<<: `+sick+`, taskArn: task/b}, {<<: `+sick+`, taskArn: task/c}]}`))
		moduletest.Run(t, Module, web, scale).WantFailure("the health check fails", "3 tasks have failed")
	})
}

func TestUnchangedServiceThatIsStillConverging(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t, starting), found(t, finished))
	aws.On("ListTasks", aws.YAML(`{taskArns: []}`))
	moduletest.Run(t, Module, web, `{wait: true}`).WantOK().Want("service.deployments.#", "1")
}

func TestFailureHasCauseTasksAndLog(t *testing.T) {
	aws := crashing(t)
	result := moduletest.Run(t, Module, web, deploy).WantFailure("rolling out ECS service web in cluster prod: container app ended with exit code 3")
	result.Want("[changed,rollout.state,rollout.logs,rollout.failed_tasks.0]",
		`[true, failed, [no database], {id: task/a, container: app, exit_code: 3, reason: Essential container in task exited}]`)
	aws.Calls("GetLogEvents")[0].Want("[logGroupName,logStreamName]", `[shop, web/app/a]`)
	aws.Only("UpdateService")
}

func TestUnreadableLogKeepsTheCause(t *testing.T) {
	crashing(t).On("GetLogEvents", awstest.Refuse("AccessDeniedException", "no"))
	moduletest.Run(t, Module, web, deploy).WantFailure("exit code 3").
		Want("rollout.logs_error", `"reading log stream web/app/a in group shop: AccessDeniedException: no"`)
}

func TestTimeout(t *testing.T) {
	for task, want := range map[string]string{`{}`: "10m0s", `{wait_timeout: 45}`: "45s", `{delay: 5, repeat: 4}`: "20s"} {
		crashing(t).On("ListTasks", awstest.Refuse("AccessDeniedException", "no"))
		moduletest.Run(t, Module, web, deploy, task).WantFailure("timed out after "+want+" with 0/2 running, 2 old").
			Want("[rollout.state,warnings.#]", `[timed_out, 1]`)
	}
}

func TestRollback(t *testing.T) {
	const (
		returning = `{deployments: [{id: ecs-svc/3, status: PRIMARY, rolloutState: IN_PROGRESS, taskDefinition: "web:1"},
			{id: ecs-svc/2, status: ACTIVE, rolloutState: FAILED}]}`
		returned = `{deployments: [{id: ecs-svc/3, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2}]}`
		rollback = `{on_failure: rollback, wait: false}`
	)
	t.Run("puts back what the task changed", func(t *testing.T) {
		aws := crashing(t)
		aws.On("DescribeServices", found(t), found(t, starting), found(t, returning), found(t, returned))
		aws.On("UpdateService", written(t, starting), written(t, returning))
		moduletest.Run(t, Module, web, deploy, rollback, `{load_balancers: [{containerName: app}]}`).
			WantFailure("exit code 3", "rolled back, and the previous version is running").Want("[rollout.state,rollout.rollback]", `[failed, completed]`)
		aws.Calls("UpdateService")[1].Want("@this",
			`{cluster: prod, service: web, loadBalancers: [], taskDefinition: "arn:aws:ecs:us-east-1:1:task-definition/web:1"}`)
	})
	t.Run("follows ECS's own", func(t *testing.T) {
		aws := crashing(t)
		aws.On("DescribeServices", found(t), found(t, returning), found(t, returned))
		moduletest.Run(t, Module, web, deploy, rollback).WantFailure("ECS rolled back to web:1", "the previous version is running").
			Want("[rollout.state,service.deployments.#]", `[rolled_back, 1]`)
		aws.Only("UpdateService")
	})
	t.Run("leaves someone else's deployment alone", func(t *testing.T) {
		aws := crashing(t)
		aws.On("DescribeServices", found(t), found(t, `{deployments: [{id: ecs-svc/9, status: PRIMARY, createdAt: 1704164800}]}`))
		moduletest.Run(t, Module, web, deploy, rollback).WantFailure("someone else has deployed since")
		aws.Only("UpdateService")
	})
	t.Run("that fails says both things", func(t *testing.T) {
		aws := crashing(t)
		aws.On("UpdateService", written(t, starting), awstest.Refuse("InvalidParameterException", "no such subnet"))
		moduletest.Run(t, Module, web, deploy, rollback).WantFailure("exit code 3", "rolling back failed too", "no such subnet").Want("rollout.rollback", "failed")
	})
	t.Run("of a new service has nothing to return to", func(t *testing.T) {
		aws := crashing(t)
		aws.On("DescribeServices", aws.YAML(missing), aws.YAML(missing), found(t, starting))
		aws.On("CreateService", written(t, starting))
		moduletest.Run(t, Module, web, deploy, rollback).WantFailure("exit code 3", "no earlier version")
	})
}
