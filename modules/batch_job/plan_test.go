package batchjob

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

const (
	monday = `{job_name: monday, job_queue: reports, job_definition: report}`
	failed = `jobId: j, status: FAILED, attempts: [{container: {exitCode: 3, logStreamName: s}}]`
)

// start scripts a job whose records have these fields in turn. "" is a read that does not show it.
func start(t *testing.T, records ...string) *awstest.Server {
	aws := awstest.StartStocked(t)
	var answers []http.HandlerFunc
	for _, fields := range records {
		if fields != "" {
			fields = "{" + fields + "}"
		}
		answers = append(answers, aws.YAML(`{jobs: [`+fields+`]}`))
	}
	aws.On("DescribeJobs", answers...)
	aws.On("SubmitJob", aws.YAML(`{jobId: j, jobName: monday}`))
	aws.On("GetLogEvents", aws.YAML(`{events: [{message: one}, {message: two}]}`), aws.YAML(`{events: []}`))
	return aws
}

func TestEveryOptionIsSent(t *testing.T) {
	aws := start(t, "")
	moduletest.Run(t, Module, monday, `{wait: false, parameters: {day_count: 2}, array_size: 5, depends_on: [a, {job_id: b, type: N_TO_N}],
		container_overrides: {memory: 64, command: [go]}, node_overrides: {num_nodes: 2}, retry_strategy: {attempts: 2},
		ecs_properties_override: {task_properties: []}, eks_properties_override: {pod_properties: {containers: []}},
		timeout: {attempt_duration_seconds: 60}, share_identifier: art, scheduling_priority: 0, tags: {a: b}, propagate_tags: false}`,
	).WantChanged().Want("job_id", "j")
	aws.WantCalls("SubmitJob")
	aws.Only("SubmitJob").Want("@this", `{jobName: monday, jobQueue: reports, jobDefinition: report, parameters: {day_count: "2"},
		arrayProperties: {size: 5}, dependsOn: [{jobId: a}, {jobId: b, type: N_TO_N}], nodeOverrides: {numNodes: 2}, retryStrategy: {attempts: 2},
		containerOverrides: {command: [go], resourceRequirements: [{type: MEMORY, value: "64"}]},
		ecsPropertiesOverride: {taskProperties: []}, eksPropertiesOverride: {podProperties: {containers: []}},
		timeout: {attemptDurationSeconds: 60}, shareIdentifier: art, schedulingPriorityOverride: 0, tags: {a: b}, propagateTags: false}`)
}

func TestAFailureHasItsEventsAndItsOwnLog(t *testing.T) {
	aws := start(t, "", `jobId: j, status: RUNNING`, failed+`, container: {logConfiguration: {logDriver: awslogs, options: {awslogs-group: own}}}`)
	result := moduletest.Run(t, Module, monday, `{log_lines: 2}`).WantFailure("running Batch job monday: exit code 3")
	result.Want("rollout.events", `[status SUBMITTED, status RUNNING, status FAILED]`)
	result.Want("rollout.logs", `[one, two]`)
	aws.Only("GetLogEvents").Want("[logGroupName,logStreamName,limit]", `[own, s, 2]`)
}

func TestAnUnreadableLogHidesNothing(t *testing.T) {
	aws := start(t, failed, `jobId: j, status: SUCCEEDED, container: {logStreamName: s}`)
	aws.On("GetLogEvents", awstest.Refuse("AccessDeniedException", "no"))
	if result := moduletest.Run(t, Module, monday).WantFailure("exit code 3"); result.Get("rollout.logs_error").Str == "" {
		t.Errorf("no logs_error in %s", result.JSON)
	}
	moduletest.Run(t, Module, monday).WantChanged().Want("warnings.#", "1")
	moduletest.Run(t, Module, monday, `{log_lines: 0}`).WantChanged().Want("warnings.0", "null")
}

func TestAFailedArrayIsExplainedByAChild(t *testing.T) {
	aws := start(t, `jobId: j, status: FAILED, arrayProperties: {size: 9, statusSummary: {FAILED: 1}}`,
		`jobId: "j:4", status: FAILED, attempts: [{container: {exitCode: 3, logStreamName: s}}]`)
	aws.On("ListJobs", aws.YAML(`{jobSummaryList: [{jobId: "j:4"}]}`))
	result := moduletest.Run(t, Module, monday).WantFailure("1 of 9 children failed; j:4: exit code 3")
	result.Want("[job_id,exit_code,logs]", `[j, 3, [one, two]]`)
	aws.Only("ListJobs").Want("[arrayJobId,jobStatus]", `[j, FAILED]`)
}

func TestATimeoutSaysWhatHoldsTheJobUp(t *testing.T) {
	start(t, `jobId: j, status: RUNNABLE, statusReason: "CAPACITY:NONE"`)
	result := moduletest.Run(t, Module, `{job_id: j, wait_timeout: 60}`).WantFailure("timed out after 1m0s with status RUNNABLE: CAPACITY:NONE")
	result.Want("[changed,rollout.state]", `[false, timed_out]`)
}

func TestALostAnswer(t *testing.T) {
	for name, test := range map[string]struct {
		age         time.Duration
		day         string
		id, failure string
		submissions int
	}{
		"went through":        {age: -time.Minute, day: "a", id: "found", submissions: 1},
		"an old namesake":     {age: time.Hour, day: "a", id: "j", submissions: 2},
		"another host's job":  {age: -time.Minute, day: "b", id: "j", submissions: 2},
		"within a clock skew": {age: time.Minute, day: "a", failure: "it may be job found", submissions: 1},
	} {
		t.Run(name, func(t *testing.T) {
			job := fmt.Sprintf(`jobId: found, jobName: monday, jobDefinition: "report:1", parameters: {day: %s}, createdAt: %d`,
				test.day, time.Now().Add(-test.age).UnixMilli())
			aws := start(t, job)
			aws.On("SubmitJob", awstest.HangUp, aws.YAML(`{jobId: j}`))
			aws.On("ListJobs", aws.YAML(`{jobSummaryList: [{`+job+`}]}`))
			if result := moduletest.Run(t, Module, monday, `{wait: false, parameters: {day: a}}`); test.failure != "" {
				result.WantFailure(test.failure)
			} else {
				result.WantChanged().Want("job_id", test.id)
			}
			if got := len(aws.Calls("SubmitJob")); got != test.submissions {
				t.Errorf("submitted %d times, want %d", got, test.submissions)
			}
		})
	}
}

func TestAJobThatStartsCannotBeCancelled(t *testing.T) {
	aws := start(t, `jobId: j, status: RUNNABLE`, `jobId: j, status: STARTING`)
	aws.On("CancelJob", aws.YAML(`{}`))
	for range 2 { // It starts after the call, then before it.
		moduletest.Run(t, Module, `{job_id: j, state: cancelled}`).WantFailure("only state=terminated")
	}
	aws.WantCalls("DescribeJobs", "CancelJob", "DescribeJobs", "DescribeJobs")
}

func TestATerminationUnderWayIsOnlyAwaited(t *testing.T) {
	start(t, `jobId: j, status: RUNNING, isTerminated: true`, failed)
	moduletest.Run(t, Module, `{job_id: j, state: terminated}`).WantOK().Want("status", "FAILED")
}

func TestBadOptions(t *testing.T) {
	start(t, "")
	for args, want := range map[string]string{
		`{job_id: j}`:                     "Batch job j not found",
		`{job_id: "", state: terminated}`: "job_id must not be empty",
		`{job_id: j, array_size: 2}`:      "excludes",
		`{job_id: j, log_lines: -1}`:      "log_lines must be",
	} {
		moduletest.Run(t, Module, args).WantFailure(want)
	}
}

func TestTheChildrenTellOfAnArrayJob(t *testing.T) {
	start(t, `jobId: j, status: PENDING, arrayProperties: {size: 2, statusSummary: {RUNNING: 1, RUNNABLE: 1}}`)
	moduletest.Run(t, Module, `{job_id: j, state: cancelled, wait: false}`).WantFailure("it has started")

	aws := start(t, `jobId: j, status: PENDING, arrayProperties: {size: 2, statusSummary: {RUNNABLE: 2}}`)
	aws.On("ListJobs", aws.YAML(`{jobSummaryList: [{jobId: "j:0", statusReason: "MISCONFIGURATION:JOB_RESOURCE_REQUIREMENT"}]}`))
	moduletest.Run(t, Module, monday).WantFailure("child j:0 cannot be placed")
}

func TestParametersAreMaskedLikeVariables(t *testing.T) {
	const secret, task = "s3cr3t-of-the-db", `{parameters: {db_password: s3cr3t-of-the-db}, _ansible_diff: true}`
	start(t, failed+`, parameters: {db_password: `+secret+`, note: plain-parameter}, container: {command: [go, `+secret+`]}`)
	for _, result := range []moduletest.Result{
		moduletest.Run(t, Module, monday, task).WantFailure("exit code 3"),
		moduletest.Run(t, Module, `{job_id: j}`).WantFailure("exit code 3"),
	} {
		if strings.Contains(result.JSON, secret) || strings.Contains(result.JSON, "plain-parameter") {
			t.Errorf("a parameter shows in %s", result.JSON)
		}
	}
	shown := moduletest.Run(t, Module, monday, task, moduletest.CheckMode).WantChanged().Get("diff").Raw
	if strings.Contains(shown, secret) || !strings.Contains(shown, "db_password") {
		t.Errorf("the diff is %s", shown)
	}
}

func TestAWaitRidesOutAnOutage(t *testing.T) {
	aws := start(t, "")
	answers := slices.Repeat([]http.HandlerFunc{awstest.Raw(500, "")}, 12)
	aws.On("DescribeJobs", append(answers, aws.YAML(`{jobs: [{jobId: j, status: SUCCEEDED}]}`))...)
	moduletest.Run(t, Module, monday).WantChanged().Want("status", "SUCCEEDED")
	aws.Only("SubmitJob")
}
