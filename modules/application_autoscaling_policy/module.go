// Create, change and delete an Application Auto Scaling policy.
//
// It does step scaling and target tracking, on predefined and custom metrics.
// The configurations take the keys of PutScalingPolicy; an unknown key is an error.
//
// A resource's first policy registers it as a scalable target, with the tag
// `longshore:managed` set to `true`. With `state=absent`, a target that has this
// tag is deregistered once no policy or scheduled action uses it. A target
// without the tag always stays: remove the tag to keep one.
//
// For that the caller needs the `application-autoscaling` actions `TagResource`,
// `ListTagsForResource`, `DescribeScheduledActions` and `DeregisterScalableTarget`.
// Without them the policy is still put or deleted, with a warning, and the target stays.
package applicationautoscalingpolicy

import (
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/scaling"
)

// Module is application_autoscaling_policy.
var Module = ansible.Module[options]{Name: "application_autoscaling_policy", OldNames: []string{"aws_application_scaling_policy"}, Validate: validate, Plan: plan}

type options struct {
	// Name of the policy.
	Name string `arg:"policy_name,required"`
	// Whether the policy should exist.
	State string `arg:"state,required" choices:"present,absent"`

	scaling.Target

	// Kind of policy. A new policy needs the configuration of its kind; an existing one keeps its own if none is given.
	Type string `arg:"policy_type,required" choices:"StepScaling,TargetTrackingScaling"`
	// The configuration for `StepScaling`: `AdjustmentType`, `StepAdjustments`,
	// `Cooldown`, `MetricAggregationType` and `MinAdjustmentMagnitude`. Keys that are left out keep their values.
	Steps map[string]any `arg:"step_scaling_policy_configuration"`
	// The configuration for `TargetTrackingScaling`. Keys that are left out keep their values, also inside a metric, unless it is another metric.
	Tracking *tracking `arg:"target_tracking_scaling_policy_configuration"`
	// Lowest capacity to scale to. Needed to register the target, which at once moves the resource into the range.
	Minimum *int `arg:"minimum_tasks"`
	// Highest capacity to scale to. Needed to register the target.
	Maximum *int `arg:"maximum_tasks"`
	// What to do when a registered target has another range: true changes it, and false leaves it.
	// Omitted, a target that this module registered is changed, and any other fails the task;
	// a bound that an action of `application_autoscaling_schedule` has set then stays.
	OverrideCapacity *bool `arg:"override_task_capacity"`

	aws.Connection

	// wanted is the request that puts the policy, or nil if the task gives no configuration.
	wanted document.Doc
}

func (o options) Resource() string {
	return fmt.Sprintf("scaling policy %s for %s of %s", o.Name, o.Dimension, o.ResourceID)
}

type tracking struct {
	// Value at which to hold the metric.
	TargetValue *float64 `arg:"TargetValue"`
	// One of AWS's metrics: `PredefinedMetricType` and, for a load balancer's, `ResourceLabel`.
	PredefinedMetricSpecification map[string]any `arg:"PredefinedMetricSpecification"`
	// A CloudWatch metric (`MetricName`, `Namespace`, `Dimensions`, `Statistic`, `Unit`), or metric math under `Metrics`.
	CustomizedMetricSpecification map[string]any `arg:"CustomizedMetricSpecification"`
	// Seconds between one scale-in and the next.
	ScaleInCooldown *int `arg:"ScaleInCooldown"`
	// Seconds that a scale-out is given to take effect.
	ScaleOutCooldown *int `arg:"ScaleOutCooldown"`
	// Whether the policy only ever adds capacity.
	DisableScaleIn *bool `arg:"DisableScaleIn"`
}

// result documents the usual return values. The module passes on whichever AWS sends.
type result struct {
	// ARN of the policy, for the actions of a CloudWatch alarm.
	ARN string `json:"policy_arn" returned:"with state=present"`
	// Name of the policy.
	Name string `json:"policy_name" returned:"with state=present"`
	// Kind of policy.
	Type string `json:"policy_type" returned:"with state=present"`
	// The AWS service that the resource belongs to.
	Namespace string `json:"service_namespace" returned:"with state=present"`
	// The resource that is scaled.
	ResourceID string `json:"resource_id" returned:"with state=present"`
	// The property that is scaled.
	Dimension string `json:"scalable_dimension" returned:"with state=present"`
	// Lowest capacity of the target.
	Minimum int `json:"min_capacity" returned:"with state=present"`
	// Highest capacity of the target.
	Maximum int `json:"max_capacity" returned:"with state=present"`
	// Role with which AWS scales the resource.
	Role string `json:"role_arn" returned:"with state=present"`
	// When the policy was created.
	Created string `json:"creation_time" returned:"with state=present"`
	// The `alarm_name` and `alarm_arn` of each CloudWatch alarm that triggers the policy.
	Alarms []document.Doc `json:"alarms" returned:"with state=present"`
	// The configuration, with its keys in snake_case.
	Steps document.Doc `json:"step_scaling_policy_configuration" returned:"for a StepScaling policy"`
	// The configuration, with its keys in snake_case.
	Tracking document.Doc `json:"target_tracking_scaling_policy_configuration" returned:"for a TargetTrackingScaling policy"`
	// All the other values once more, where community.aws puts them.
	Response document.Doc `json:"response" returned:"with state=present"`
}
