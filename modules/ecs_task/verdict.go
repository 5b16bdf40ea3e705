package ecstask

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/ending"
	"longshore.containers/moduleutil/rollout"
)

// judgeLaunch reads the reply to RunTask or StartTask, which reports what it could not place with a success status.
func judgeLaunch(reply document.Doc, wanted int) rollout.Verdict {
	failures, launched := ecs.Failures(reply), len(reply.Docs("tasks"))
	if failures == nil && launched >= wanted {
		return rollout.Verdict{State: rollout.InProgress}
	}
	verdict := rollout.Verdict{State: rollout.Failed, Cause: fmt.Sprintf("ECS placed %d of %d tasks", launched, wanted)}
	if failures != nil {
		verdict.Cause += ": " + failures.Error()
	}
	return verdict
}

// judge says how launched tasks stand, and returns warnings. They have completed when all are
// running or have ended well; with untilEnded, only the latter counts.
func judge(tasks []document.Doc, definition document.Doc, deciding []string, untilEnded bool) (verdict rollout.Verdict, warnings []string) {
	verdict = rollout.Verdict{State: rollout.Completed, Progress: progress(tasks)}
	var newestFirst []ending.Task
	for _, task := range tasks {
		newestFirst = append(newestFirst, document.Typed[ending.Task](task))
	}
	slices.SortStableFunc(newestFirst, func(a, b ending.Task) int { return b.StoppingAt.Compare(a.StoppingAt) })
	for _, task := range newestFirst {
		end := ending.Read(task, document.Typed[ending.Definition](definition), deciding)
		switch {
		case task.IsDecided() && end.Failed:
			verdict.FailedTasks, verdict.Cause = append(verdict.FailedTasks, end.Decider), cmp.Or(verdict.Cause, end.Cause)
		case task.HasEnded():
			verdict.Finished, warnings = cmp.Or(verdict.Finished, &end.Decider), append(warnings, end.Warnings...)
		case untilEnded || task.LastStatus != "RUNNING" || task.DesiredStatus == "STOPPED":
			verdict.State = rollout.InProgress
		}
	}
	if verdict.FailedTasks != nil {
		verdict.State = rollout.Failed
	}
	return verdict, warnings
}

func hasEnded(task document.Doc) bool { return document.Typed[ending.Task](task).HasEnded() }

// progress returns a line such as "1 pending, 2 running".
func progress(tasks []document.Doc) string {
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
