// Create, change and delete an Amazon ECS service.
//
// Whatever UpdateService can change is changed in place, and only what differs
// is sent. A setting that the task leaves out is left as it is, so an omitted
// `desired_count` stays with the autoscaler. A setting that cannot be changed
// fails the task.
//
// Under CodeDeploy, a task definition, load balancers, network, platform version
// or capacity provider strategy that differs is left alone with a warning.
// Naming a later revision than the one that runs fails: deploy it with CodeDeploy.
//
// `images` and `variables` start from the revision that the service runs, or from `task_definition`
// if it is given. A revision is registered only if something differs, with every other field and tag.
//
// Options that say they are in the API's form take the keys of CreateService,
// in camelCase or snake_case. An unknown key is an error.
package ecsservice

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/choice"
	"longshore.containers/moduleutil/aws/ecs/verify"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/rollout"
)

// Module is ecs_service.
var Module = ansible.Module[options]{Name: "ecs_service", Validate: validate, Plan: plan}

// revisionOptions lets options embed a second type that is called Options.
type revisionOptions = choice.Options

type options struct {
	// Name of the service. With `state=present` it may come from `definition`.
	Name string `arg:"name" aliases:"service"`
	// `deleting` writes nothing: it waits until a service that was deleted is INACTIVE.
	State string `arg:"state,required" choices:"present,absent,deleting"`
	// Name or ARN of the cluster. Omitted, it is that of `definition`, or else `default`.
	Cluster string `arg:"cluster"`
	// A whole service, as a dict or JSON text: what `create-service` takes, what `describe-services` gives, or an ecspresso file.
	// Read-only keys and blanks are dropped, and the task's other options go on top. Each key counts as its option would:
	// take `desiredCount` out to leave the count to an autoscaler. `based_on` and `rollback_from` overrule its `taskDefinition`;
	// `images` and `variables` start from it, and stop if that would leave a newer revision's changes behind.
	Definition any `arg:"definition"`
	// `family:revision`, an ARN, or a family, which means its latest active revision.
	// Needed to create a service.
	TaskDefinition string `arg:"task_definition"`

	revisionOptions
	verify.Option

	// A revision to get away from: its number, `family:revision` or ARN. If the service runs it, it goes back to the last one
	// that completed before, and this one is deregistered unless it is in use. If the service has left it already, nothing is done.
	RollbackFrom string `arg:"rollback_from"`
	// Whether to fail rather than create the service. Check mode fails too, unless an earlier task would have created it.
	MustExist bool `arg:"must_exist" default:"false"`
	// Number of tasks. Omitted, a new service gets 1 and an existing one keeps its count.
	DesiredCount *int `arg:"desired_count"`
	// Where the tasks run. It cannot be changed, except to return from a capacity provider strategy.
	LaunchType string `arg:"launch_type" choices:"EC2,FARGATE,EXTERNAL"`
	// Capacity providers to run on, in the place of `launch_type`. Managed Instances need them. A change starts a deployment.
	CapacityProviderStrategy []ecs.ProviderShare `arg:"capacity_provider_strategy"`
	// Fargate platform version.
	PlatformVersion string `arg:"platform_version"`
	// `DAEMON` runs one task on each instance. It cannot be changed.
	SchedulingStrategy string `arg:"scheduling_strategy" choices:"DAEMON,REPLICA"`
	// Subnets and security groups, for the awsvpc network mode. Keys that are left out keep their values.
	Network *ecs.Network `arg:"network_configuration"`
	// Load balancers, in the API's form. An empty list changes nothing.
	LoadBalancers []map[string]any `arg:"load_balancers"`
	// Whether an omitted or empty `load_balancers` removes the service's load balancers.
	PurgeLoadBalancers bool `arg:"purge_load_balancers" default:"false"`
	// Role, by name or ARN, with which ECS registers tasks with the load balancer. It cannot be changed,
	// and no longer applies once ECS has put its service-linked role in its place.
	Role string `arg:"role"`
	// Seconds for which a new task's failing health checks are ignored.
	HealthCheckGracePeriod *int `arg:"health_check_grace_period_seconds"`
	// Cloud Map registries, in the API's form. An empty list changes nothing.
	ServiceRegistries []map[string]any `arg:"service_registries"`
	// Whether an omitted or empty `service_registries` removes the service's registries.
	PurgeServiceRegistries bool `arg:"purge_service_registries" default:"false"`
	// Service Connect, in the API's form. Keys that are left out keep their values, and an empty one is removed. `{enabled: false}` turns it off.
	ServiceConnect map[string]any `arg:"service_connect_configuration"`
	// Volumes that are made when a task starts, in the API's form. An empty list removes them.
	VolumeConfigurations []map[string]any `arg:"volume_configurations"`
	// VPC Lattice target groups, in the API's form. An empty list removes them.
	VPCLatticeConfigurations []map[string]any `arg:"vpc_lattice_configurations"`
	// Gateway connectors, in the API's form. An empty list removes them.
	GatewayConnectors []map[string]any `arg:"gateway_connectors"`
	// Resolution of the service's metrics, in the API's form.
	Monitoring map[string]any `arg:"monitoring"`
	// How deployments proceed, in the API's form: `maximum_percent`,
	// `minimum_healthy_percent`, `deployment_circuit_breaker`, `alarms`, `strategy`,
	// `bake_time_in_minutes`, `lifecycle_hooks` and the rest. Keys that are left out keep their values.
	DeploymentConfiguration map[string]any `arg:"deployment_configuration"`
	// Who runs deployments, as `{type: ECS}`, `CODE_DEPLOY` or `EXTERNAL`.
	DeploymentController map[string]any `arg:"deployment_controller"`
	// Whether to start a deployment even if nothing differs, to pull a moved image tag for one.
	ForceNewDeployment bool `arg:"force_new_deployment" default:"false"`
	// Whether ECS moves tasks to keep the availability zones even.
	ZoneRebalancing string `arg:"availability_zone_rebalancing" choices:"ENABLED,DISABLED"`
	// Limits on the instances that may run the tasks.
	PlacementConstraints []ecs.PlacementConstraint `arg:"placement_constraints"`
	// Whether an omitted or empty `placement_constraints` removes the service's constraints.
	PurgePlacementConstraints bool `arg:"purge_placement_constraints" default:"false"`
	// Rules for choosing among instances, in order.
	PlacementStrategy []ecs.PlacementRule `arg:"placement_strategy"`
	// Whether an omitted or empty `placement_strategy` removes the service's strategy.
	PurgePlacementStrategy bool `arg:"purge_placement_strategy" default:"false"`
	// Whether new tasks accept ECS Exec.
	EnableExecuteCommand *bool `arg:"enable_execute_command"`
	// Whether ECS tags new tasks with their cluster and service.
	EnableManagedTags *bool `arg:"enable_ecs_managed_tags"`
	// Whose tags new tasks get.
	PropagateTags string `arg:"propagate_tags" choices:"TASK_DEFINITION,SERVICE,NONE"`
	// Idempotency token for the create, 36 characters at most. Omitted, a random one is used.
	ClientToken string `arg:"client_token,not_secret"`
	// Whether to delete a service that has not been scaled to zero.
	ForceDeletion bool `arg:"force_deletion" default:"false"`
	// Longest pause between two looks, in seconds. With `state=deleting`, or when
	// the task gives `delay` or `repeat`, a wait lasts `delay` times
	// `repeat` seconds unless `wait_timeout` is given.
	Delay int `arg:"delay" default:"10"`
	// How many times `delay` a wait may last.
	Repeat int `arg:"repeat" default:"10"`

	rollout.Options
	resource.Tagging
	aws.Connection

	// request holds the options that need no look-up, as members of CreateService.
	request document.Doc
	// firstRevision is the one that definition names, with which a new service starts in any case.
	firstRevision string
}

func (o options) Resource() string {
	if o.Name == "" || o.Cluster == "" {
		_, _ = o.readDefinition() // validate reports its faults.
	}
	return ecs.NameInCluster("service", o.Name, o.Cluster)
}

func (options) Rules() argspec.Rules {
	return argspec.Rules{
		MutuallyExclusive: [][]string{
			{"launch_type", "capacity_provider_strategy"},
			{"rollback_from", "task_definition"}, {"rollback_from", "images"}, {"rollback_from", "variables"},
			{"based_on", "task_definition"}, {"based_on", "rollback_from"},
		},
		RequiredOneOf: [][]string{{"name", "definition"}},
	}
}

type result struct {
	// The service under the API's keys, such as `serviceArn`, `status`,
	// `taskDefinition`, `desiredCount`, `runningCount` and `deployments`, with `tags` as a dict.
	Service document.Doc `json:"service,omitempty" returned:"with state=present" failure:"keep"`
	// ARN of the revision that the service had before this task; null for a new service.
	Previous *string `json:"previous_task_definition" failure:"keep"`
	// ARN of the revision that was gone back from, and deregistered. Check mode predicts it for `rollback_from`.
	Deregistered *string `json:"deregistered_task_definition,omitempty" returned:"when a revision was deregistered" failure:"keep"`
	// The service as it was before its deletion, without `events` and
	// `deployments`, both under `service` and key by key.
	Facts document.Doc `json:"ansible_facts,omitempty" returned:"with state=absent, when ECS knows the service"`
	// How the rollout went.
	Rollout *rollout.Report `json:"rollout,omitempty" returned:"when the task waited for a rollout" failure:"keep"`
}
