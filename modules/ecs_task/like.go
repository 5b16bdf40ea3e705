package ecstask

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// readLikeness returns the members of RunTask that like_service stands for, and takes its revision unless the task names one.
func (p *planner) readLikeness(ctx context.Context) (document.Doc, error) {
	if p.LikeService == "" {
		return nil, nil
	}
	what := ecs.NameInCluster("service", p.LikeService, p.Cluster)
	service, err := p.ecs.FindService(ctx, p.Cluster, p.LikeService)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading %s, for like_service: %w", what, err)
	case service.String("status") != "ACTIVE":
		return nil, p.task.Unmet(fmt.Errorf("like_service names %s, which does not exist", what))
	}
	// Under an external controller, these are on the task set.
	for _, set := range service.Docs("taskSets") {
		if set.String("status") == "PRIMARY" {
			service = diff.Overlay(set, service)
		}
	}
	p.TaskDefinition = cmp.Or(p.TaskDefinition, service.String("taskDefinition"))
	if p.TaskDefinition == "" {
		return nil, fmt.Errorf("like_service names %s, which runs no task definition", what)
	}
	likeness := service.Pick("networkConfiguration")
	if p.Operation == "run" && p.LaunchType == "" && len(p.CapacityProviderStrategy) == 0 {
		likeness = service.Pick("networkConfiguration", "launchType", "capacityProviderStrategy", "platformVersion")
	}
	// A constraint on instances is part of where the service can run; distinctInstance is about its own tasks.
	for _, constraint := range service.Docs("placementConstraints") {
		if constraint.String("type") == "memberOf" && p.Operation == "run" && p.LaunchType != "FARGATE" {
			likeness["placementConstraints"] = append(likeness.Docs("placementConstraints"), constraint)
		}
	}
	return diff.Rules{}.Normalize(likeness), nil
}

// checkGiven words its faults as Ansible does for required_if, which cannot say "unless like_service".
func (o options) checkGiven(task *ansible.Task) error {
	const missing = "%s but all of the following are missing: %s"
	switch {
	case task.Given("like_service") && (o.LikeService == "" || o.Operation == "stop"):
		return errors.New("like_service must not be empty, and does not apply to operation=stop")
	case o.LikeService != "":
	case o.LaunchType == "FARGATE" && o.Network == nil:
		return fmt.Errorf(missing, "launch_type is FARGATE", "network_configuration")
	case o.Operation != "stop" && !task.Given("task_definition"):
		return fmt.Errorf(missing, "operation is "+o.Operation, "task_definition")
	}
	if o.Operation == "stop" {
		return nil
	}
	return resource.RefuseEmpty(task, "task_definition", o.TaskDefinition)
}
