package ecsservice

import (
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// movedByCodeDeploy is what a CodeDeploy deployment changes in a service.
var movedByCodeDeploy = []string{
	"taskDefinition", "loadBalancers", "networkConfiguration", "platformVersion", "capacityProviderStrategy", "launchType",
}

// acceptMoved takes out of wanted what ECS or CodeDeploy has changed by itself, and no update could put back.
func (p *planner) acceptMoved(current, wanted document.Doc) {
	// ECS does this when a service's load balancers are updated.
	if wanted["role"] != nil && wanted["role"] != current["role"] && resource.ShortName(current.String("role")) == "AWSServiceRoleForECS" {
		p.task.Warn("role does not apply to %s, which ECS runs with its service-linked role", p.what)
		delete(wanted, "role")
	}
	controller := controllerAfter(current, wanted)
	if controller != "ECS" && wanted["platformVersion"] == "LATEST" { // Such a service shows the number behind it.
		delete(wanted, "platformVersion")
	}
	if controller != "CODE_DEPLOY" || current.String("deploymentController.type") != controller {
		return
	}
	for _, key := range movedByCodeDeploy {
		isSame := diff.Equal(sameness.Normalize(current.Pick(key)), sameness.Normalize(wanted.Pick(key)))
		if wanted[key] == nil || isSame || p.isTasksOwnChange(key, current) {
			continue
		}
		p.task.Warn("%s of %s differs from the task and is left as it is: only a CodeDeploy deployment changes it", document.SnakeKey(key), p.what)
		delete(wanted, key)
	}
}

func controllerAfter(current, change document.Doc) string {
	return document.Doc(diff.Overlay(current, change)).String("deploymentController.type")
}

// isTasksOwnChange reports whether a difference comes from the task rather than from CodeDeploy.
// A task that names a later revision wants a deployment, and must not pass without one.
func (p *planner) isTasksOwnChange(key string, current document.Doc) bool {
	switch key {
	case "launchType": // CodeDeploy only trades it for a strategy.
		return current["launchType"] != nil
	case "taskDefinition":
		family, revision := resource.SplitRevision(p.TaskDefinition)
		runningFamily, runningRevision := resource.SplitRevision(current.String(key))
		return family == runningFamily && revision > runningRevision || p.Given() || p.RollbackFrom != ""
	}
	return false
}
