// Register and deregister AWS Batch job definitions.
//
// The task describes the whole definition. A new revision is registered only
// when that differs from the latest active one; tags alone are changed in place.
// Without `tags`, a new revision gets those of the one before.
//
// Keys inside dicts and lists may be in snake_case or in the API's camelCase.
package batchjobdefinition

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// Module is batch_job_definition.
var Module = ansible.Module[options]{Name: "batch_job_definition", OldNames: []string{"aws_batch_job_definition"}, Validate: validate, Plan: plan}

type options struct {
	// Name of the job definition. Required, unless `definition` has it.
	Name string `arg:"job_definition_name"`
	// A whole definition, as a dict or JSON text: as `aws batch register-job-definition` takes it, or as
	// `describe-job-definitions` or the console gives it. Multi-node, multi-container and EKS jobs need it.
	// The task's other options go on top: a list replaces a list, and a dict and `tags` are merged.
	Definition any `arg:"definition"`
	// `absent` deregisters the revision in `job_definition_arn`, or else every active revision.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// The one revision to deregister with `state=absent`, as an ARN or `name:revision`.
	ARN *string `arg:"job_definition_arn"`
	// Kind of job; `container` if omitted.
	Type string `arg:"type"`
	// Where jobs can run: `EC2`, which is Batch's default, or `FARGATE`.
	PlatformCapabilities []string `arg:"platform_capabilities"`
	// Default values for the `Ref::name` placeholders in `command`.
	Parameters map[string]any `arg:"parameters"`
	// How often a job is tried, from 1 to 10. Short for `retry_strategy.attempts`.
	Attempts *int `arg:"attempts"`
	// When to try a job again: `attempts`, and `evaluate_on_exit` rules of `action`
	// with `on_exit_code`, `on_reason` or `on_status_reason`.
	RetryStrategy map[string]any `arg:"retry_strategy"`
	// When Batch ends an attempt: `attempt_duration_seconds`, at least 60.
	Timeout map[string]any `arg:"timeout"`
	// Rank of the jobs within their share of a fair-share queue.
	SchedulingPriority *int `arg:"scheduling_priority"`
	// Whether a job's tags are copied to its ECS task.
	PropagateTags bool `arg:"propagate_tags" default:"false"`

	// Image of the container. Required with `state=present`, unless `definition` is given.
	Image string `arg:"image"`
	// Whole vCPUs to reserve. Either this or a `VCPU` resource requirement is needed.
	VCPUs *int `arg:"vcpus"`
	// Memory limit in MiB. Either this or a `MEMORY` resource requirement is needed.
	Memory *int `arg:"memory"`
	// Sizes, each a `type` (`VCPU`, `MEMORY` or `GPU`) and a `value`, such as 0.25 vCPU on Fargate.
	ResourceRequirements []map[string]any `arg:"resource_requirements"`
	// Command and arguments, in place of the image's.
	Command []string `arg:"command" default:"[]"`
	// Variables, each a `name` and a `value`. Batch drops those with an empty value. Of two with one name the last counts.
	Environment []map[string]any `arg:"environment" default:"[]"`
	// Variables read from Secrets Manager or Parameter Store, each a `name` and a `value_from`.
	Secrets []map[string]any `arg:"secrets,not_secret"`
	// ARN of the role that the job's own code acts under.
	JobRoleARN string `arg:"job_role_arn"`
	// ARN of the role that pulls the image, reads secrets and writes logs. Fargate needs one.
	ExecutionRoleARN string `arg:"execution_role_arn"`
	// Where output goes: `log_driver`, `options` and `secret_options`.
	LogConfiguration map[string]any `arg:"log_configuration"`
	// Volumes, each a `name` with `host` or `efs_volume_configuration`.
	Volumes []map[string]any `arg:"volumes" default:"[]"`
	// Where volumes appear, each with `source_volume`, `container_path` and `read_only`.
	MountPoints []map[string]any `arg:"mount_points" default:"[]"`
	// Whether the root file system is read-only: true or false.
	ReadonlyRootFilesystem string `arg:"readonly_root_filesystem"`
	// Whether the container has root's powers on its host: true or false.
	Privileged string `arg:"privileged"`
	// Resource limits, each with `name`, `soft_limit` and `hard_limit`.
	Ulimits []map[string]any `arg:"ulimits" default:"[]"`
	// User that the command runs as.
	User string `arg:"user"`
	// Linux settings, such as `init_process_enabled`, `shared_memory_size`, `devices` and `tmpfs`.
	LinuxParameters map[string]any `arg:"linux_parameters"`
	// Login to a private registry: `credentials_parameter`, the ARN of a secret.
	RepositoryCredentials map[string]any `arg:"repository_credentials"`
	// On Fargate, `assign_public_ip`: `ENABLED` or `DISABLED`.
	NetworkConfiguration map[string]any `arg:"network_configuration"`
	// On Fargate, the `platform_version`.
	FargatePlatformConfiguration map[string]any `arg:"fargate_platform_configuration"`
	// On Fargate, the scratch space: `size_in_gib`.
	EphemeralStorage map[string]any `arg:"ephemeral_storage"`
	// On Fargate, the `cpu_architecture` and `operating_system_family`.
	RuntimePlatform map[string]any `arg:"runtime_platform"`

	resource.Tagging
	aws.Connection

	// wanted is what RegisterJobDefinition takes, without tags.
	wanted document.Doc
}

func (o options) Resource() string {
	if o.Name == "" {
		_, _ = o.readDocument() // The plan reports its faults.
	}
	return batch.DefinitionName(o.Name)
}

// Part lets the items of a for_each deregister several revisions of one definition.
func (o options) Part() string {
	if o.State == "absent" && o.ARN != nil {
		return resource.ShortName(*o.ARN)
	}
	return ""
}

type result struct {
	// What was done: `none`, `added`, `updated with new version`, `updated` (tags only) or `deregistered`.
	Action string `json:"batch_job_definition_action" failure:"keep"`
	// The latest active revision in snake_case: `job_definition_arn`, `job_definition_name`, `revision`,
	// `status`, `type`, `container_properties`, `parameters`, `tags` and more. Null with `state=absent`.
	Response document.Doc `json:"response"`
}
