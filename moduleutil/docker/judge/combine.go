package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/rollout"
)

// maxNamed is how many services one line names.
const maxNamed = 3

// Standing is the verdict on one service of a stack.
type Standing struct {
	Name string
	rollout.Verdict
	// TroubledBefore marks a service that the task did not write, and that was in trouble when it began.
	TroubledBefore bool
}

// Stack says how a stack stands. stopping counts the tasks of removed services that still run.
// Causes, failed tasks and events are those of the services that decide the outcome.
func Stack(services []Standing, stopping int) rollout.Verdict {
	verdict := rollout.Verdict{State: rollout.InProgress, OnSchedule: true}
	var failed, pending []Standing
	for _, service := range services {
		verdict.Planned = max(verdict.Planned, service.Planned)
		verdict.Finished = cmp.Or(verdict.Finished, service.Finished)
		switch service.State {
		case rollout.Completed:
		case rollout.InProgress:
			pending = append(pending, service)
			verdict.OnSchedule = verdict.OnSchedule && service.OnSchedule
		default:
			failed = append(failed, service)
		}
	}
	verdict.Progress = fmt.Sprintf("%d/%d services ready", len(services)-len(failed)-len(pending), len(services))
	if len(pending) > 0 {
		verdict.Progress += " (" + enumerate(pending, func(s Standing) string { return s.Name + ": " + s.Progress }) + ")"
	}
	if stopping > 0 {
		verdict.Progress += fmt.Sprintf(", %d removed tasks stopping", stopping)
	}
	// Old trouble does not cut short the wait for what this task wrote, which may yet need its rollback.
	isNews := func(s Standing) bool { return !s.TroubledBefore }
	deciding := slices.Concat(failed, pending)
	switch {
	case slices.ContainsFunc(failed, isNews), len(failed) > 0 && !slices.ContainsFunc(pending, isNews):
		verdict.State, deciding = failed[0].State, failed
	case len(deciding)+stopping == 0:
		verdict.State, deciding = rollout.Completed, services
	}
	explain(&verdict, deciding)
	return verdict
}

func explain(verdict *rollout.Verdict, deciding []Standing) {
	var explained []Standing
	for _, service := range deciding {
		verdict.FailedTasks = append(verdict.FailedTasks, service.FailedTasks...)
		for _, event := range service.Events {
			when, what, _ := strings.Cut(event, " ")
			verdict.Events = append(verdict.Events, when+" "+service.Name+": "+what)
		}
		if service.Cause != "" || service.State != rollout.Completed && service.State != rollout.InProgress {
			explained = append(explained, service)
		}
	}
	slices.Sort(verdict.Events)
	verdict.Cause = enumerate(explained, func(s Standing) string { return "service " + s.Name + ": " + cmp.Or(s.Cause, s.Progress) })
}

func enumerate(services []Standing, describe func(Standing) string) string {
	var parts []string
	for _, service := range services[:min(len(services), maxNamed)] {
		parts = append(parts, describe(service))
	}
	if more := len(services) - maxNamed; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, "; ")
}
