package launch

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// readService returns the settings of the service in like_service, or nil if there is none.
func (r *Run) readService(ctx context.Context) (document.Doc, error) {
	if r.options.LikeService == "" {
		return nil, nil
	}
	what := ecs.NameInCluster("service", r.options.LikeService, r.site.Cluster)
	service, err := r.site.ECS.FindService(ctx, r.site.Cluster, r.options.LikeService)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading %s, for like_service: %w", what, err)
	case service.String("status") != "ACTIVE" && r.site.Task.CheckMode() && r.site.Task.Predicted(what) != "":
		return nil, nil
	case service.String("status") != "ACTIVE":
		return nil, r.site.Task.Unmet(fmt.Errorf("like_service names %s, which does not exist", what))
	}
	resource.NoteSecrets(r.site.Task, service)
	// Under an external controller, the settings are on the task set.
	service = diff.Overlay(primary(service.Docs("taskSets")), service)
	service = diff.Overlay(service, primary(service.Docs("deployments")).Pick("volumeConfigurations", "serviceConnectConfiguration"))
	if r.options.TaskDefinition == "" && service.String("taskDefinition") == "" {
		return nil, fmt.Errorf("like_service names %s, which runs no task definition", what)
	}
	if service.Bool("serviceConnectConfiguration.enabled") {
		r.site.Task.Warn("%s uses Service Connect, which ECS gives only to a service's own tasks: this task cannot resolve its names", what)
	}
	return service, nil
}

func primary(parts []document.Doc) document.Doc {
	if at := slices.IndexFunc(parts, func(part document.Doc) bool { return part.String("status") == "PRIMARY" }); at >= 0 {
		return parts[at]
	}
	return nil
}

// likeness returns the members of RunTask that put a task where a service's tasks are.
func (r *Run) likeness(service document.Doc) document.Doc {
	likeness := service.Pick("networkConfiguration")
	if !r.site.IsPlaced && r.options.LaunchType == "" && len(r.options.CapacityProviderStrategy) == 0 {
		likeness = service.Pick("networkConfiguration", "launchType", "capacityProviderStrategy", "platformVersion")
	}
	// A constraint on instances is part of where the service can run; distinctInstance is about its own tasks.
	for _, constraint := range service.Docs("placementConstraints") {
		if constraint.String("type") == "memberOf" && !r.site.IsPlaced && r.options.LaunchType != "FARGATE" {
			likeness["placementConstraints"] = append(likeness.Docs("placementConstraints"), constraint)
		}
	}
	return diff.Rules{}.Normalize(likeness)
}

// volumes returns, as RunTask takes them, those of a service's launch-time volumes that a definition has. A nil definition has all.
func volumes(service, definition document.Doc) (configurations []document.Doc) {
	for _, volume := range service.Docs("volumeConfigurations") {
		isIt := func(own document.Doc) bool { return own["name"] == volume["name"] && own.Bool("configuredAtLaunch") }
		if definition != nil && !slices.ContainsFunc(definition.Docs("volumes"), isIt) {
			continue
		}
		disk := document.Settable(schemas.TaskManagedEBSVolumeConfiguration, volume.Doc("managedEBSVolume"))
		for _, tagging := range disk.Docs("tagSpecifications") {
			if tagging["propagateTags"] == "SERVICE" { // The task has no service to take tags from.
				delete(tagging, "propagateTags")
			}
		}
		configurations = append(configurations, document.Doc{"name": volume["name"], "managedEBSVolume": disk})
	}
	return configurations
}
