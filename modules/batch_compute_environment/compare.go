package batchcomputeenvironment

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

var defaults = map[string]any{
	"unmanagedvCpus": 0,
	"updatePolicy.jobExecutionTimeoutMinutes":                 30,
	"updatePolicy.terminateJobsOnUpdate":                      false,
	"ecsSettings.containerInsights":                           "DISABLED",
	"computeResources.allocationStrategy":                     "BEST_FIT",
	"computeResources.bidPercentage":                          0,
	"computeResources.imageId":                                "",
	"computeResources.ec2KeyPair":                             "",
	"computeResources.placementGroup":                         "",
	"computeResources.ec2Configuration.imageIdOverride":       "",
	"computeResources.launchTemplate.launchTemplateId":        "",
	"computeResources.launchTemplate.launchTemplateName":      "",
	"computeResources.launchTemplate.version":                 "$Default",
	"computeResources.launchTemplate.overrides.version":       "$Default",
	"computeResources.scalingPolicy.minScaleDownDelayMinutes": 0,
	managedTemplate + ".capacityOptionType":                   "ON_DEMAND",
	managedTemplate + ".fipsEnabled":                          false,
}

// upperCaseChoices undoes the spelling of whoever made the environment: Batch takes these in any case, and echoes it.
func upperCaseChoices(environment document.Doc) {
	for _, part := range []document.Doc{environment, environment.Doc("computeResources")} {
		for key := range part.Pick("type", "state", "allocationStrategy") {
			part[key] = strings.ToUpper(part.String(key))
		}
	}
}

var namesOrARNs = resource.NamePaths{"serviceRole", "computeResources.instanceRole", "computeResources.spotIamFleetRole"}

func sameness(environment document.Doc) diff.Rules {
	rules := diff.Rules{
		Defaults: defaults,
		Sets: []string{
			"computeResources.subnets", "computeResources.securityGroupIds", "computeResources.ec2Configuration",
			"computeResources.launchTemplate.overrides", "computeResources.launchTemplate.overrides.targetInstanceTypes",
			managedTemplate + ".networkConfiguration.subnets", managedTemplate + ".networkConfiguration.securityGroups",
		},
	}
	ranking := []string{"BEST_FIT_PROGRESSIVE_ORDERED", "SPOT_CAPACITY_OPTIMIZED_PRIORITIZED"}
	if !slices.Contains(ranking, environment.String("computeResources.allocationStrategy")) {
		rules.Sets = append(rules.Sets, "computeResources.instanceTypes")
	}
	return rules
}

// settings returns what can be set of an environment, normalised.
func settings(environment document.Doc) document.Doc {
	environment = diff.Overlay(environment, nil)
	upperCaseChoices(environment)
	return sameness(environment).Normalize(environment.Pick("type", "state", "serviceRole", "unmanagedvCpus", "updatePolicy", "ecsSettings", "eksConfiguration", "computeResources", "tags"))
}

// apply returns current as it would be with the wanted settings. What means the same keeps Batch's spelling.
func apply(current, wanted document.Doc) document.Doc {
	next := document.Doc(namesOrARNs.Respell(diff.Overlay(current, wanted), current))
	had, given, resources := current.Doc("computeResources"), wanted.Doc("computeResources"), next.Doc("computeResources")
	if resources == nil {
		return next
	}
	// An update replaces these whole.
	maps.Copy(resources, diff.Overlay(document.Doc{}, given.Pick("tags", "capacityTags", "launchTemplate")))
	// Batch's own scaling moves this one.
	delete(resources, "desiredvCpus")
	maps.Copy(resources, had.Pick("desiredvCpus"))
	completeTemplate(resources.Doc("launchTemplate"), had.Doc("launchTemplate"))
	for _, image := range resources.Docs("ec2Configuration") {
		completeImage(image, had)
	}
	return next
}

// keepTemplateSettings gives the task's launch template what it leaves out, unless it names another one or none. An update replaces it whole.
func keepTemplateSettings(given, had document.Doc) {
	names := given.Pick("launchTemplateId", "launchTemplateName")
	if given == nil || !diff.Equal(names, had.Pick(slices.Collect(maps.Keys(names))...)) || names["launchTemplateId"] == "" {
		return
	}
	kept := had.Pick("version", "overrides", "userdataType")
	if len(names) == 0 && had.String("launchTemplateId") != "" { // Batch takes only one of the two.
		kept["launchTemplateId"] = had["launchTemplateId"]
	} else if len(names) == 0 {
		kept["launchTemplateName"] = had["launchTemplateName"]
	}
	maps.Copy(given, diff.Overlay(kept, given))
}

// completeTemplate adds what Batch reports beside the name or id of the same launch template.
func completeTemplate(template, had document.Doc) {
	same := func(key string) bool { return template.String(key) != "" && template[key] == had[key] }
	if same("launchTemplateId") || same("launchTemplateName") {
		maps.Copy(template, diff.Overlay(had.Pick("launchTemplateId", "launchTemplateName", "userdataType"), template))
	}
}

// completeImage adds what Batch fills into an entry of ec2Configuration by itself.
func completeImage(image, had document.Doc) {
	for _, old := range had.Docs("ec2Configuration") {
		if old["imageType"] != image["imageType"] {
			continue
		}
		filled := old.Pick("batchImageStatus", "imageKubernetesVersion")
		if old["imageIdOverride"] == had["imageId"] {
			filled["imageIdOverride"] = old["imageIdOverride"]
		}
		maps.Copy(image, diff.Overlay(filled, image))
	}
}

// changes returns the request that gives current the wanted settings. It is empty if current has them.
func changes(current, wanted document.Doc) document.Doc {
	next := apply(current, wanted)
	before, after := settings(current), settings(next)
	request := next.Pick(diff.Keys(before, after)...)
	if request["computeResources"] != nil {
		members := diff.Keys(before.Doc("computeResources"), after.Doc("computeResources"))
		request["computeResources"] = wanted.Doc("computeResources").Pick(members...)
	}
	return request
}

func hasLinkedRole(environment document.Doc) bool {
	role := environment.String("serviceRole")
	return role == "" || resource.ShortName(role) == "AWSServiceRoleForBatch"
}

// replacing returns the changed members of computeResources that make Batch replace the instances.
func replacing(current, request document.Doc) []string {
	if !hasOwnInstances(current.Doc("computeResources")) {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(request.Doc("computeResources"))), func(member string) bool {
		return slices.Contains([]string{"minvCpus", "maxvCpus", "desiredvCpus", "scalingPolicy"}, member)
	})
}

// obstacle says why Batch cannot replace the environment's instances, or returns "".
func obstacle(current document.Doc) string {
	switch {
	case !hasLinkedRole(current):
		return "its service_role is not the service-linked role"
	case isBestFit(current.Doc("computeResources")):
		return "its allocation_strategy is BEST_FIT"
	}
	return ""
}

// checkInPlace fails, naming the options, if UpdateComputeEnvironment cannot carry out request.
func checkInPlace(current, request document.Doc) error {
	had, resources := current.Doc("computeResources"), request.Doc("computeResources")
	switch members := replacing(current, request); {
	case request["type"] != nil:
		return fmt.Errorf("type cannot change from %s to %s", current["type"], request["type"])
	case request["serviceRole"] != nil && hasLinkedRole(current) != hasLinkedRole(request):
		return errors.New("service_role cannot change between the service-linked role and another")
	case resources["type"] != nil && (isFargate(had) != isFargate(resources) || hasOwnInstances(had) != hasOwnInstances(resources)):
		return fmt.Errorf("compute_resource_type cannot change from %s to %s", had["type"], resources["type"])
	case resources["spotIamFleetRole"] != nil:
		return errors.New("spot_iam_fleet_role cannot change")
	case resources["allocationStrategy"] == "BEST_FIT":
		return errors.New("allocation_strategy cannot change to BEST_FIT")
	case len(members) > 0 && obstacle(current) != "":
		return fmt.Errorf("%s cannot change, because %s", optionsOf(members), obstacle(current))
	}
	return nil
}

// differOnlyInKeyStyle reports whether tags are the wanted ones with their snake_case keys in camelCase.
func differOnlyInKeyStyle(tags, wanted map[string]string) bool {
	camel := map[string]string{}
	for key, value := range wanted {
		for old := range tags {
			if strings.Contains(key, "_") && strings.EqualFold(old, strings.ReplaceAll(key, "_", "")) {
				key = old
			}
		}
		camel[key] = value
	}
	return maps.Equal(tags, camel) && !maps.Equal(tags, wanted)
}
