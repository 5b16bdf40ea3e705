package ecsserviceinfo

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

const (
	well = `{serviceName: web, status: ACTIVE, taskDefinition: "web:2", desiredCount: 2, runningCount: 2, createdAt: 1,
		deployments: [{id: a, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2}]}`
	sick = `{serviceName: worker, status: ACTIVE, taskDefinition: "web:2", desiredCount: 1,
		deployments: [{id: b, status: PRIMARY, rolloutState: COMPLETED}]}`
	definition = `{taskDefinition: {revision: 2, containerDefinitions: [{name: app, image: "app:2", environment: [{name: PASSWORD, value: hunter22}],
		logConfiguration: {logDriver: awslogs, options: {awslogs-group: g, awslogs-stream-prefix: p}}}]}}`
)

func TestHealthAsksOnlyAboutTheSick(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", aws.YAML(`{services: [`+well+`, `+sick+`]}`))
	aws.On("DescribeTaskDefinition", aws.YAML(definition))
	aws.On("ListTasks", aws.YAML(`{taskArns: [task/a]}`))
	aws.On("DescribeTasks", aws.YAML(`{tasks: [{taskArn: task/a, startedBy: b, lastStatus: STOPPED, stopCode: EssentialContainerExited, containers: [{name: app, exitCode: 3}]}]}`))
	aws.On("GetLogEvents", aws.YAML(`{events: [{message: "hunter22 is wrong"}]}`))
	result := moduletest.Run(t, Module, `{service: [web, worker], health: true}`).WantOK()
	result.Want("[healthy,services.#.[healthy,running,wanted,images.app,cause]]",
		`[false, [[true, 2, 2, "app:2", ""], [false, 0, 1, "app:2", "container app ended with exit code 3; its log ends with: ******** is wrong"]]]`)
	aws.Only("DescribeTaskDefinition")
	aws.Only("ListTasks").Want("serviceName", "worker")
}

func TestHistory(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", aws.YAML(`{services: [`+well+`]}`))
	aws.On("DescribeTaskDefinition", aws.YAML(definition))
	aws.On("ListServiceDeployments", aws.YAML(`{serviceDeployments: [
		{targetServiceRevisionArn: r2, createdAt: 120, status: ROLLBACK_SUCCESSFUL, statusReason: the breaker tripped},
		{targetServiceRevisionArn: r1, createdAt: 60, status: SUCCESSFUL}]}`))
	aws.On("DescribeServiceRevisions", aws.YAML(`{serviceRevisions: [{serviceRevisionArn: r2, taskDefinition: "web:2"}], failures: [{reason: MISSING}]}`))
	moduletest.Run(t, Module, `{service: web, history: true}`).WantOK().Want("services.0.history.#.[time,status,images,cause]",
		`[["1970-01-01T00:01:00Z", good, {}, ""], ["1970-01-01T00:02:00Z", rolled_back, {app: "app:2"}, the breaker tripped]]`)
}

func TestHistoryShowsWhatWasGoneBackFrom(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", aws.YAML(`{services: [`+well+`]}`))
	aws.On("DescribeTaskDefinition", aws.YAML(definition))
	aws.On("ListServiceDeployments", aws.YAML(`{serviceDeployments: [
		{targetServiceRevisionArn: r1, createdAt: 1, status: SUCCESSFUL},
		{targetServiceRevisionArn: r2, createdAt: 2, status: SUCCESSFUL},
		{targetServiceRevisionArn: r2, createdAt: 3, status: SUCCESSFUL},
		{targetServiceRevisionArn: r1, createdAt: 4, status: SUCCESSFUL},
		{targetServiceRevisionArn: r2, createdAt: 5, status: SUCCESSFUL},
		{targetServiceRevisionArn: r2, createdAt: 6, status: SUCCESSFUL}]}`))
	aws.On("DescribeServiceRevisions", aws.YAML(`{serviceRevisions: [
		{serviceRevisionArn: r1, taskDefinition: "web:1"}, {serviceRevisionArn: r2, taskDefinition: "web:2"}]}`))
	moduletest.Run(t, Module, `{service: web, history: true}`).WantOK().
		Want("services.0.history.#.status", `[good, rolled_back, rolled_back, good, good, good]`)
}
