package batchjob

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/rollout"
)

// An attempt is one run of a job, as told by the container that decided it.
type attempt struct {
	job       document.Doc
	container document.Doc
	reason    string
}

// attemptsOf returns a job's finished attempts, oldest first.
func attemptsOf(job document.Doc) []attempt {
	var attempts []attempt
	records := slices.Concat(job.Docs("attempts"), job.Docs("eksAttempts"))
	for i, record := range records {
		succeeded := job.String("status") == "SUCCEEDED" && i == len(records)-1
		attempts = append(attempts, attempt{job, decidingContainer(record, record.Docs("taskProperties"), succeeded), record.String("statusReason")})
	}
	return attempts
}

// latestAttempt returns the attempt that is under way, or else the last one.
func latestAttempt(job document.Doc) attempt {
	if attempts := attemptsOf(job); hasEnded(job) && len(attempts) > 0 {
		return attempts[len(attempts)-1]
	}
	return attempt{job, decidingContainer(job, job.Docs("ecsProperties.taskProperties"), job.String("status") == "SUCCEEDED"), job.String("statusReason")}
}

// decidingContainer prefers, among several, one that gives a reason, then one that exited badly.
// In the attempt with which a job succeeded it is one that exited with 0: the others were sidecars.
func decidingContainer(record document.Doc, tasks []document.Doc, succeeded bool) document.Doc {
	containers := record.Docs("containers")
	for _, task := range tasks {
		containers = slices.Concat(containers, task.Docs("containers"))
	}
	if len(containers) == 0 {
		return record.Doc("container")
	}
	if succeeded {
		return containers[max(0, slices.IndexFunc(containers, func(c document.Doc) bool { return c["exitCode"] != nil && c.Int("exitCode") == 0 }))]
	}
	explained := slices.IndexFunc(containers, func(c document.Doc) bool { return c.Int("exitCode") != 0 && c.String("reason") != "" })
	if explained >= 0 {
		return containers[explained]
	}
	return containers[max(0, slices.IndexFunc(containers, func(c document.Doc) bool { return c.Int("exitCode") != 0 }))]
}

func (a attempt) exitCode() *int {
	if a.container["exitCode"] == nil {
		return nil
	}
	return new(a.container.Int("exitCode"))
}

func (a attempt) cause() string {
	var parts []string
	detail := a.container.String("reason")
	switch all := a.reason + detail; {
	case strings.Contains(all, "CannotPull"):
		parts = append(parts, "the image cannot be pulled")
	case strings.Contains(all, "OutOfMemory"), strings.Contains(all, "OOMKilled"):
		parts = append(parts, "out of memory")
	}
	if code := a.container.Int("exitCode"); code != 0 {
		parts = append(parts, fmt.Sprint("exit code ", code))
	}
	return strings.Join(slices.Compact(slices.DeleteFunc(append(parts, a.reason, detail), func(part string) bool { return part == "" })), ": ")
}

func hasEnded(job document.Doc) bool {
	return job.String("status") == "SUCCEEDED" || job.String("status") == "FAILED"
}

// hasStarted also looks at the children of an array job, which itself stays PENDING.
func hasStarted(job document.Doc) bool {
	children := job.Doc("arrayProperties.statusSummary")
	return job.String("status") == "STARTING" || job.String("status") == "RUNNING" || !hasEnded(job) && children.Int("STARTING")+children.Int("RUNNING") > 0
}

// failures returns the failed attempts of a job, or the last one of each failed child, newest first.
func failures(job document.Doc, failedChildren []document.Doc) []attempt {
	var failed []attempt
	for _, child := range slices.SortedStableFunc(slices.Values(failedChildren), func(a, b document.Doc) int {
		return cmp.Compare(b.Int("stoppedAt"), a.Int("stoppedAt"))
	}) {
		failed = append(failed, latestAttempt(child))
	}
	if failed != nil {
		return failed
	}
	failed = attemptsOf(job)
	slices.Reverse(failed)
	switch status := job.String("status"); {
	case status == "SUCCEEDED" && len(failed) > 0:
		return failed[1:]
	case status == "FAILED" && len(failed) == 0:
		return []attempt{latestAttempt(job)}
	}
	return failed
}

// judge decides how a job stands.
func judge(job document.Doc, failedChildren []document.Doc) rollout.Verdict {
	verdict := rollout.Verdict{State: rollout.InProgress, Progress: progress(job)}
	for _, failed := range failures(job, failedChildren) {
		verdict.FailedTasks = append(verdict.FailedTasks, rollout.FailedTask{
			ID: failed.job.String("jobId"), Container: failed.container.String("name"), Reason: failed.cause(), ExitCode: failed.exitCode(),
		})
	}
	switch status, reason := job.String("status"), job.String("statusReason"); {
	case status == "SUCCEEDED":
		verdict.State = rollout.Completed
	case status == "FAILED":
		verdict.State, verdict.Cause = rollout.Failed, failureCause(job, verdict.FailedTasks[0])
	case status == "RUNNABLE" && cannotBePlaced(job):
		verdict.State, verdict.Cause = rollout.Failed, "it cannot be placed, and stays in its queue: "+reason
	default:
		verdict.Cause = reason
	}
	return verdict
}

func failureCause(job document.Doc, newest rollout.FailedTask) string {
	cause, reason := newest.Reason, job.String("statusReason")
	switch size := job.Int("arrayProperties.size"); {
	case newest.ID != job.String("jobId") && size > 0:
		return fmt.Sprintf("%d of %d children failed; %s: %s", job.Int("arrayProperties.statusSummary.FAILED"), size, newest.ID, cause)
	case newest.ID != job.String("jobId"):
		return fmt.Sprintf("node %s failed: %s", newest.ID, cause)
	case cause == "":
		return reason
	case !strings.Contains(cause, reason): // Stopped by someone, perhaps between two attempts.
		return reason + "; last attempt: " + cause
	}
	return cause
}

func progress(job document.Doc) string {
	line := "status " + job.String("status")
	if size := job.Int("arrayProperties.size"); size > 0 {
		counts := job.Doc("arrayProperties.statusSummary")
		return fmt.Sprintf("%s, %d/%d succeeded, %d running, %d failed", line, counts.Int("SUCCEEDED"), size, counts.Int("RUNNING"), counts.Int("FAILED"))
	}
	if done := len(attemptsOf(job)); done > 0 && !hasEnded(job) {
		return fmt.Sprintf("%s, attempt %d", line, done+1)
	}
	return line
}

func cannotBePlaced(job document.Doc) bool {
	return strings.HasPrefix(job.String("statusReason"), "MISCONFIGURATION:")
}
