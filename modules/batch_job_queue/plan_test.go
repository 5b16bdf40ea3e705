package batchjobqueue

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

const nightly = `{job_queue_name: nightly, priority: 1, compute_environment_order: [{order: 1, compute_environment: render}]}`

func queue(fields string) string { return `{jobQueues: [{jobQueueName: nightly, ` + fields + `}]}` }

func TestCreateWithAnEnvironmentThatIsNotValid(t *testing.T) {
	start := func(t *testing.T, environment string) *awstest.Server {
		aws := awstest.Start(t)
		aws.On("DescribeJobQueues", aws.YAML(`{jobQueues: []}`), aws.YAML(queue(`status: VALID`)))
		aws.On("DescribeComputeEnvironments", aws.YAML(`{computeEnvironments: [`+environment+`]}`))
		aws.On("CreateJobQueue", awstest.Refuse("ClientException", "It must be valid before attaching it to the job queue"), aws.YAML(`{}`))
		return aws
	}
	t.Run("yet", func(t *testing.T) {
		aws := start(t, `{status: CREATING}`)
		moduletest.Run(t, Module, nightly).WantChanged()
		aws.WantCalls("DescribeJobQueues", "CreateJobQueue", "DescribeComputeEnvironments", "CreateJobQueue", "DescribeJobQueues")
	})
	t.Run("for good", func(t *testing.T) {
		start(t, `{status: INVALID, statusReason: CLIENT_ERROR - bad role}`)
		moduletest.Run(t, Module, nightly).WantFailure("creating Batch job queue nightly: compute environment render is INVALID: CLIENT_ERROR - bad role").
			Want("response", "null")
	})
}

func TestSchedulingPolicyIsReplacedButNotRemoved(t *testing.T) {
	aws := awstest.Start(t)
	old := aws.YAML(queue(`state: ENABLED, status: VALID, schedulingPolicyArn: old`))
	aws.On("DescribeJobQueues", old, old, aws.YAML(queue(`state: ENABLED, status: VALID, schedulingPolicyArn: new`)))
	aws.On("UpdateJobQueue", aws.YAML(`{}`))
	moduletest.Run(t, Module, `{job_queue_name: nightly, scheduling_policy_arn: new}`).WantChanged().Want("response.scheduling_policy_arn", "new")
	moduletest.Run(t, Module, `{job_queue_name: nightly, scheduling_policy_arn: ""}`).WantFailure("scheduling_policy_arn", "not removed")
	aws.Only("UpdateJobQueue").Want("@this", `{jobQueue: nightly, schedulingPolicyArn: new}`)
}

func TestDeleteWithoutWaitStillWaitsForTheDisabling(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeJobQueues", aws.YAML(queue(`state: ENABLED, status: VALID`)),
		aws.YAML(queue(`state: DISABLED, status: UPDATING`)), aws.YAML(queue(`state: DISABLED, status: VALID`)))
	aws.On("UpdateJobQueue", aws.YAML(`{}`))
	aws.On("ListJobs", aws.YAML(`{}`))
	aws.On("DeleteJobQueue", aws.YAML(`{}`))
	moduletest.Run(t, Module, `{job_queue_name: nightly, state: absent, wait: false, force: true}`).WantChanged().Want("response", "null")
	aws.WantCalls("DescribeJobQueues", "UpdateJobQueue", "DescribeJobQueues", "DescribeJobQueues", "DeleteJobQueue")
}

func TestIncompleteOptions(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeJobQueues", aws.YAML(`{jobQueues: []}`))
	moduletest.Run(t, Module, `{job_queue_name: nightly}`).WantFailure("creating it requires: priority, compute_environment_order")
	moduletest.Run(t, Module, nightly, `{compute_environment_order: [{order: 1}]}`).WantFailure("compute_environment_order[0] needs both")
	moduletest.Run(t, Module, nightly, `{job_queue_name: "arn:aws:batch:us-east-1:1:job-queue/nightly"}`).WantFailure("a name, not an ARN")
}

func TestAQueueThatCannotBeDeletedIsEnabledAgain(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeJobQueues", aws.YAML(queue(`state: ENABLED, status: VALID`)), aws.YAML(queue(`state: DISABLED, status: VALID`)))
	aws.On("UpdateJobQueue", aws.YAML(`{}`))
	aws.On("ListJobs", aws.YAML(`{}`))
	aws.On("DeleteJobQueue", awstest.Refuse("AccessDeniedException", "no"))
	const remove = `{job_queue_name: nightly, state: absent}`
	moduletest.Run(t, Module, remove).WantFailure("deleting Batch job queue nightly", "enabled again").Want("batch_job_queue_action", "none")
	aws.Calls("UpdateJobQueue")[1].Want("state", "ENABLED")

	moduletest.Run(t, Module, remove).WantFailure("deleting Batch job queue nightly")
	if len(aws.Calls("UpdateJobQueue")) != 2 {
		t.Error("a queue that was found disabled was enabled")
	}
}

func TestAPausedQueueStaysPaused(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeJobQueues", aws.YAML(queue(`state: DISABLED, status: VALID, priority: 1`)))
	aws.On("UpdateJobQueue", aws.YAML(`{}`))
	moduletest.Run(t, Module, `{job_queue_name: nightly, priority: 2, wait: false}`).WantChanged()
	aws.Only("UpdateJobQueue").Want("@this", `{jobQueue: nightly, priority: 2}`)
}

func TestUnfinishedJobsKeepAQueue(t *testing.T) {
	const remove = `{job_queue_name: nightly, state: absent}`
	aws := awstest.Start(t)
	enabled, none, one := aws.YAML(queue(`state: ENABLED, status: VALID`)), aws.YAML(`{}`), aws.YAML(`{jobSummaryList: [{jobId: j, jobName: long}]}`)
	aws.On("DescribeJobQueues", enabled)
	aws.On("ListJobs", none, none, none, none, one)
	moduletest.Run(t, Module, remove, moduletest.CheckMode).WantFailure("long (j), which is RUNNING", "force")
	moduletest.Run(t, Module, remove).WantFailure("unfinished jobs").Want("changed", "false")

	// One is submitted just before the queue is disabled.
	aws.On("DescribeJobQueues", enabled, aws.YAML(queue(`state: DISABLED, status: VALID`)))
	aws.On("ListJobs", none, none, none, none, none, one)
	aws.On("UpdateJobQueue", none)
	moduletest.Run(t, Module, remove).WantFailure("unfinished jobs", "enabled again")
}

func TestAQueueThatIsDeletedMeanwhileHasNoJobs(t *testing.T) {
	aws := awstest.Start(t)
	gone := awstest.Refuse("ClientException", "Job queue nightly does not exist")
	aws.On("DescribeJobQueues", aws.YAML(queue(`state: DISABLED, status: VALID`)), aws.YAML(`{jobQueues: []}`))
	aws.On("ListJobs", gone)
	aws.On("DeleteJobQueue", gone)
	moduletest.Run(t, Module, `{job_queue_name: nightly, state: absent}`).WantChanged()
}
