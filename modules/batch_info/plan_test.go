package batchinfo

import (
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestManyNamesAreSplitAndDeletedRecordsLeftOut(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeJobQueues", aws.YAML(`{jobQueues: [{jobQueueName: b, tags: {CostCenter: x}}, {jobQueueName: c, status: DELETED}]}`),
		aws.YAML(`{jobQueues: [{jobQueueName: a}]}`))
	result := moduletest.Run(t, Module, `{job_queues: [`+strings.Repeat("b, ", 100)+`a]}`).WantOK()
	result.Want("job_queues", `[{job_queue_name: a}, {job_queue_name: b, tags: {CostCenter: x}}]`)
	aws.Calls("DescribeJobQueues")[1].Want("jobQueues", `[a]`)
}

func TestNoNamesAreNotAll(t *testing.T) {
	awstest.Start(t)
	moduletest.Run(t, Module, `{job_queues: [], job_definitions: []}`).WantOK().Want("job_queues", `[]`)
	moduletest.Run(t, Module, `{job_definitions: [""]}`).WantFailure("job_definitions must not hold an empty name")
}

func TestAFailedReadFails(t *testing.T) {
	awstest.Start(t).On("DescribeJobDefinitions", awstest.Refuse("AccessDeniedException", "not authorized"))
	moduletest.Run(t, Module, `{include: [job_definitions]}`).WantFailure("reading Batch job definitions", "not authorized")
}

func TestJobsAreListedOnceAndNewestFirst(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeJobQueues", aws.YAML(`{jobQueues: [{jobQueueName: q}]}`))
	aws.On("ListJobs", aws.YAML(`{jobSummaryList: [{jobId: a, status: RUNNING, createdAt: 1}], nextToken: more}`),
		aws.YAML(`{jobSummaryList: [{jobId: b, status: RUNNING, createdAt: 2}]}`), aws.YAML(`{jobSummaryList: [{jobId: a, status: FAILED, createdAt: 1}]}`))
	moduletest.Run(t, Module, `{job_queues: [q], job_status: [FAILED, RUNNING]}`).WantOK().
		Want("jobs.#.[job_id,status,job_queue_name]", `[[b, RUNNING, q], [a, FAILED, q]]`)
	aws.Calls("ListJobs")[2].Want("@this", `{jobQueue: q, jobStatus: FAILED}`)
	aws.On("ListJobs", aws.YAML(`{}`))
	moduletest.Run(t, Module, `{include: [jobs]}`).WantOK().Want("jobs", `[]`)
	if calls := len(aws.Calls("ListJobs")); calls != 3+len(statuses) {
		t.Errorf("ListJobs was called %d times", calls)
	}
}
