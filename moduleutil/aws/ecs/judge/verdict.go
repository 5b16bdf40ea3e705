package judge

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
	// healthCheckTime is how long a load balancer or a container's check usually takes to find a task unhealthy.
	healthCheckTime = 3 * time.Minute
	// slack is how long a healthy deployment may take over one step, such as draining a task or starting new ones.
	slack = 10 * time.Minute
)

// Judge says how a rollout stands, and whether it would help to know about the running tasks.
func (g Goal) Judge(o Observation) (_ rollout.Verdict, needsRunningTasks bool) {
	e := g.gather(o)
	verdict := rollout.Verdict{Progress: g.progress(o.Service, e.ours), OnSchedule: g.isOnSchedule(o, e), FailedTasks: e.failed}
	if g.kind() == deploying {
		verdict.Planned = o.Service.DeploymentConfiguration.planned()
	}
	for _, event := range slices.Backward(g.recentEvents(o.Service)) {
		if g.kind() == deploying || !event.CreatedAt.Before(g.Started) || event == e.complaint {
			verdict.Events = append(verdict.Events, event.Message)
		}
	}
	var consequence string
	verdict.State, consequence = g.decide(o, e)
	if verdict.State == rollout.Completed {
		verdict.FailedTasks = e.failed[:min(max(e.failures, 0), len(e.failed))]
	}
	cause := cmp.Or(e.cause, e.complaint.Message)
	if e.isUnplaced() && !e.lacksCapacity() {
		cause = "no instance fits: " + e.complaint.Message
	}
	verdict.Cause = strings.Trim(cause+"; "+consequence, "; ")
	return verdict, e.proof > 0 || e.protected > 0
}

// decide is the last step of a verdict.
func (g Goal) decide(o Observation, e evidence) (state rollout.State, consequence string) {
	service := o.Service
	switch {
	case g.isStale(o, e):
	case service.Status != "ACTIVE":
		return rollout.Failed, "the service was deleted"
	case g.kind() == external:
		if taskSetsAreSteady(service) {
			return rollout.Completed, ""
		}
	case e.ours.Status != "PRIMARY" || e.ours.RolloutState == "FAILED":
		return outcomeOf(service.Primary(), e.ours)
	case hasArrived(service, e.ours) && !g.awaitsHealth(service) && o.hasBeenUpFor(e.proof), g.awaitsOnlyProtectedTasks(o, e):
		return rollout.Completed, ""
	case g.isPastHope(o, e):
		return rollout.Failed, fmt.Sprintf("%d tasks have failed", e.failures)
	case g.findsNoRoom(o, e):
		return rollout.Failed, ""
	}
	return rollout.InProgress, ""
}

// isStale recognises a read from before the write.
func (g Goal) isStale(o Observation, e evidence) bool {
	young := o.Now.Sub(g.Started) < readLag
	primary, created := o.Service.Primary(), g.Deployment.CreatedAt
	switch {
	case o.Service.Status != "ACTIVE":
		// A deleted service is still described, so one that is missing is a read from before the create.
		return young && (!o.Seen || o.Service.Status == "" || o.Service.CreatedAt.Before(g.Born))
	case young && g.OldCount != nil && o.Service.DesiredCount == *g.OldCount, young && g.Stopped != "" && primary.Id == g.Stopped:
		return true
	case g.kind() == external || e.ours.Id != "":
		return false
	}
	// Our deployment has not reached the list yet, unless it has left it.
	return !primary.CreatedAt.After(created) && (!o.Seen && young || !primary.UpdatedAt.After(created))
}

func (o Observation) hasBeenUpFor(proof time.Duration) bool {
	return proof == 0 || !o.UpSince.IsZero() && o.Now.Sub(o.UpSince) >= proof
}

// hasArrived lets old tasks stay only where ECS has called the deployment complete and is set to remove them later.
func hasArrived(service Service, ours Deployment) bool {
	desired := service.DesiredCount
	switch {
	case service.PendingCount > 0 || ours.RunningCount != desired:
		return false
	case ours.RolloutState == "": // Behind a Classic Load Balancer.
		return len(service.Deployments) == 1 && service.RunningCount == desired
	}
	hasOlderDeployment := len(service.Deployments) > 1
	return ours.RolloutState == "COMPLETED" && (service.RunningCount == desired || hasOlderDeployment)
}

// awaitsOnlyProtectedTasks reports whether all that is left is tasks under scale-in protection, which may stay for days.
// ECS then says nothing of the health of the new ones, so they must have lasted long enough to fail their checks.
func (g Goal) awaitsOnlyProtectedTasks(o Observation, e evidence) bool {
	service, config := o.Service, o.Service.DeploymentConfiguration
	surplus := service.RunningCount - service.DesiredCount
	if surplus <= 0 || surplus > e.protected || e.ours.RunningCount < service.DesiredCount || service.PendingCount > 0 {
		return false
	}
	proof := time.Duration(service.HealthCheckGracePeriodSeconds)*time.Second + healthCheckTime
	if o.AreHealthy && len(service.LoadBalancers) == 0 {
		proof = 0
	}
	if g.kind() == deploying && o.Now.Sub(e.ours.CreatedAt) < config.planned() {
		return false
	}
	return o.hasBeenUpFor(max(proof, e.proof))
}

// awaitsHealth reports whether tasks have started outside a deployment and are not known to be healthy.
// They count as running at once; only the steady-state event tells of their health checks.
func (g Goal) awaitsHealth(service Service) bool {
	started, steady := slices.IndexFunc(service.Events, event.isStart), slices.IndexFunc(service.Events, event.isSteadyState)
	isUnproven := started >= 0 && (started < steady || steady < 0 && slices.ContainsFunc(service.Events, event.isComplaint))
	return isUnproven && (g.kind() == settling || g.Deployment.RolloutState == "")
}

func taskSetsAreSteady(service Service) bool {
	sets := service.TaskSets
	if len(sets) == 0 { // An external controller has yet to make one; ECS has nothing to do.
		return service.DeploymentController.Type == "EXTERNAL"
	}
	return len(sets) == 1 && sets[0].Status == "PRIMARY" && sets[0].StabilityStatus == "STEADY_STATE" && sets[0].RunningCount == service.DesiredCount
}

// outcomeOf explains a deployment that ECS failed, or that is no longer PRIMARY.
func outcomeOf(primary, ours Deployment) (rollout.State, string) {
	reason := strings.TrimSuffix(ours.RolloutStateReason, ".")
	switch {
	case primary.Id == ours.Id:
		return rollout.Failed, cmp.Or(reason, "ECS marked the deployment as failed")
	case ours.RolloutState == "FAILED":
		return rollout.RolledBack, strings.TrimPrefix(reason+"; ECS rolled back to "+resource.ShortName(primary.TaskDefinition), "; ")
	case primary.IsRollback():
		return rollout.RolledBack, "ECS rolled back to " + resource.ShortName(primary.TaskDefinition)
	}
	return rollout.Failed, "another deployment replaced this one"
}

// isPastHope goes by the user's circuit breaker. Once a task has run, only ECS knows whether the count was reset.
func (g Goal) isPastHope(o Observation, e evidence) bool {
	breaker := o.Service.DeploymentConfiguration.DeploymentCircuitBreaker
	isLeftToECS := breaker.resets() && o.Ran && e.ours.RolloutState == "IN_PROGRESS"
	return !isLeftToECS && e.failures >= breaker.threshold(o.Service.DesiredCount)
}

func (e evidence) isUnplaced() bool {
	return e.failures <= 0 && strings.Contains(e.complaint.Message, "unable to place")
}

// lacksCapacity tells a passing shortage, of Fargate above all, from a cluster that is too small.
func (e evidence) lacksCapacity() bool {
	return strings.Contains(e.complaint.Message, "Capacity is unavailable")
}

// awaitsRoom reports whether a task that finds no room is left to ECS, which keeps trying, until the deadline.
func (g Goal) awaitsRoom(e evidence) bool { return g.HasDeadline || e.lacksCapacity() }

func (g Goal) findsNoRoom(o Observation, e evidence) bool {
	if !e.isUnplaced() || g.awaitsRoom(e) || e.makingRoom || e.ours.PendingCount > 0 || o.Service.Events[0] != e.complaint {
		return false
	}
	return o.Now.Sub(e.complaint.CreatedAt) >= placementPatience && o.Now.Sub(g.Started) >= placementPatience
}

// isOnSchedule needs evidence of health: ECS is baking the new tasks, or has trusted them enough to retire old ones.
func (g Goal) isOnSchedule(o Observation, e evidence) bool {
	config := o.Service.DeploymentConfiguration
	atCount := e.ours.RunningCount >= o.Service.DesiredCount
	hasTrouble := len(e.failed) > 0 || e.complaint.Message != "" || o.Stopped == nil && e.ours.FailedTasks > 0
	if g.kind() != deploying || e.ours.RunningCount == 0 || !atCount && hasTrouble {
		return false
	}
	if len(e.failed) > 0 && (o.UpSince.IsZero() || o.Now.Sub(o.UpSince) < e.proof) && e.proof > 0 {
		return false
	}
	if e.protected > 0 && o.Stopped != nil && len(e.failed) == 0 {
		return true
	}
	isBaking := config.planned() > 0 && o.Now.Sub(e.ours.CreatedAt) < config.planned()+slack
	isAlone := o.Service.RunningCount == e.ours.RunningCount && len(e.failed)+e.ours.FailedTasks == 0 && o.Now.Sub(e.ours.CreatedAt) < slack
	return atCount && (isBaking || isAlone || len(config.LifecycleHooks) > 0) || o.Now.Sub(o.Advanced) < slack
}

func (g Goal) progress(service Service, ours Deployment) string {
	if len(service.TaskSets) > 0 {
		ours = Deployment{RunningCount: service.RunningCount, PendingCount: service.PendingCount}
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
