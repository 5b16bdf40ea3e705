// Package scaling is what the Application Auto Scaling modules share: the client, and the scalable target
// that a resource's policies and scheduled actions belong to.
package scaling

import (
	"context"
	"fmt"
	"time"

	scalingsdk "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

// NotFound is AWS's error code for a missing target, policy or action.
const NotFound = "ObjectNotFoundException"

// These tags live in people's accounts, so they can never change.
const (
	managedTag   = "longshore:managed"
	scheduledTag = "longshore:scheduled"
)

// Propagation bounds the retries of refusals that pass once a new service, role or target is visible.
var Propagation = wait.Poll{Timeout: time.Minute}

// IsPassing reports whether a refusal is worth a retry within [Propagation].
func IsPassing(err error) bool {
	return aws.Is(err, "ConcurrentUpdateException") || aws.Is(err, "FailedResourceAccessException") ||
		aws.Is(err, "ValidationException", "ECS service doesn't exist", "Unable to assume IAM role")
}

// Target holds the options that name a scalable target.
type Target struct {
	// The AWS service that the resource belongs to.
	Namespace string `arg:"service_namespace,required" choices:"appstream,dynamodb,ec2,ecs,elasticmapreduce"`
	// The resource to scale, such as `service/prod/web` for service web in ECS cluster prod.
	ResourceID string `arg:"resource_id,required"`
	// The property of the resource that is scaled.
	Dimension string `arg:"scalable_dimension,required" choices:"ecs:service:DesiredCount,ec2:spot-fleet-request:TargetCapacity,elasticmapreduce:instancegroup:InstanceCount,appstream:fleet:DesiredCapacity,dynamodb:table:ReadCapacityUnits,dynamodb:table:WriteCapacityUnits,dynamodb:index:ReadCapacityUnits,dynamodb:index:WriteCapacityUnits"`
}

// Request returns members together with those that name the target.
func (t Target) Request(members document.Doc) document.Doc {
	return diff.Overlay(document.Doc{"ServiceNamespace": t.Namespace, "ResourceId": t.ResourceID, "ScalableDimension": t.Dimension}, members)
}

// Subject is what predictions call the target.
func (t Target) Subject() string {
	return fmt.Sprintf("scalable target %s of %s", t.Dimension, t.ResourceID)
}

// CheckRange fails on a range that holds no number.
func (t Target) CheckRange(minimum, maximum int) error {
	if minimum > maximum {
		return fmt.Errorf("the minimum capacity of %s would be %d, above its maximum of %d", t.ResourceID, minimum, maximum)
	}
	return nil
}

// Client works on one target. The SDK's methods go to [aws.Call].
type Client struct {
	*scalingsdk.Client
	Session *aws.Session
	target  Target
	task    *ansible.Task
}

// Connect returns a client for the task's connection options.
func Connect(ctx context.Context, task *ansible.Task, connection aws.Connection, target Target) (Client, error) {
	session, err := connection.Connect(ctx, task)
	if err != nil {
		return Client{}, err
	}
	client := scalingsdk.NewFromConfig(session.Config, func(o *scalingsdk.Options) { session.Adapt(&o.Protocol, &o.BaseEndpoint) })
	return Client{client, session, target, task}, nil
}

// FindTarget returns the scalable target, or nil.
func (c Client) FindTarget(ctx context.Context) (document.Doc, error) {
	request := document.Doc{"ServiceNamespace": c.target.Namespace, "ResourceIds": []string{c.target.ResourceID}, "ScalableDimension": c.target.Dimension}
	targets, err := aws.List[document.Doc](ctx, c.DescribeScalableTargets, request, "ScalableTargets")
	if err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("reading scalable target %s: %w", c.target.ResourceID, err), "Failed to describe scalable targets")
	}
	if len(targets) == 0 {
		return nil, nil
	}
	return targets[0], nil
}

// Policies returns the target's scaling policies.
func (c Client) Policies(ctx context.Context) ([]document.Doc, error) {
	policies, err := aws.List[document.Doc](ctx, c.DescribeScalingPolicies, c.target.Request(nil), "ScalingPolicies")
	if err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("reading the scaling policies of %s: %w", c.target.ResourceID, err), "Failed to describe scaling policies")
	}
	return policies, nil
}

// Actions returns the target's scheduled actions.
func (c Client) Actions(ctx context.Context) ([]document.Doc, error) {
	actions, err := aws.List[document.Doc](ctx, c.DescribeScheduledActions, c.target.Request(nil), "ScheduledActions")
	if err != nil {
		return nil, fmt.Errorf("reading the scheduled actions of %s: %w", c.target.ResourceID, err)
	}
	return actions, nil
}

// Marks is what a target's tags say of it.
type Marks struct {
	// IsManaged is whether one of these modules registered it.
	IsManaged bool
	// IsScheduled is whether one has given it a scheduled action, which may be gone by now.
	IsScheduled bool
}

// ReadMarks returns the marks of a target, which may be nil.
func (c Client) ReadMarks(ctx context.Context, target document.Doc) (Marks, error) {
	if target["ScalableTargetARN"] == nil {
		return Marks{}, nil
	}
	reply, err := aws.Call(ctx, c.ListTagsForResource, document.Doc{"ResourceARN": target["ScalableTargetARN"]})
	if err != nil && !aws.Is(err, "ResourceNotFoundException") {
		return Marks{}, fmt.Errorf("reading the tags of scalable target %s: %w", c.target.ResourceID, err)
	}
	return Marks{reply.Doc("Tags")[managedTag] == "true", reply.Doc("Tags")[scheduledTag] == "true"}, nil
}

// MarkScheduled tells later tasks that a managed target's range may be a scheduled action's doing.
func (c Client) MarkScheduled(ctx context.Context, target document.Doc) error {
	marks, err := c.ReadMarks(ctx, target)
	if !marks.IsManaged || marks.IsScheduled {
		return err
	}
	return aws.Step(c.TagResource, document.Doc{"ResourceARN": target["ScalableTargetARN"], "Tags": document.Doc{scheduledTag: "true"}})(ctx)
}

// SetRange gives the target the MinCapacity and MaxCapacity of a request.
func (c Client) SetRange(ctx context.Context, request document.Doc) error {
	return Propagation.Retry(ctx, IsPassing, aws.Step(c.RegisterScalableTarget, request))
}

// Register is [Client.SetRange] for a new target, which it marks as managed and, if isScheduled, as that too.
func (c Client) Register(ctx context.Context, request document.Doc, isScheduled bool) error {
	tags := document.Doc{managedTag: "true"}
	if isScheduled {
		tags[scheduledTag] = "true"
	}
	marking := c.SetRange(ctx, diff.Overlay(request, document.Doc{"Tags": tags}))
	if aws.Is(marking, "ValidationException", "already exists") { // Only a new target takes tags.
		return ansible.Conflict(marking)
	}
	if !aws.IsDenied(marking) {
		return marking
	}
	if err := c.SetRange(ctx, request); err != nil {
		return err
	}
	c.task.Warn("scalable target %s could not be tagged, so it will stay when its last policy or action is deleted: %v", c.target.ResourceID, marking)
	return nil
}

// Deregister removes the target. AWS deletes its policies and actions with it.
func (c Client) Deregister(ctx context.Context) error {
	return Propagation.Retry(ctx, IsPassing, aws.Step(c.DeregisterScalableTarget, c.target.Request(nil), NotFound))
}

// UnlessDenied turns a denial into a warning, so that a role that may only manage policies or actions still can.
func (c Client) UnlessDenied(err error) error {
	if aws.IsDenied(err) {
		c.task.Warn("scalable target %s is left as it is: %v", c.target.ResourceID, err)
		return nil
	}
	return err
}
