package batchjob

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestEveryFaultIsReportedBeforeASubmission(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeJobQueues", aws.YAML(`{jobQueues: []}`))
	aws.On("DescribeJobDefinitions", aws.YAML(`{jobDefinitions: []}`))
	moduletest.Run(t, Module, monday).WantFailure("queue reports does not exist", "report has no active revision").Want("job_id", `""`)
	moduletest.Run(t, Module, monday, moduletest.CheckMode).WantChanged().Want("warnings.#", "2")
}

func TestTheLogOfASuccessIsMasked(t *testing.T) {
	aws := start(t, `jobId: j, status: SUCCEEDED, container: {logStreamName: s, environment: [{name: API_TOKEN, value: from-job}],
		logConfiguration: {options: {splunk-token: from-driver}}}`)
	aws.On("DescribeJobDefinitions", aws.YAML(`{jobDefinitions: [{containerProperties: {environment: [{name: DB_PASSWORD, value: from-definition}]}}]}`))
	aws.On("GetLogEvents", aws.YAML(`{events: [{message: "a from-job b from-definition c from-driver"}]}`))
	moduletest.Run(t, Module, monday).WantChanged().Want("logs", `["a ******** b ******** c ********"]`)
}
