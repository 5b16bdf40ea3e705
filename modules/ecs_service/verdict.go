package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/ecsutil"
	"longshore.containers/moduleutil/rollout"
)

const (
	// readLag is how long ECS may go on describing the state from before a write.
	readLag = 2 * time.Minute
	// placementPatience is how long a task may find no room, with nothing stopping to make some.
	placementPatience = 90 * time.Second
)

// A goal is the change that a wait is about.
type goal struct {
	// deployment is the PRIMARY one in the write's reply; nil under another controller.
	deployment awsutil.Doc
	// oldCount is the count that the write replaced, if it changed it.
	oldCount *int
	// started is when the wait began, and since is from when on failures and events belong to it.
	started, since time.Time
}

// An observation is one look at the service.
type observation struct {
	now     time.Time
	service awsutil.Doc
	// seen tells whether an earlier look has shown the goal's deployment.
	seen bool
	// stopped are the service's stopping and stopped tasks; nil if they were not read.
	stopped    []awsutil.Doc
	definition awsutil.Doc
}

func findDeployment(service awsutil.Doc, id string) awsutil.Doc {
	return counterpart(service.Docs("deployments"), awsutil.Doc{"id": id}, "id")
}

func (g goal) judge(o observation) rollout.Verdict {
	verdict := rollout.Verdict{State: rollout.InProgress, Events: g.events(o.service)}
	verdict.FailedTasks, verdict.Cause = g.failures(o)
	ours := findDeployment(o.service, g.deployment.String("id"))
	verdict.Progress = progress(o.service, ours)
	young := o.now.Sub(g.started) < readLag
	switch {
	case o.service.String("status") != "ACTIVE":
		if o.seen || !young {
			verdict.State, verdict.Cause = rollout.Failed, "the service was deleted"
		}
	case young && g.oldCount != nil && o.service.Int("desiredCount") == *g.oldCount: // A stale read.
	case g.deployment == nil:
		if taskSetsAreSteady(o.service) {
			verdict.State = rollout.Completed
		}
	case ours == nil && !g.wasReplaced(o): // A stale read.
	case ours.String("status") != "PRIMARY" || ours.String("rolloutState") == "FAILED":
		verdict.State, verdict.Cause = ending(o.service, ours, cmp.Or(verdict.Cause, g.complaint(o.service).String("message")))
	case isComplete(o.service, ours) && g.awaitsHealth(o.service):
		verdict.Progress += ", not yet steady"
		verdict.State, verdict.Cause = g.trouble(o, ours, verdict)
	case isComplete(o.service, ours):
		verdict.State = rollout.Completed
	default:
		verdict.State, verdict.Cause = g.trouble(o, ours, verdict)
	}
	return verdict
}

// wasReplaced tells a deployment that has left the list from one that has not reached it yet.
func (g goal) wasReplaced(o observation) bool {
	primary, created := primaryDeployment(o.service), g.deployment.Time("createdAt")
	return primary.Time("createdAt").After(created) || o.seen && !primary.Time("updatedAt").Before(created)
}

func isComplete(service, ours awsutil.Doc) bool {
	desired := service.Int("desiredCount")
	if service.Int("runningCount") != desired || service.Int("pendingCount") > 0 || ours.Int("runningCount") != desired {
		return false
	}
	if state := ours.String("rolloutState"); state != "" {
		return state == "COMPLETED"
	}
	return len(service.Docs("deployments")) == 1 // Behind a Classic Load Balancer there is no rolloutState.
}

// awaitsHealth reports whether tasks have started outside a deployment, as in scaling, and are not known
// to be healthy. They count as running at once; only the steady-state event tells of their health checks.
func (g goal) awaitsHealth(service awsutil.Doc) bool {
	newest := func(text string) int {
		return slices.IndexFunc(service.Docs("events"), func(event awsutil.Doc) bool { return strings.Contains(event.String("message"), text) })
	}
	started := newest("has started")
	return g.deployment.String("rolloutState") == "COMPLETED" && started >= 0 && started < newest("steady state")
}

func taskSetsAreSteady(service awsutil.Doc) bool {
	sets := service.Docs("taskSets")
	if len(sets) == 0 { // An external controller has yet to make one; ECS has nothing to do.
		return service.String("deploymentController.type") == "EXTERNAL"
	}
	return len(sets) == 1 && sets[0].String("status") == "PRIMARY" && sets[0].String("stabilityStatus") == "STEADY_STATE" &&
		sets[0].Int("runningCount") == service.Int("desiredCount")
}

// ending explains a deployment that ECS failed, or that is no longer PRIMARY.
func ending(service, ours awsutil.Doc, cause string) (rollout.State, string) {
	primary := primaryDeployment(service)
	replaced := primary.String("id") != ours.String("id")
	state, outcome := rollout.Failed, "another deployment replaced this one"
	if ours.String("rolloutState") == "FAILED" {
		outcome = cmp.Or(strings.TrimSuffix(ours.String("rolloutStateReason"), "."), "ECS marked the deployment as failed")
	}
	if replaced && (ours.String("rolloutState") == "FAILED" || strings.Contains(primary.String("rolloutStateReason"), "rolling back")) {
		state, outcome = rollout.RolledBack, "ECS rolled back to "+awsutil.ShortName(primary.String("taskDefinition"))
		cause = cmp.Or(cause, ours.String("rolloutStateReason"))
	}
	return state, strings.TrimPrefix(cause+"; "+outcome, "; ")
}

// trouble decides whether a deployment that ECS would go on trying is past hope.
func (g goal) trouble(o observation, ours awsutil.Doc, verdict rollout.Verdict) (rollout.State, string) {
	complaint := g.complaint(o.service)
	cause := cmp.Or(verdict.Cause, complaint.String("message"))
	failures := len(verdict.FailedTasks)
	if o.stopped == nil {
		failures = ours.Int("failedTasks") - g.deployment.Int("failedTasks")
	}
	// As in ECS's circuit breaker, a large service may lose a few more.
	if failures >= max(rollout.GiveUpAfter, min(o.service.Int("desiredCount")/2, 200)) {
		return rollout.Failed, strings.TrimPrefix(fmt.Sprintf("%s; %d tasks have failed", cause, failures), "; ")
	}
	if verdict.Cause != "" || !strings.Contains(complaint.String("message"), "unable to place") {
		return rollout.InProgress, cause
	}
	cause = "no instance fits: " + complaint.String("message")
	makingRoom := o.stopped == nil || slices.ContainsFunc(o.stopped, func(task awsutil.Doc) bool { return task.String("lastStatus") != "STOPPED" })
	isLastWord := o.service.Docs("events")[0].String("message") == complaint.String("message")
	if isLastWord && !makingRoom && ours.Int("pendingCount") == 0 && o.now.Sub(complaint.Time("createdAt")) >= placementPatience {
		return rollout.Failed, cause
	}
	return rollout.InProgress, cause
}

// failures returns the goal's tasks that stopped on their own, newest first, and the newest one's cause.
func (g goal) failures(o observation) (failed []rollout.FailedTask, cause string) {
	stoppedAt := func(task awsutil.Doc) time.Time {
		return cmp.Or(task.Time("stoppingAt"), task.Time("stoppedAt"), o.now)
	}
	newestFirst := slices.SortedStableFunc(slices.Values(o.stopped), func(a, b awsutil.Doc) int { return stoppedAt(b).Compare(stoppedAt(a)) })
	for _, task := range newestFirst {
		broke := slices.Contains([]string{"TaskFailedToStart", "EssentialContainerExited"}, task.String("stopCode")) ||
			strings.Contains(task.String("stoppedReason"), "health check")
		if broke && task.String("startedBy") == g.deployment.String("id") && !stoppedAt(task).Before(g.since) {
			failure, why := ecsutil.ExplainTask(task, o.definition)
			failed, cause = append(failed, failure), cmp.Or(cause, why)
		}
	}
	return failed, cause
}

// recentEvents returns the events that belong to the goal, newest first as ECS lists them.
func (g goal) recentEvents(service awsutil.Doc) []awsutil.Doc {
	return slices.DeleteFunc(service.Docs("events"), func(event awsutil.Doc) bool { return event.Time("createdAt").Before(g.since) })
}

func (g goal) events(service awsutil.Doc) (messages []string) {
	for _, event := range slices.Backward(g.recentEvents(service)) {
		messages = append(messages, event.String("message"))
	}
	return messages
}

// complaint returns the newest event that tells of a problem, or nil.
func (g goal) complaint(service awsutil.Doc) awsutil.Doc {
	for _, event := range g.recentEvents(service) {
		if message := event.String("message"); strings.Contains(message, "unable to") || strings.Contains(message, "unhealthy") {
			return event
		}
	}
	return nil
}

func progress(service, ours awsutil.Doc) string {
	if len(service.Docs("taskSets")) > 0 {
		ours = service
	}
	if ours == nil {
		return "the change not visible yet"
	}
	line := fmt.Sprintf("%d/%d running", ours.Int("runningCount"), service.Int("desiredCount"))
	if pending := ours.Int("pendingCount"); pending > 0 {
		line += fmt.Sprintf(", %d starting", pending)
	}
	if old := service.Int("runningCount") - ours.Int("runningCount"); old > 0 {
		line += fmt.Sprintf(", %d old", old)
	}
	return line
}
