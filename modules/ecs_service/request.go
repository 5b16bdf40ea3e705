package ecsservice

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

func (p *planner) wanted(ctx context.Context) (document.Doc, error) {
	network, err := p.ecs.NetworkConfiguration(ctx, p.task, p.Network)
	if err != nil {
		return nil, err
	}
	request := document.NewRequest(schemas.CreateServiceRequest)
	request.Set("taskDefinition", "task_definition", p.TaskDefinition)
	request.Set("networkConfiguration", "network_configuration", network)
	lookedUp, err := request.Doc()
	return diff.Overlay(p.request, lookedUp), err
}

// members maps the options that the task gives to CreateService's members.
// UpdateService uses the same names.
func (o options) members() (document.Doc, error) {
	request := document.NewRequest(schemas.CreateServiceRequest)
	request.Set("desiredCount", "desired_count", o.DesiredCount)
	request.Set("launchType", "launch_type", o.LaunchType)
	request.Set("capacityProviderStrategy", "capacity_provider_strategy", unlessEmpty(o.CapacityProviderStrategy, false))
	request.Set("platformVersion", "platform_version", o.PlatformVersion)
	request.Set("schedulingStrategy", "scheduling_strategy", o.SchedulingStrategy)
	request.Set("loadBalancers", "load_balancers", unlessEmpty(o.LoadBalancers, o.PurgeLoadBalancers))
	request.Set("role", "role", o.Role)
	request.Set("healthCheckGracePeriodSeconds", "health_check_grace_period_seconds", o.HealthCheckGracePeriod)
	request.Set("serviceRegistries", "service_registries", unlessEmpty(o.ServiceRegistries, o.PurgeServiceRegistries))
	request.Set("serviceConnectConfiguration", "service_connect_configuration", o.ServiceConnect)
	request.Set("volumeConfigurations", "volume_configurations", o.VolumeConfigurations)
	request.Set("vpcLatticeConfigurations", "vpc_lattice_configurations", o.VPCLatticeConfigurations)
	request.Set("gatewayConnectors", "gateway_connectors", o.GatewayConnectors)
	request.Set("monitoring", "monitoring", o.Monitoring)
	request.Set("deploymentConfiguration", "deployment_configuration", o.DeploymentConfiguration)
	request.Set("deploymentController", "deployment_controller", o.DeploymentController)
	request.Set("availabilityZoneRebalancing", "availability_zone_rebalancing", o.ZoneRebalancing)
	request.Set("placementConstraints", "placement_constraints", unlessEmpty(o.PlacementConstraints, o.PurgePlacementConstraints))
	request.Set("placementStrategy", "placement_strategy", unlessEmpty(o.PlacementStrategy, o.PurgePlacementStrategy))
	request.Set("enableExecuteCommand", "enable_execute_command", o.EnableExecuteCommand)
	request.Set("enableECSManagedTags", "enable_ecs_managed_tags", o.EnableManagedTags)
	request.Set("propagateTags", "propagate_tags", o.PropagateTags)
	return request.Doc()
}

// unlessEmpty makes an empty list mean "leave alone", or with purge "remove".
func unlessEmpty[T any](list []T, purge bool) []T {
	switch {
	case len(list) > 0:
		return list
	case purge:
		return []T{}
	}
	return nil
}

// completeDeployment fills in the members that ECS requires once their parent is there.
func completeDeployment(service document.Doc) {
	for _, part := range []string{"deploymentCircuitBreaker", "alarms"} {
		if settings := service.Doc("deploymentConfiguration." + part); settings != nil {
			settings["enable"], settings["rollback"] = settings.Bool("enable"), settings.Bool("rollback")
			if part == "alarms" && settings["alarmNames"] == nil {
				settings["alarmNames"] = []any{}
			}
		}
	}
}

// dropDaemonCount leaves the count of a DAEMON service to ECS, which refuses one.
func (p *planner) dropDaemonCount(wanted document.Doc) {
	if wanted["desiredCount"] != nil {
		p.task.Warn("desired_count does not apply to %s: a DAEMON service runs one task on each instance", p.what)
		delete(wanted, "desiredCount")
	}
}

// checkNotEmpty comes before a definition can stand in for an option that a template has left empty.
func (o options) checkNotEmpty(task *ansible.Task) error {
	faults := []error{resource.RefuseEmpty(task, "name", o.Name), resource.RefuseEmpty(task, "cluster", o.Cluster)}
	if o.State == "present" {
		faults = append(faults, resource.RefuseEmpty(task, "task_definition", o.TaskDefinition), resource.RefuseEmpty(task, "rollback_from", o.RollbackFrom))
	}
	return errors.Join(faults...)
}

func (o options) checkNames(task *ansible.Task) error {
	var faults document.Faults
	faults.If(o.Name == "" && !task.Given("name", "service"), "name is required, unless state is present and definition has a serviceName")
	faults.If(o.LaunchType == "FARGATE" && o.Network == nil && o.Definition == nil, "launch_type is FARGATE but all of the following are missing: network_configuration")
	if o.RollbackFrom != "" && !ecs.HasRevision(o.RollbackFrom) && !isNumber(o.RollbackFrom) { // A bare family would go back and forth on every run.
		faults = append(faults, fmt.Errorf("rollback_from must name a revision, such as %s:7", o.RollbackFrom))
	}
	// The image repository/web:4 would pass for the revision web:4.
	faults.If(strings.Contains(o.RollbackFrom, "/") && !strings.HasPrefix(o.RollbackFrom, "arn:"),
		"rollback_from takes a revision's number or ARN, not an image: ecs_service_info with history lists the revisions and their images")
	faults = append(faults, o.CheckBasedOn())
	if o.State != "present" && (o.Given() || o.RollbackFrom != "") {
		task.Warn("images, variables and rollback_from do not apply to state=%s", o.State)
	}
	return errors.Join(faults...)
}
