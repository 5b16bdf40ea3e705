package ecstag

import (
	"context"
	"fmt"
	"maps"
	"slices"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
)

func validate(task *ansible.Task, opts *options) error {
	var faults document.Faults
	isCluster := opts.ResourceType == "cluster"
	// ECS would take an empty name for the default cluster.
	faults.If(opts.Cluster == "" && opts.ResourceType != "task_definition", "cluster_name must not be empty")
	faults.If(!isCluster && opts.Name == "", "resource_type is %s but all of the following are missing: resource", opts.ResourceType)
	namesAnother := isCluster && opts.Name != "" && !resource.SameResource(opts.Name, opts.Cluster)
	faults.If(namesAnother && !task.Given("resource_type"), "resource names %s, which is not the cluster: give its resource_type", opts.Name)
	if namesAnother && task.Given("resource_type") {
		task.Warn("resource is ignored because resource_type is cluster: the task applies to %s", opts.what())
	}
	for _, key := range slices.Sorted(maps.Keys(opts.Tags)) {
		faults.If(document.IsReservedTag(key), "tag %s cannot be set or removed: keys that start with aws: are AWS's own", key)
	}
	return faults.Err()
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := ecs.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	what := opts.what()
	arn, current, err := opts.find(ctx, client)
	if err != nil && !aws.Is(err, "ClusterNotFoundException") {
		return nil, ansible.WithPhrase(fmt.Errorf("reading %s: %w", what, err), "Failed to find %s", what)
	}
	if arn == "" {
		if err := opts.missing(task); err != nil {
			return nil, err
		}
		if opts.State == "absent" { // Predict a change: whatever makes the resource may give it these tags.
			current = opts.values()
		}
	}
	change := opts.change(current)
	removed := map[string]string{}
	for _, key := range change.Remove {
		removed[key] = current[key]
	}
	reported := &result{Tags: change.Result, Added: change.Set, Removed: removed}
	plan := &ansible.Plan{
		Before: document.Doc{"tags": current},
		After:  document.Doc{"tags": change.Result},
		Result: reported,
		Failed: func(error) { reported.Tags = change.Reached },
	}
	client.PlanTags(plan, what, arn, change)
	return plan, nil
}

// missing is the fault of a resource that does not exist, unless an earlier task would have made it.
func (o options) missing(task *ansible.Task) error {
	predicted := task.Predicted(o.Resource())
	if o.ResourceType == "task_definition" {
		predicted = resource.PredictedRevision(task, o.Resource(), o.Name)
	}
	if predicted != "" {
		return nil
	}
	return task.Unmet(fmt.Errorf("Failed to find %s", o.what()))
}

func (o options) what() string {
	kind, cluster := o.ResourceType, resource.ShortName(o.Cluster)
	switch kind {
	case "cluster":
		return "cluster " + cluster
	case "task_definition":
		return kind + " " + o.Name
	case "container":
		kind = "container instance"
	}
	return fmt.Sprintf("%s %s in cluster %s", kind, o.Name, cluster)
}

// find returns the resource's ARN and tags, or no ARN if it does not exist.
func (o options) find(ctx context.Context, client ecs.Client) (arn string, tags map[string]string, err error) {
	var (
		resource document.Doc
		found    []document.Doc
		arnKey   = o.ResourceType + "Arn"
		request  = document.Doc{"cluster": o.Cluster, "include": []string{"TAGS"}}
	)
	switch o.ResourceType {
	case "task_definition":
		resource, tags, err = client.FindTaskDefinition(ctx, o.Name)
		return resource.String("taskDefinitionArn"), tags, err
	case "cluster":
		resource, err = client.FindCluster(ctx, o.Cluster, "TAGS")
	case "service":
		resource, err = client.FindService(ctx, o.Cluster, o.Name)
	case "task":
		found, err = ecs.DescribeExisting(ctx, client.DescribeTasks, request, "tasks", []string{o.Name})
	case "container":
		arnKey = "containerInstanceArn"
		found, err = ecs.DescribeExisting(ctx, client.DescribeContainerInstances, request, "containerInstances", []string{o.Name})
	}
	if len(found) > 0 {
		resource = found[0]
	}
	if ecs.IsGone(resource) {
		resource = nil
	}
	return resource.String(arnKey), ecs.TagMap(resource), err
}

// values returns the tags option with null as the empty value.
func (o options) values() map[string]string {
	values := map[string]string{}
	for key, value := range o.Tags {
		values[key] = awssdk.ToString(value)
	}
	return values
}

func (o options) change(current map[string]string) resource.TagChange {
	if o.State == "present" {
		return resource.Tagging{Tags: o.values(), PurgeTags: o.PurgeTags}.Change(current)
	}
	kept := map[string]string{}
	for key, value := range current {
		given, listed := o.Tags[key]
		if listed && given != nil && *given != value || !listed && !o.PurgeTags {
			kept[key] = value
		}
	}
	return resource.Tagging{Tags: kept, PurgeTags: true}.Change(current)
}
