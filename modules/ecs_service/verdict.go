package ecsservice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/rollout"
)

const (
	// readLag is how long ECS may go on describing the state from before a write.
	readLag = 2 * time.Minute
	// placementPatience is how long a task may find no room, with nothing stopping to make some.
	placementPatience = 90 * time.Second
	// slack is how long a healthy deployment may take over one step, such as draining a task or starting new ones.
	slack = 10 * time.Minute
)

// judge says how a rollout stands: by its kind, it gathers the evidence and decides.
func (g goal) judge(o observation) (rollout.Verdict, evidence) {
	e := g.gather(o)
	verdict := rollout.Verdict{Progress: g.progress(o.service, e.ours), OnSchedule: g.isOnSchedule(o, e), FailedTasks: e.failed}
	if g.kind() == deploying {
		verdict.Planned = o.service.DeploymentConfiguration.planned()
	}
	for _, event := range slices.Backward(g.recentEvents(o.service)) {
		if g.kind() == deploying || !event.CreatedAt.Before(g.started) || event == e.complaint {
			verdict.Events = append(verdict.Events, event.Message)
		}
	}
	var consequence string
	verdict.State, consequence = g.decide(o, e)
	if verdict.State == rollout.Completed {
		verdict.FailedTasks = e.failed[:min(max(e.failures, 0), len(e.failed))]
	}
	cause := cmp.Or(e.cause, e.complaint.Message)
	if e.isUnplaced() {
		cause = "no instance fits: " + e.complaint.Message
	}
	verdict.Cause = strings.Trim(cause+"; "+consequence, "; ")
	return verdict, e
}

// decide is the last step of a verdict.
func (g goal) decide(o observation, e evidence) (state rollout.State, consequence string) {
	service := o.service
	switch {
	case g.isStale(o, e):
	case service.Status != "ACTIVE":
		return rollout.Failed, "the service was deleted"
	case g.kind() == external:
		if taskSetsAreSteady(service) {
			return rollout.Completed, ""
		}
	case e.ours.Status != "PRIMARY" || e.ours.RolloutState == "FAILED":
		return outcomeOf(service.primary(), e.ours)
	case hasArrived(service, e.ours) && !g.awaitsHealth(service) && (e.proof == 0 || !o.upSince.IsZero() && o.now.Sub(o.upSince) >= e.proof):
		return rollout.Completed, ""
	case g.isPastHope(o, e):
		return rollout.Failed, fmt.Sprintf("%d tasks have failed", e.failures)
	case g.findsNoRoom(o, e):
		return rollout.Failed, ""
	}
	return rollout.InProgress, ""
}

// isStale recognises a read from before the write.
func (g goal) isStale(o observation, e evidence) bool {
	young := o.now.Sub(g.started) < readLag
	primary, created := o.service.primary(), g.deployment.CreatedAt
	switch {
	case o.service.Status != "ACTIVE":
		// A deleted service is still described, so one that is missing is a read from before the create.
		return young && (!o.seen || o.service.Status == "" || o.service.CreatedAt.Before(g.born))
	case young && g.oldCount != nil && o.service.DesiredCount == *g.oldCount:
		return true
	case g.kind() == external || e.ours.Id != "":
		return false
	}
	// Our deployment has not reached the list yet, unless it has left it.
	return !primary.CreatedAt.After(created) && (!o.seen && young || !primary.UpdatedAt.After(created))
}

func hasArrived(service serviceState, ours deployment) bool {
	desired := service.DesiredCount
	if service.RunningCount != desired || service.PendingCount > 0 || ours.RunningCount != desired {
		return false
	}
	if ours.RolloutState == "" { // Behind a Classic Load Balancer.
		return len(service.Deployments) == 1
	}
	return ours.RolloutState == "COMPLETED"
}

// awaitsHealth reports whether tasks have started outside a deployment and are not known to be healthy.
// They count as running at once; only the steady-state event tells of their health checks.
func (g goal) awaitsHealth(service serviceState) bool {
	started, steady := slices.IndexFunc(service.Events, event.isStart), slices.IndexFunc(service.Events, event.isSteadyState)
	isUnproven := started >= 0 && (started < steady || steady < 0 && slices.ContainsFunc(service.Events, event.isComplaint))
	return isUnproven && (g.kind() == settling || g.deployment.RolloutState == "")
}

func taskSetsAreSteady(service serviceState) bool {
	sets := service.TaskSets
	if len(sets) == 0 { // An external controller has yet to make one; ECS has nothing to do.
		return service.DeploymentController.Type == "EXTERNAL"
	}
	return len(sets) == 1 && sets[0].Status == "PRIMARY" && sets[0].StabilityStatus == "STEADY_STATE" && sets[0].RunningCount == service.DesiredCount
}

// outcomeOf explains a deployment that ECS failed, or that is no longer PRIMARY.
func outcomeOf(primary, ours deployment) (rollout.State, string) {
	reason := strings.TrimSuffix(ours.RolloutStateReason, ".")
	switch {
	case primary.Id == ours.Id:
		return rollout.Failed, cmp.Or(reason, "ECS marked the deployment as failed")
	case ours.RolloutState == "FAILED":
		return rollout.RolledBack, strings.TrimPrefix(reason+"; ECS rolled back to "+resource.ShortName(primary.TaskDefinition), "; ")
	case primary.isRollback():
		return rollout.RolledBack, "ECS rolled back to " + resource.ShortName(primary.TaskDefinition)
	}
	return rollout.Failed, "another deployment replaced this one"
}

// isPastHope goes by the user's circuit breaker. Once a task has run, only ECS knows whether the count was reset.
func (g goal) isPastHope(o observation, e evidence) bool {
	breaker := o.service.DeploymentConfiguration.DeploymentCircuitBreaker
	isLeftToECS := breaker.resets() && o.ran && e.ours.RolloutState == "IN_PROGRESS"
	return !isLeftToECS && e.failures >= breaker.threshold(o.service.DesiredCount)
}

func (e evidence) isUnplaced() bool {
	return e.failures <= 0 && strings.Contains(e.complaint.Message, "unable to place")
}

func (g goal) findsNoRoom(o observation, e evidence) bool {
	if !e.isUnplaced() || e.makingRoom || e.ours.PendingCount > 0 || o.service.Events[0] != e.complaint {
		return false
	}
	return o.now.Sub(e.complaint.CreatedAt) >= placementPatience && o.now.Sub(g.started) >= placementPatience
}

// isOnSchedule needs evidence of health: ECS is baking the new tasks, or has trusted them enough to retire old ones.
func (g goal) isOnSchedule(o observation, e evidence) bool {
	config := o.service.DeploymentConfiguration
	atCount := e.ours.RunningCount >= o.service.DesiredCount
	if g.kind() != deploying || e.ours.RunningCount == 0 || !atCount && (len(e.failed) > 0 || e.complaint.Message != "") {
		return false
	}
	if len(e.failed) > 0 && (o.upSince.IsZero() || o.now.Sub(o.upSince) < e.proof) && e.proof > 0 {
		return false
	}
	isBaking := config.planned() > 0 && o.now.Sub(e.ours.CreatedAt) < config.planned()+slack
	isAlone := o.service.RunningCount == e.ours.RunningCount && len(e.failed)+e.ours.FailedTasks == 0 && o.now.Sub(e.ours.CreatedAt) < slack
	return atCount && (isBaking || isAlone || len(config.LifecycleHooks) > 0) || o.now.Sub(o.advanced) < slack
}

func (g goal) progress(service serviceState, ours deployment) string {
	if len(service.TaskSets) > 0 {
		ours = deployment{RunningCount: service.RunningCount, PendingCount: service.PendingCount}
	} else if ours.Id == "" {
		return "the change not visible yet"
	}
	line := fmt.Sprintf("%d/%d running", ours.RunningCount, service.DesiredCount)
	if ours.PendingCount > 0 {
		line += fmt.Sprintf(", %d starting", ours.PendingCount)
	}
	if old := service.RunningCount - ours.RunningCount; old > 0 {
		line += fmt.Sprintf(", %d old", old)
	}
	if hasArrived(service, ours) && g.awaitsHealth(service) {
		line += ", not yet steady"
	}
	return line
}
