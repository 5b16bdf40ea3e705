// Describe a revision of an Amazon ECS task definition.
//
// Every field that ECS has for the revision is a return value of its own, with
// its keys in snake_case. The keys of Docker labels and of driver options stay
// as they were written. If there is no such revision, the task succeeds and
// returns none of the values, apart from `revisions`.
package ecstaskdefinitioninfo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
)

// Module is ecs_taskdefinition_info.
var Module = ansible.Module[options]{Name: "ecs_taskdefinition_info", OldNames: []string{"ecs_taskdefinition_facts"}, Validate: validate, Plan: plan}

type options struct {
	// `family:revision`, an ARN, or a family, which means its latest active revision.
	TaskDefinition string `arg:"task_definition,required"`
	// Which of the family's revisions to list as well.
	ListRevisions string `arg:"list_revisions" choices:"none,active,inactive,all" default:"none"`

	aws.Connection
}

// result documents the usual return values. The module passes on whichever ECS sends.
type result struct {
	// ARN of the revision.
	ARN string `json:"task_definition_arn" returned:"when the revision exists"`
	// Name of the family.
	Family string `json:"family" returned:"when the revision exists"`
	// Number of the revision.
	Revision int `json:"revision" returned:"when the revision exists"`
	// `ACTIVE`, `INACTIVE` or `DELETE_IN_PROGRESS`.
	Status string `json:"status" returned:"when the revision exists"`
	// The containers, each with `name`, `image`, `essential`, `port_mappings`, `environment` and the rest.
	Containers []document.Doc `json:"container_definitions" returned:"when the revision exists"`
	// Volumes that the containers may mount.
	Volumes []document.Doc `json:"volumes" returned:"when the revision exists"`
	// Limits on the instances that may run the task.
	PlacementConstraints []document.Doc `json:"placement_constraints" returned:"when the revision exists"`
	// The revision's tags.
	Tags map[string]string `json:"tags" returned:"when the revision exists"`
	// Attributes that an instance needs to run the task.
	RequiresAttributes []document.Doc `json:"requires_attributes" returned:"when there are any"`
	// Docker network mode of the containers.
	NetworkMode string `json:"network_mode" returned:"when set"`
	// Role that the containers assume.
	TaskRole string `json:"task_role_arn" returned:"when set"`
	// Role with which ECS pulls images and writes logs.
	ExecutionRole string `json:"execution_role_arn" returned:"when set"`
	// CPU units of the whole task.
	CPU string `json:"cpu" returned:"when set"`
	// Memory of the whole task, in MiB.
	Memory string `json:"memory" returned:"when set"`
	// The family's revisions, newest first.
	Revisions []listed `json:"revisions" returned:"with list_revisions"`
	// The same values apart from `tags`, as facts.
	Facts document.Doc `json:"ansible_facts" returned:"when called as ecs_taskdefinition_facts"`
}

type listed struct {
	// ARN of the revision.
	ARN string `json:"task_definition_arn"`
	// Its number.
	Revision int `json:"revision"`
	// `ACTIVE` or `INACTIVE`.
	Status string `json:"status"`
}

func listRevisions(ctx context.Context, client ecs.Client, opts options) ([]listed, error) {
	family, _ := resource.SplitRevision(opts.TaskDefinition)
	revisions := []listed{}
	for _, status := range []string{"ACTIVE", "INACTIVE"} {
		if opts.ListRevisions != "all" && !strings.EqualFold(opts.ListRevisions, status) {
			continue
		}
		arns, err := client.ListRevisions(ctx, family, status)
		if err != nil {
			return nil, err
		}
		for _, arn := range arns {
			_, number := resource.SplitRevision(arn)
			revisions = append(revisions, listed{arn, number, status})
		}
	}
	slices.SortFunc(revisions, func(a, b listed) int { return b.Revision - a.Revision })
	return revisions, nil
}

func validate(_ *ansible.Task, opts *options) error {
	if opts.TaskDefinition == "" {
		return errors.New("task_definition must not be empty")
	}
	return nil
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := ecs.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	definition, tags, err := client.FindTaskDefinition(ctx, opts.TaskDefinition)
	if err != nil {
		return nil, fmt.Errorf("reading ECS task definition %s: %w", opts.TaskDefinition, err)
	}
	values := map[string]any{}
	if opts.ListRevisions != "none" {
		if values["revisions"], err = listRevisions(ctx, client, opts); err != nil {
			return nil, err
		}
	}
	if definition == nil {
		return &ansible.Plan{Result: values}, nil
	}
	fields := document.SnakeCase(definition, "dockerLabels", "options", "driverOpts", "labels")
	maps.Copy(values, fields)
	values["tags"] = tags
	if strings.HasSuffix(task.Name(), "_facts") {
		values["ansible_facts"] = fields // Ansible reserves the variable name "tags".
	}
	return &ansible.Plan{Result: values}, nil
}
