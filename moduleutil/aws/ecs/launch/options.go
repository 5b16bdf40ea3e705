// Package launch says what a task outside a service runs, now or on a schedule: the options,
// the settings of a service that it is like, and the revision, all as members of RunTask.
//
// A module embeds [Options], calls [Options.Validate] in its own Validate, and [Options.Resolve] in its Plan.
package launch

import (
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/choice"
)

// Options say what to run, and where.
type Options struct {
	// What to run: `family:revision`, an ARN, or a family, which means its latest active revision.
	// Needed unless `like_service` is given.
	TaskDefinition string `arg:"task_definition"`
	// A service of the cluster whose revision, network, capacity, `memberOf` constraints and launch-time volumes
	// the tasks get, as a migration needs. The task's other options go on top. Service Connect cannot come along.
	LikeService string `arg:"like_service"`

	choice.Options

	// Command to run in the place of the container's own, as a list: `[bin/rails, "db:migrate"]`. No shell reads it. `--diff` shows it.
	Command any `arg:"command"`
	// Container that runs `command`. Omitted, it is the only essential one; with several, the task fails.
	Container string `arg:"container"`
	// Departures from the task definition, under the keys of RunTask in camelCase or snake_case:
	// `containerOverrides`, `cpu`, `memory`, `taskRoleArn` and the rest. An unknown key is an error.
	Overrides map[string]any `arg:"overrides"`
	// Task group, for placement. Omitted, it is the task definition's family.
	Group string `arg:"group"`
	// Subnets and security groups, for the awsvpc network mode.
	Network *ecs.Network `arg:"network_configuration"`
	// Where to run the tasks.
	LaunchType string `arg:"launch_type" choices:"EC2,FARGATE,EXTERNAL"`
	// Capacity providers to run on, in the place of `launch_type`. Managed Instances need them.
	CapacityProviderStrategy []ecs.ProviderShare `arg:"capacity_provider_strategy"`
	// Fargate platform version to run on.
	PlatformVersion string `arg:"platform_version"`
	// Limits on the instances that may run the tasks.
	PlacementConstraints []ecs.PlacementConstraint `arg:"placement_constraints"`
	// Rules for choosing among instances, in order.
	PlacementStrategy []ecs.PlacementRule `arg:"placement_strategy"`
	// Whether the tasks accept ECS Exec. Unless it is set, they do not.
	EnableExecuteCommand *bool `arg:"enable_execute_command"`
	// Tags for the new tasks.
	Tags map[string]string `arg:"tags" aliases:"resource_tags"`
	// Whether the tasks also get the tags of their task definition.
	PropagateTags string `arg:"propagate_tags" choices:"TASK_DEFINITION,NONE"`

	// members holds the options that need no look-up, as members of RunTask.
	members document.Doc
	command []string
}

// Rules are the checks between the options.
func (Options) Rules() argspec.Rules {
	return argspec.Rules{MutuallyExclusive: [][]string{{"launch_type", "capacity_provider_strategy"}, {"based_on", "task_definition"}}}
}

// Validate returns the faults of the options, for [ansible.Task.Refuse], and keeps what it has parsed.
func (o *Options) Validate(task *ansible.Task) error {
	o.Note(task)
	request := document.NewRequest(schemas.RunTaskRequest)
	request.Set("overrides", "overrides", o.Overrides)
	request.Set("group", "group", o.Group)
	request.Set("launchType", "launch_type", o.LaunchType)
	request.Set("capacityProviderStrategy", "capacity_provider_strategy", o.CapacityProviderStrategy)
	request.Set("platformVersion", "platform_version", o.PlatformVersion)
	request.Set("placementConstraints", "placement_constraints", o.PlacementConstraints)
	request.Set("placementStrategy", "placement_strategy", o.PlacementStrategy)
	request.Set("enableExecuteCommand", "enable_execute_command", o.EnableExecuteCommand)
	request.Set("tags", "tags", ecs.TagList(o.Tags))
	request.Set("propagateTags", "propagate_tags", o.PropagateTags)
	var err error
	o.members, err = request.Doc()
	return errors.Join(err, o.parseCommand(), o.Network.Check(), o.Faults(), o.CheckBasedOn())
}

// parseCommand refuses text, which Ansible would split at commas, and which looks as if a shell would read it.
func (o *Options) parseCommand() error {
	words, _ := o.Command.([]any)
	switch {
	case o.Command == nil && o.Container != "":
		return errors.New("container needs command")
	case o.Command == nil:
		return nil
	case len(words) == 0:
		return errors.New("command must be a list of one word or more, such as [bin/migrate, --all]; for a shell, give [sh, -c, the line]")
	}
	override := document.NewRequest(schemas.ContainerOverride)
	override.Set("command", "command", words)
	parsed, err := override.Doc()
	o.command = parsed.Strings("command")
	return err
}
