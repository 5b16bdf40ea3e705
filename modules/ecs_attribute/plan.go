package ecsattribute

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
)

const attributesPerCall = 10

func validate(_ *ansible.Task, opts *options) (err error) {
	if opts.Cluster == "" || opts.InstanceID == "" {
		return errors.New("cluster and ec2_instance_id must not be empty")
	}
	opts.listed, err = parseAttributes(opts.Attributes)
	return err
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := ecs.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	what := fmt.Sprintf("instance %s in ECS cluster %s", opts.InstanceID, resource.ShortName(opts.Cluster))
	instance, err := findInstance(ctx, client, opts)
	if err != nil && !aws.Is(err, "ClusterNotFoundException") {
		return nil, ansible.WithPhrase(fmt.Errorf("reading %s: %w", what, err), "Can't connect to the cluster")
	}
	if instance == nil {
		missing := fmt.Errorf("EC2 instance Id not found in ECS cluster - %s: %s", opts.Cluster, opts.InstanceID)
		if err != nil {
			missing = ansible.WithPhrase(fmt.Errorf("reading %s: %w", what, err), "Can't connect to the cluster")
		}
		if err := task.Unmet(missing); err != nil {
			return nil, err
		}
	}
	current := attributes{}
	if instance == nil && opts.State == "absent" { // Predict a change: the instance may come with these attributes.
		current = opts.listed
	}
	for _, attribute := range instance.Docs("attributes") {
		current[attribute.String("name")] = attribute.String("value")
	}
	wanted, changes := opts.compare(current, opts.listed, instance.String("containerInstanceArn"))
	plan := &ansible.Plan{
		Before: document.Doc{"attributes": current},
		After:  document.Doc{"attributes": wanted},
		Result: &result{[]assignment{{opts.Cluster, opts.InstanceID, opts.Attributes}}},
	}
	plan.Together(func() {
		for batch := range slices.Chunk(changes, attributesPerCall) {
			request := document.Doc{"cluster": opts.Cluster, "attributes": batch}
			if opts.State == "present" {
				plan.Do("setting attributes of "+what, aws.Step(client.PutAttributes, request))
			} else {
				plan.Do("removing attributes from "+what, aws.Step(client.DeleteAttributes, request))
			}
		}
	})
	return plan, nil
}

// compare returns all the attributes that the instance should have, and those to put or delete.
func (o options) compare(current, listed attributes, instanceARN string) (wanted attributes, changes []document.Doc) {
	wanted = maps.Clone(current)
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		change := document.Doc{"name": name, "targetId": instanceARN}
		switch old, exists := current[name]; {
		case o.State == "absent" && exists:
			delete(wanted, name)
		case o.State == "present" && (!exists || old != listed[name]):
			if wanted[name] = listed[name]; listed[name] != "" {
				change["value"] = listed[name]
			}
		default:
			continue
		}
		changes = append(changes, change)
	}
	return wanted, changes
}

// findInstance returns the container instance on an EC2 instance, or nil.
func findInstance(ctx context.Context, client ecs.Client, opts options) (document.Doc, error) {
	request := document.Doc{"cluster": opts.Cluster, "filter": fmt.Sprintf("ec2InstanceId in ['%s']", opts.InstanceID)}
	arns, err := aws.List[string](ctx, client.ListContainerInstances, request, "containerInstanceArns")
	if err != nil {
		return nil, err
	}
	instances, err := ecs.DescribeExisting(ctx, client.DescribeContainerInstances, request.Pick("cluster"), "containerInstances", arns)
	if err != nil {
		return nil, err
	}
	var found document.Doc
	for _, instance := range instances {
		// An agent that lost its state registers anew, and leaves a disconnected record behind.
		if instance.String("ec2InstanceId") == opts.InstanceID && !found.Bool("agentConnected") {
			found = instance
		}
	}
	return found, nil
}
