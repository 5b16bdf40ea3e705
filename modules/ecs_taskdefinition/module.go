// Register and deregister Amazon ECS task definitions.
//
// A new revision is registered only when the definition differs from the
// family's latest active revision, once AWS's defaults and ordering are allowed
// for. That takes one read, however many revisions the family has.
// Without `tags`, a new revision gets those of the one before.
//
// On top of `definition` or `based_on`, an option that is a list replaces the whole list, a dict and
// `tags` are merged, and an option's default does not apply.
//
// A variable with no value is left out, and of two with one name the last counts.
//
// Options that say they are in the API's form take the keys of
// RegisterTaskDefinition, in camelCase or snake_case. An unknown key is an error.
package ecstaskdefinition

import (
	"cmp"
	"strconv"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/ecs/verify"
	"longshore.containers/moduleutil/aws/resource"
)

// Module is ecs_taskdefinition.
var Module = ansible.Module[options]{Name: "ecs_taskdefinition", Validate: validate, Plan: plan}

type options struct {
	// `absent` deregisters one revision, named by `arn` or by `family` and `revision`, or with `all_revisions` the whole family.
	State string `arg:"state,required" choices:"present,absent"`
	// Name that the revisions share. Omitted, it is that of `definition` or `based_on`.
	Family string `arg:"family"`
	// A whole definition, as a dict or JSON text: as `aws ecs register-task-definition` takes it, or as
	// `describe-task-definition` or the console gives it. The task's other options go on top.
	Definition any `arg:"definition"`
	// A family, `family:revision` or ARN to start from, with every field and tag. The task's other options go on top.
	BasedOn string `arg:"based_on"`

	taskdef.Edits
	verify.Option

	// How many of the family's newest active revisions to keep. Older ones are deregistered, but never
	// the task's own, the one in `based_on`, or one that a service or task in any cluster of the region uses.
	KeepRevisions *int `arg:"keep_revisions"`
	// With `state=present`, the number that the revision must have; the task
	// fails if that revision exists with other content or cannot be the next one.
	Revision *int `arg:"revision"`
	// ARN of the revision to deregister.
	ARN string `arg:"arn"`
	// With `state=absent`, whether to deregister every active revision of `family`. If a service, task,
	// EventBridge rule or schedule in the region uses one, or that cannot be told, the task fails and deregisters none.
	AllRevisions bool `arg:"all_revisions" default:"false"`
	// Whether to register a revision even if nothing differs.
	ForceCreate bool `arg:"force_create" default:"false"`
	// Container definitions, in the API's form. Required with `state=present`, unless `definition` or `based_on` has them.
	Containers []map[string]any `arg:"containers"`
	// Volumes that the containers can mount, in the API's form.
	Volumes []map[string]any `arg:"volumes"`
	// How the containers are networked. `default` leaves the choice to ECS, as Windows needs.
	NetworkMode string `arg:"network_mode" choices:"default,bridge,host,none,awsvpc" default:"bridge"`
	// Role, by name or ARN, that the containers' own code gets.
	TaskRoleARN string `arg:"task_role_arn"`
	// Role, by name or ARN, with which ECS pulls images, reads secrets and writes logs.
	ExecutionRoleARN string `arg:"execution_role_arn"`
	// Launch type that ECS checks the definition against. `FARGATE` needs `cpu` and `memory`.
	LaunchType string `arg:"launch_type" choices:"EC2,FARGATE,EXTERNAL,MANAGED_INSTANCES"`
	// Several launch types, in the place of `launch_type`.
	RequiresCompatibilities []string `arg:"requires_compatibilities" choices:"EC2,FARGATE,EXTERNAL,MANAGED_INSTANCES"`
	// CPU of the whole task, as `512` or `0.5 vCPU`.
	CPU string `arg:"cpu"`
	// Memory of the whole task, as `1024` (MiB) or `1GB`.
	Memory string `arg:"memory"`
	// Limits on the instances that may run the task. Not for Fargate.
	PlacementConstraints []ecs.PlacementConstraint `arg:"placement_constraints"`
	// Operating system and processor that the task needs.
	RuntimePlatform *platform `arg:"runtime_platform" default:"{\"operatingSystemFamily\": \"LINUX\", \"cpuArchitecture\": \"X86_64\"}"`
	// Scratch space on Fargate, in the API's form: `{size_in_gib: 50}`.
	EphemeralStorage map[string]any `arg:"ephemeral_storage"`
	// Process namespace that the containers share.
	PIDMode string `arg:"pid_mode" choices:"host,task"`
	// IPC namespace that the containers share.
	IPCMode string `arg:"ipc_mode" choices:"host,task,none"`
	// App Mesh proxy, in the API's form.
	ProxyConfiguration map[string]any `arg:"proxy_configuration"`
	// Elastic Inference accelerators, in the API's form.
	InferenceAccelerators []map[string]any `arg:"inference_accelerators"`
	// Whether the task accepts fault injection requests.
	EnableFaultInjection bool `arg:"enable_fault_injection"`
	// Trusted execution environment, in the API's form.
	TrustedExecutionConfiguration map[string]any `arg:"trusted_execution_configuration"`

	resource.Tagging
	aws.Connection

	// parsed is the request that registers the revision; with based_on, only what goes on top.
	parsed document.Doc
	// definitionTags are the tags in Definition.
	definitionTags map[string]string
}

func (o options) Resource() string { return ecs.FamilyName(o.family()) }

// Part lets the items of a for_each deregister several revisions of one family.
func (o options) Part() string {
	_, revision := resource.SplitRevision(o.ARN)
	if o.State == "present" {
		return ""
	}
	return strconv.Itoa(cmp.Or(revision, *cmp.Or(o.Revision, new(0))))
}

type platform struct {
	// Processor architecture.
	CPUArchitecture *string `arg:"cpuArchitecture" aliases:"cpu_architecture" choices:"X86_64,ARM64"`
	// Operating system.
	OperatingSystemFamily *string `arg:"operatingSystemFamily" aliases:"operating_system_family" choices:"LINUX,WINDOWS_SERVER_2016_FULL,WINDOWS_SERVER_2019_FULL,WINDOWS_SERVER_2019_CORE,WINDOWS_SERVER_2004_CORE,WINDOWS_SERVER_20H2_CORE,WINDOWS_SERVER_2022_FULL,WINDOWS_SERVER_2022_CORE,WINDOWS_SERVER_2025_FULL,WINDOWS_SERVER_2025_CORE"`
}

func (options) Rules() argspec.Rules {
	return argspec.Rules{
		MutuallyExclusive: [][]string{{"launch_type", "requires_compatibilities"}, {"definition", "based_on"}},
	}
}

type result struct {
	// The revision under the API's keys, such as `taskDefinitionArn`, `family`,
	// `revision`, `status` and `containerDefinitions`.
	TaskDefinition document.Doc `json:"taskdefinition,omitempty" returned:"when the revision exists"`
	// The revision's tags.
	Tags map[string]string `json:"tags,omitzero" returned:"with state=present"`
	// ARNs of the revisions that were deregistered.
	Deregistered []string `json:"deregistered,omitzero" returned:"with keep_revisions or all_revisions" failure:"keep"`
}
