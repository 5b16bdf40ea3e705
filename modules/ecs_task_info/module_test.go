package ecstaskinfo

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

func cluster(t *testing.T) *awstest.Server {
	aws := awstest.Start(t)
	aws.On("ListTasks", aws.YAML(`{taskArns: [a, b]}`))
	aws.On("DescribeTasks", aws.YAML(`{tasks: [
		{taskArn: task/a, createdAt: 1, group: "service:web", taskDefinitionArn: "d/web:1", desiredStatus: STOPPED, lastStatus: STOPPED,
			stopCode: EssentialContainerExited, containers: [{name: proxy, exitCode: 143}, {name: app, exitCode: 3}]},
		{taskArn: task/b, createdAt: 2, startedBy: me, taskDefinitionArn: "d/job:1", desiredStatus: RUNNING, lastStatus: PENDING, containers: [{name: app}]}]}`))
	aws.On("DescribeTaskDefinition", aws.YAML(`{taskDefinition: {containerDefinitions: [{name: proxy}, {name: app, environment: [{name: TOKEN, value: plum-tree}],
		logConfiguration: {logDriver: awslogs, options: {awslogs-group: shop, awslogs-stream-prefix: web}}}]}}`))
	return aws
}

func TestFilters(t *testing.T) {
	cluster(t)
	for filter, want := range map[string]string{
		`{}`: `[task/b, task/a]`, `{limit: 1}`: `[task/b]`, `{service: web}`: `[task/a]`, `{family: job}`: `[task/b]`,
		`{started_by: me}`: `[task/b]`, `{desired_status: stopped}`: `[task/a]`, `{service: web, started_by: me}`: `[]`, `{tasks: []}`: `[]`,
	} {
		moduletest.Run(t, Module, filter).WantOK().Want("tasks.#.taskArn", want)
	}
	moduletest.Run(t, Module, `{service: "", log_lines: 0}`).WantFailure("service must not be empty", "log_lines must be")
}

func TestCauseAndLogs(t *testing.T) {
	aws := cluster(t)
	aws.On("GetLogEvents", aws.YAML(`{events: [{message: bad token plum-tree}]}`))
	result := moduletest.Run(t, Module, `{logs: true, log_lines: 5}`).WantOK()
	result.Want("tasks.1.[cause,containers.1.logs]", `[container app ended with exit code 3, ["bad token ********"]]`)
	result.Want("[tasks.1.containers.0.logs_error,tasks.0.containers.0]", `[container proxy does not log through awslogs with an awslogs-stream-prefix, {name: app}]`)
	aws.Only("GetLogEvents").Want("[logStreamName,limit]", `[web/app/a, 5]`)
}
