// Create, change and delete an AWS Batch compute environment.
//
// An omitted option leaves an existing environment's setting alone. To create
// one, give `type`, and for a managed one `compute_resource_type`, `maxv_cpus`
// and `subnets`; on Fargate also `security_group_ids`; on EC2 and Spot also
// `instance_role` and `instance_types`.
//
// On EC2 and Spot, a change to the instances' settings replaces the instances.
// Batch does that only for an environment that has the service-linked role and
// an allocation strategy other than `BEST_FIT`. A change that Batch cannot make
// fails and names the option; the module never re-creates an environment.
//
// `state=absent` disables the environment and deletes it. If a job queue still
// uses it, the task fails first.
package batchcomputeenvironment

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
)

// Module is batch_compute_environment.
var Module = ansible.Module[options]{Name: "batch_compute_environment", OldNames: []string{"aws_batch_compute_environment"}, Validate: validate, Plan: plan}

type options struct {
	// Name of the environment, or the ARN of one that exists.
	Name string `arg:"compute_environment_name,required"`
	// Whether the environment should exist.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// Whether Batch launches the capacity (`MANAGED`) or you do. It cannot be changed.
	Type string `arg:"type" choices:"MANAGED,UNMANAGED"`
	// Whether the environment takes jobs from its queues. The default applies only to a new one.
	EnvironmentState string `arg:"compute_environment_state" choices:"ENABLED,DISABLED" default:"ENABLED"`
	// Role that Batch acts under, by name or ARN. Omitted, a new managed
	// environment gets the service-linked role. An unmanaged one needs a role.
	ServiceRole string `arg:"service_role"`
	// vCPUs of an unmanaged environment, for fair-share scheduling to divide.
	UnmanagedvCPUs *int `arg:"unmanagedv_cpus"`
	// What becomes of running jobs when instances are replaced:
	// `terminate_jobs_on_update` and `job_execution_timeout_minutes`.
	UpdatePolicy map[string]any `arg:"update_policy"`
	// Settings of the ECS cluster behind the environment: `container_insights`.
	ECSSettings map[string]any `arg:"ecs_settings"`
	// The EKS cluster that runs the jobs, in the place of ECS: `eks_cluster_arn`,
	// `kubernetes_namespace` and `access_entry`, which alone can be changed.
	EKSConfiguration map[string]any `arg:"eks_configuration"`
	// Tags of the environment itself. Omitted, they are left alone.
	ResourceTags map[string]string `arg:"resource_tags"`
	// Whether to remove tags that `resource_tags` does not list.
	PurgeTags bool `arg:"purge_tags" default:"true"`

	// Kind of capacity. It can change only between a kind and its Spot form.
	ResourceType string `arg:"compute_resource_type" choices:"EC2,SPOT,FARGATE,FARGATE_SPOT,ECS_MANAGED_INSTANCES"`
	// Most vCPUs to scale out to.
	MaxvCPUs *int `arg:"maxv_cpus"`
	// Ids of the subnets to run in.
	Subnets []string `arg:"subnets"`
	// Ids of the security groups of the instances or Fargate tasks.
	SecurityGroupIDs []string `arg:"security_group_ids"`

	// vCPUs to keep running when there are no jobs; 0 for a new environment if omitted.
	MinvCPUs *int `arg:"minv_cpus"`
	// vCPUs to start with. Batch moves this number as it scales, so a difference is
	// no change. A higher number is also sent when the capacity changes in another way.
	DesiredvCPUs *int `arg:"desiredv_cpus"`
	// Instance types or families to launch, or `optimal`. The order counts only
	// under the two strategies that rank them.
	InstanceTypes []string `arg:"instance_types"`
	// Instance profile of the instances, by name or ARN.
	InstanceRole string `arg:"instance_role"`
	// How Batch picks among the instance types. Its default is `BEST_FIT`.
	AllocationStrategy string `arg:"allocation_strategy" choices:"BEST_FIT,BEST_FIT_PROGRESSIVE,BEST_FIT_PROGRESSIVE_ORDERED,SPOT_CAPACITY_OPTIMIZED,SPOT_PRICE_CAPACITY_OPTIMIZED,SPOT_CAPACITY_OPTIMIZED_PRIORITIZED"`
	// AMI of the instances. An empty string goes back to Batch's own.
	ImageID *string `arg:"image_id"`
	// Which images to use: one or two entries of `image_type` and, if wanted, `image_id_override`.
	EC2Configuration []map[string]any `arg:"ec2_configuration"`
	// Whether instances that a change replaces get Batch's newest AMI. By itself it changes nothing.
	UpdateToLatestImageVersion bool `arg:"update_to_latest_image_version" default:"false"`
	// Key pair for SSH to the instances. An empty string removes it.
	EC2KeyPair *string `arg:"ec2_key_pair,not_secret"`
	// Launch template of the instances: `launch_template_id` or `launch_template_name`,
	// and `version` and `overrides` if wanted. For the same template, keys that are left out keep their values. An empty dict removes it.
	LaunchTemplate map[string]any `arg:"launch_template"`
	// Placement group of the instances. An empty string removes it.
	PlacementGroup *string `arg:"placement_group"`
	// How long idle instances are kept: `min_scale_down_delay_minutes`.
	ScalingPolicy map[string]any `arg:"scaling_policy"`
	// All the tags of the instances. For the environment's own, see `resource_tags`.
	InstanceTags map[string]string `arg:"tags"`
	// Highest Spot price to pay, as a percentage of the On-Demand price.
	BidPercentage *int `arg:"bid_percentage"`
	// Role for the Spot Fleet, which `SPOT` needs under `BEST_FIT`. It cannot be changed.
	SpotFleetRole string `arg:"spot_iam_fleet_role"`

	// The capacity provider that `ECS_MANAGED_INSTANCES` needs, in the API's form.
	// Its `capacity_option_type` and `fips_enabled` cannot be changed.
	ManagedInstancesProvider map[string]any `arg:"managed_instances_provider"`
	// All the tags of that capacity provider and its instances.
	CapacityTags map[string]string `arg:"capacity_tags"`

	batch.Waiting
	aws.Connection

	// given holds the options in the form of Batch's record.
	given document.Doc
}

func (o options) Resource() string { return batch.EnvironmentName(o.Name) }

type result struct {
	// What was done: `none`, `added`, `updated` or `deleted`.
	Action string `json:"batch_compute_environment_action" failure:"keep"`
	// The environment as last seen, in snake_case: `compute_environment_arn`, `compute_environment_name`,
	// `type`, `state`, `status`, `status_reason`, `service_role`, `ecs_cluster_arn`,
	// `compute_resources`, `tags` and more. Null if there was none.
	Response document.Doc `json:"response" failure:"keep"`
}
