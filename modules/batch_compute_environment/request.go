package batchcomputeenvironment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
)

// fargateFields are all the compute resources that Fargate has.
var fargateFields = []string{"type", "maxvCpus", "subnets", "securityGroupIds"}

// wanted returns the options that were given, in the form of Batch's record of an environment.
func (o options) wanted() (document.Doc, error) {
	if o.EC2Configuration != nil && len(o.EC2Configuration) == 0 {
		return nil, errors.New("ec2_configuration must not be empty: to drop a custom image, give just an image_type")
	}
	request := document.NewRequest(schemas.ComputeEnvironmentDetail)
	request.Set("type", "type", o.Type)
	request.Set("state", "compute_environment_state", o.EnvironmentState)
	request.Set("serviceRole", "service_role", o.ServiceRole)
	request.Set("unmanagedvCpus", "unmanagedv_cpus", o.UnmanagedvCPUs)
	request.Set("updatePolicy", "update_policy", o.UpdatePolicy)
	request.Set("ecsSettings", "ecs_settings", o.ECSSettings)
	request.Set("eksConfiguration", "eks_configuration", o.EKSConfiguration)
	environment, err := request.Doc()
	if err != nil {
		return nil, err
	}
	environment["computeResources"], err = o.resources()
	return environment, err
}

func (o options) resources() (document.Doc, error) {
	request := document.NewRequest(schemas.ComputeResource)
	for member, value := range map[string]any{
		"type": o.ResourceType, "maxvCpus": o.MaxvCPUs, "subnets": o.Subnets, "securityGroupIds": o.SecurityGroupIDs,
		"minvCpus": o.MinvCPUs, "desiredvCpus": o.DesiredvCPUs, "instanceTypes": o.InstanceTypes, "instanceRole": o.InstanceRole,
		"allocationStrategy": o.AllocationStrategy, "imageId": o.ImageID, "ec2Configuration": o.EC2Configuration,
		"ec2KeyPair": o.EC2KeyPair, "launchTemplate": o.LaunchTemplate, "placementGroup": o.PlacementGroup,
		"scalingPolicy": o.ScalingPolicy, "tags": o.InstanceTags, "bidPercentage": o.BidPercentage, "spotIamFleetRole": o.SpotFleetRole,
		"managedInstancesProvider": o.ManagedInstancesProvider, "capacityTags": o.CapacityTags,
	} {
		request.Set(member, optionOf(member), value)
	}
	resources, err := request.Doc()
	if err != nil {
		return nil, err
	}
	// An empty dict asks for a removal.
	for member, tags := range map[string]map[string]string{"tags": o.InstanceTags, "capacityTags": o.CapacityTags} {
		if tags != nil && len(tags) == 0 {
			resources[member] = document.Doc{}
		}
	}
	if o.LaunchTemplate != nil && len(o.LaunchTemplate) == 0 {
		resources["launchTemplate"] = document.Doc{"launchTemplateId": ""}
	}
	return resources, nil
}

// optionOf returns the option behind a member of computeResources.
func optionOf(member string) string {
	if member == "type" {
		return "compute_resource_type"
	}
	return document.SnakeKey(member)
}

func optionsOf(members []string) string {
	var names []string
	for _, member := range members {
		names = append(names, optionOf(member))
	}
	return strings.Join(names, ", ")
}

func isFargate(resources document.Doc) bool {
	return strings.HasPrefix(resources.String("type"), "FARGATE")
}

// hasOwnInstances reports whether Batch itself launches the instances, rather than Fargate or ECS.
func hasOwnInstances(resources document.Doc) bool {
	return !isFargate(resources) && resources.String("type") != "ECS_MANAGED_INSTANCES"
}

func isBestFit(resources document.Doc) bool {
	return cmp.Or(resources.String("allocationStrategy"), "BEST_FIT") == "BEST_FIT"
}

// checkApplicable fails on options that mean nothing for the kind of environment.
func checkApplicable(wanted, environment document.Doc) error {
	resources := wanted.Doc("computeResources")
	given := slices.Sorted(maps.Keys(settings(wanted).Doc("computeResources")))
	switch {
	case environment.String("type") == "UNMANAGED":
		return nil
	case wanted["unmanagedvCpus"] != nil:
		return errors.New("unmanagedv_cpus applies only to an UNMANAGED environment")
	case !isFargate(environment.Doc("computeResources")):
		return nil
	}
	given = slices.DeleteFunc(given, func(member string) bool { return slices.Contains(fargateFields, member) })
	if slices.Contains(given, "tags") {
		return fmt.Errorf("a Fargate environment has no instances, so leave out: %s (resource_tags tags the environment itself)", optionsOf(given))
	}
	if len(given) > 0 {
		return fmt.Errorf("a Fargate environment has no instances, so leave out: %s", optionsOf(given))
	}
	for _, member := range []string{"subnets", "securityGroupIds"} {
		if resources[member] != nil && len(resources.Strings(member)) == 0 {
			return fmt.Errorf("%s must not be empty on Fargate", optionOf(member))
		}
	}
	return nil
}

// missing returns the options without which Batch would not create the environment.
func missing(wanted document.Doc) []string {
	resources := wanted.Doc("computeResources")
	needed := []string{"type", "maxvCpus", "subnets"}
	switch {
	case wanted["type"] == nil:
		return []string{"type"}
	case wanted.String("type") == "UNMANAGED" && wanted["serviceRole"] == nil:
		return []string{"service_role"}
	case wanted.String("type") == "UNMANAGED":
		return nil
	case isFargate(resources):
		needed = fargateFields
	case !hasOwnInstances(resources):
		needed = []string{"maxvCpus", "managedInstancesProvider"}
	case resources.String("type") == "SPOT" && isBestFit(resources):
		needed = append(needed, "instanceRole", "instanceTypes", "spotIamFleetRole")
	case resources["type"] != nil:
		needed = append(needed, "instanceRole", "instanceTypes")
	}
	var names []string
	for _, member := range needed {
		if resources[member] == nil {
			names = append(names, optionOf(member))
		}
	}
	return names
}

func (o options) checkName() error {
	err := batch.CheckNameOrARN("compute_environment_name", o.Name)
	switch {
	case err == nil:
		return nil
	case len(o.Name) > 128:
		return fmt.Errorf("compute_environment_name %q exceeds 128 character limit: %w", o.Name, err)
	}
	return fmt.Errorf("Function compute_environment_name %s is invalid. %w", o.Name, err)
}
