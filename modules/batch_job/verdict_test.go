package batchjob

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/rollout"
)

func TestJudge(t *testing.T) {
	const exit3 = `{statusReason: exited, container: {exitCode: 3}}`
	for name, test := range map[string]struct {
		job             string
		state           rollout.State
		progress, cause string
		failedTasks     int
	}{
		"succeeded on a retry": {`{status: SUCCEEDED, attempts: [` + exit3 + `, {container: {exitCode: 0}}]}`, rollout.Completed, "status SUCCEEDED", "", 1},
		"being retried":        {`{status: RUNNABLE, attempts: [` + exit3 + `]}`, rollout.InProgress, "status RUNNABLE, attempt 2", "", 1},
		"short of capacity":    {`{status: RUNNABLE, statusReason: "CAPACITY:X"}`, rollout.InProgress, "status RUNNABLE", "CAPACITY:X", 0},
		"never fits": {`{status: RUNNABLE, statusReason: "MISCONFIGURATION:X"}`,
			rollout.Failed, "status RUNNABLE", "it cannot be placed, and stays in its queue: MISCONFIGURATION:X", 0},
		"placed after all": {`{status: RUNNING, statusReason: "MISCONFIGURATION:X"}`, rollout.InProgress, "status RUNNING", "MISCONFIGURATION:X", 0},
		"exit code": {`{status: FAILED, statusReason: exited, attempts: [{statusReason: Host terminated}, ` + exit3 + `]}`,
			rollout.Failed, "status FAILED", "exit code 3: exited", 2},
		"memory": {`{status: FAILED, attempts: [{container: {exitCode: 137, reason: "OutOfMemoryError: killed"}}]}`,
			rollout.Failed, "status FAILED", "out of memory: exit code 137: OutOfMemoryError: killed", 1},
		"image": {`{status: FAILED, statusReason: "CannotPullContainerError: not found"}`,
			rollout.Failed, "status FAILED", "the image cannot be pulled: CannotPullContainerError: not found", 1},
		"dependency": {`{status: FAILED, statusReason: Dependent Job failed}`, rollout.Failed, "status FAILED", "Dependent Job failed", 1},
		"cancelled between attempts": {`{status: FAILED, statusReason: Wrong day, attempts: [` + exit3 + `]}`,
			rollout.Failed, "status FAILED", "Wrong day; last attempt: exit code 3: exited", 1},
		"several containers": {`{status: FAILED, attempts: [{taskProperties: [{containers: [{exitCode: 0}, {exitCode: 2}]}]}]}`,
			rollout.Failed, "status FAILED", "exit code 2", 1},
		"on EKS": {`{status: FAILED, eksAttempts: [{containers: [{exitCode: 137, reason: OOMKilled}]}]}`,
			rollout.Failed, "status FAILED", "out of memory: exit code 137: OOMKilled", 1},
		"array": {`{status: PENDING, arrayProperties: {size: 9, statusSummary: {SUCCEEDED: 4, RUNNING: 2, FAILED: 1}}}`,
			rollout.InProgress, "status PENDING, 4/9 succeeded, 2 running, 1 failed", "", 0},
	} {
		got := judge(diff.Overlay(document.Doc{"jobId": "j"}, moduletest.Parse(t, test.job)), nil)
		if got.State != test.state || got.Progress != test.progress || got.Cause != test.cause || len(got.FailedTasks) != test.failedTasks {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestASidecarDoesNotSpeakForAJobThatSucceeded(t *testing.T) {
	const job = `{status: SUCCEEDED, attempts: [{taskProperties: [{containers: [{name: proxy, exitCode: 143}, {name: app, exitCode: 0}]}]}]}`
	if got := latestAttempt(diff.Overlay(document.Doc{}, moduletest.Parse(t, job))).container; got["name"] != "app" {
		t.Errorf("the exit code and the log are those of %v", got)
	}
}
