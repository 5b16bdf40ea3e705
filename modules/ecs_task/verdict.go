package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/ecsutil"
	"longshore.containers/moduleutil/rollout"
)

// judgeLaunch reads the reply to RunTask or StartTask, which reports what it could not place with a success status.
func judgeLaunch(reply awsutil.Doc, wanted int) rollout.Verdict {
	failures, launched := ecsutil.Failures(reply), len(reply.Docs("tasks"))
	if failures == nil && launched >= wanted {
		return rollout.Verdict{State: rollout.InProgress}
	}
	verdict := rollout.Verdict{State: rollout.Failed, Cause: fmt.Sprintf("ECS placed %d of %d tasks", launched, wanted)}
	if failures != nil {
		verdict.Cause += ": " + failures.Error()
	}
	return verdict
}

// judge says how launched tasks stand. They have completed when all are running
// or have ended well; with untilEnded, only the latter counts. Without a
// definition, every container is essential.
func judge(tasks []awsutil.Doc, definition awsutil.Doc, untilEnded bool) rollout.Verdict {
	verdict := rollout.Verdict{State: rollout.Completed, Progress: progress(tasks)}
	newestFirst := slices.SortedStableFunc(slices.Values(tasks), func(a, b awsutil.Doc) int {
		return b.Time("stoppingAt").Compare(a.Time("stoppingAt"))
	})
	for _, task := range newestFirst {
		switch {
		case hasFailed(task, definition):
			failure, cause := ecsutil.ExplainTask(task, definition)
			verdict.FailedTasks, verdict.Cause = append(verdict.FailedTasks, failure), cmp.Or(verdict.Cause, cause)
		case hasEnded(task):
		case untilEnded || task.String("lastStatus") != "RUNNING" || task.String("desiredStatus") == "STOPPED":
			verdict.State = rollout.InProgress
		}
	}
	if verdict.FailedTasks != nil {
		verdict.State = rollout.Failed
	}
	return verdict
}

func hasEnded(task awsutil.Doc) bool {
	return slices.Contains([]string{"STOPPED", "DELETED"}, task.String("lastStatus"))
}

// hasFailed can tell as soon as the containers are down, while ECS is still releasing the network interface.
func hasFailed(task, definition awsutil.Doc) bool {
	if !hasEnded(task) && task.String("lastStatus") != "DEPROVISIONING" {
		return false
	}
	// A container that is told to stop may well exit with 0, but it has not done its work.
	if code := task.String("stopCode"); code != "" && code != "EssentialContainerExited" {
		return true
	}
	succeeded := false
	for _, container := range task.Docs("containers") {
		switch {
		case !isEssential(definition, container.String("name")):
		case container.Int("exitCode") != 0, container["exitCode"] == nil && hasEnded(task):
			return true
		default:
			succeeded = true
		}
	}
	return hasEnded(task) && !succeeded
}

func isEssential(definition awsutil.Doc, name string) bool {
	// What the definition does not list was added by ECS, such as GuardDuty's agent.
	return definition == nil || slices.ContainsFunc(definition.Docs("containerDefinitions"), func(container awsutil.Doc) bool {
		return container.String("name") == name && container["essential"] != false
	})
}

// progress returns a line such as "1 pending, 2 running".
func progress(tasks []awsutil.Doc) string {
	counts := map[string]int{}
	for _, task := range tasks {
		counts[strings.ToLower(task.String("lastStatus"))]++
	}
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
	}
	return strings.Join(parts, ", ")
}
