package ecsservice

import (
	"cmp"
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

var definitionForm = document.Form{
	Option: "definition", Request: schemas.CreateServiceRequest, Record: schemas.Service, Wrapper: "services",
	Implied: func(described document.Doc) document.Doc {
		implied := primaryDeployment(described).Pick(keptOnTheDeployment...)
		implied["cluster"] = described["clusterArn"]
		return implied
	},
}

// purgeable maps the lists that an empty value leaves alone to their options.
var purgeable = map[string]string{
	"loadBalancers": "load_balancers", "serviceRegistries": "service_registries", "placementConstraints": "placement_constraints",
	"placementStrategy": "placement_strategy", "capacityProviderStrategy": "capacity_provider_strategy",
}

// readDefinition takes from `definition` what has no place among the service's settings, and returns those.
func (o *options) readDefinition() (document.Doc, error) {
	if o.Definition == nil {
		return nil, nil
	}
	settings, tags, err := definitionForm.Read(o.Definition)
	if o.State == "present" { // A file alone must not say what to delete.
		o.Name = cmp.Or(o.Name, settings.String("serviceName"))
	}
	o.Cluster = cmp.Or(o.Cluster, settings.String("cluster"))
	o.ClientToken = cmp.Or(o.ClientToken, settings.String("clientToken"))
	o.firstRevision = settings.String("taskDefinition")
	if o.RollbackFrom == "" && o.BasedOn == "" {
		o.TaskDefinition = cmp.Or(o.TaskDefinition, o.firstRevision)
	}
	o.Tagging = o.Under(tags)
	for _, key := range []string{"serviceName", "cluster", "clientToken", "taskDefinition"} {
		delete(settings, key)
	}
	return settings, err
}

// onTopOf lays the members that the options give over the settings of a definition.
func onTopOf(task *ansible.Task, settings, given document.Doc) document.Doc {
	if settings == nil {
		return given
	}
	maps.DeleteFunc(settings, func(key string, _ any) bool { return purgeable[key] != "" && len(settings.Docs(key)) == 0 })
	// A purge removes what nothing lists, so it spares the definition's.
	maps.DeleteFunc(given, func(key string, _ any) bool {
		return purgeable[key] != "" && settings[key] != nil && !task.Given(purgeable[key])
	})
	if given["launchType"] != nil {
		delete(settings, "capacityProviderStrategy")
	}
	if given["launchType"] != nil && given["launchType"] != "FARGATE" {
		delete(settings, "platformVersion")
	}
	if given["capacityProviderStrategy"] != nil || settings["capacityProviderStrategy"] != nil {
		delete(settings, "launchType")
	}
	if cmp.Or(given["schedulingStrategy"], settings["schedulingStrategy"]) == "DAEMON" { // Its count is only what ECS saw.
		delete(settings, "desiredCount")
	}
	return diff.Overlay(settings, given)
}
