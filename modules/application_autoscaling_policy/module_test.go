package applicationautoscalingpolicy

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/scaling"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const (
	cpu = `{state: present, policy_name: cpu, service_namespace: ecs, resource_id: service/prod/web,
		scalable_dimension: "ecs:service:DesiredCount", policy_type: TargetTrackingScaling, minimum_tasks: 1, maximum_tasks: 4,
		target_tracking_scaling_policy_configuration: {TargetValue: 60}}`
	absent    = `{state: absent}`
	cpuPolicy = `{ScalingPolicies: [{PolicyName: cpu, PolicyType: TargetTrackingScaling, TargetTrackingScalingPolicyConfiguration: {TargetValue: 60}}]}`
)

var denied = awstest.Refuse("AccessDeniedException", "not authorized")

// empty serves an account with no target, that accepts every write.
func empty(t *testing.T) *awstest.Server {
	aws := awstest.Start(t)
	for _, operation := range []string{
		"DescribeScalableTargets", "DescribeScalingPolicies", "DescribeScheduledActions",
		"RegisterScalableTarget", "DeregisterScalableTarget", "DeleteScalingPolicy",
	} {
		aws.On(operation, aws.YAML(`{}`))
	}
	aws.On("PutScalingPolicy", aws.YAML(`{PolicyARN: made}`))
	return aws
}

// scaled serves the cpu policy on a target that the module registered.
func scaled(t *testing.T) *awstest.Server {
	aws := empty(t)
	aws.On("DescribeScalableTargets", aws.YAML(`{ScalableTargets: [{ScalableTargetARN: target, MinCapacity: 1, MaxCapacity: 4}]}`))
	aws.On("DescribeScalingPolicies", aws.YAML(cpuPolicy))
	aws.On("ListTagsForResource", aws.YAML(`{Tags: {"longshore:managed": "true"}}`))
	return aws
}

func wantTargetKept(t *testing.T, aws *awstest.Server) {
	t.Helper()
	if len(aws.Calls("DeregisterScalableTarget")) > 0 {
		t.Error("the target was deregistered")
	}
}

func TestAPartOfAConfigurationKeepsTheRest(t *testing.T) {
	const queue = `{MetricName: depth, Namespace: jobs, Statistic: Average, Dimensions: [{Name: queue, Value: mail}]}`
	for given, want := range map[string]string{
		`{ScaleInCooldown: 30}`: `{TargetValue: 60, ScaleInCooldown: 30, CustomizedMetricSpecification: ` + queue + `}`,
		`{CustomizedMetricSpecification: {MetricName: depth, Statistic: Sum}}`: `{TargetValue: 60,
			CustomizedMetricSpecification: {MetricName: depth, Namespace: jobs, Statistic: Sum, Dimensions: [{Name: queue, Value: mail}]}}`,
		`{CustomizedMetricSpecification: {MetricName: age, Namespace: jobs, Statistic: Sum}}`: `{TargetValue: 60,
			CustomizedMetricSpecification: {MetricName: age, Namespace: jobs, Statistic: Sum}}`,
		`{PredefinedMetricSpecification: {PredefinedMetricType: ECSServiceAverageCPUUtilization}}`: `{TargetValue: 60,
			PredefinedMetricSpecification: {PredefinedMetricType: ECSServiceAverageCPUUtilization}}`,
	} {
		aws := scaled(t)
		aws.On("DescribeScalingPolicies", aws.YAML(`{ScalingPolicies: [{PolicyName: cpu, PolicyType: TargetTrackingScaling,
			`+tracked+`: {TargetValue: 60, CustomizedMetricSpecification: `+queue+`}}]}`))
		moduletest.Run(t, Module, `{state: present, policy_name: cpu, service_namespace: ecs, resource_id: service/prod/web, policy_type: TargetTrackingScaling,
			scalable_dimension: "ecs:service:DesiredCount", target_tracking_scaling_policy_configuration: `+given+`}`).WantChanged()
		aws.Only("PutScalingPolicy").Want(tracked, want)
	}
}

func TestWaitsForANewServiceAndTargetToShow(t *testing.T) {
	aws := empty(t)
	aws.On("RegisterScalableTarget", awstest.Refuse("ValidationException", "ECS service doesn't exist: web"), aws.YAML(`{}`))
	aws.On("PutScalingPolicy", awstest.Refuse(scaling.NotFound, "No scalable target registered"), aws.YAML(`{PolicyARN: made}`))
	moduletest.Run(t, Module, cpu).WantChanged().Want("[policy_arn,response.policy_arn,max_capacity]", `[made, made, 4]`)
	aws.Calls("RegisterScalableTarget")[1].Want("Tags", `{"longshore:managed": "true"}`)
}

func TestARefusedPolicyLeavesNoNewTarget(t *testing.T) {
	refusal := awstest.Refuse("ValidationException", "bad metric")
	aws := empty(t)
	aws.On("PutScalingPolicy", refusal)
	moduletest.Run(t, Module, cpu).WantFailure("putting scaling policy cpu of service/prod/web", "bad metric", "deregistered again")
	aws.Only("DeregisterScalableTarget").Want("ResourceId", `service/prod/web`)

	aws = empty(t) // Another host of the play has put the same policy meanwhile.
	aws.On("PutScalingPolicy", refusal)
	aws.On("DescribeScalingPolicies", aws.YAML(cpuPolicy))
	moduletest.Run(t, Module, cpu).WantFailure("bad metric", "stays registered")
	wantTargetKept(t, aws)

	aws = scaled(t)
	aws.On("PutScalingPolicy", refusal)
	moduletest.Run(t, Module, cpu, `{policy_name: second}`).WantFailure("bad metric")
	wantTargetKept(t, aws)
}

func TestARoleThatMayOnlyManagePolicies(t *testing.T) {
	aws := empty(t)
	aws.On("RegisterScalableTarget", denied, aws.YAML(`{}`))
	moduletest.Run(t, Module, cpu).WantChanged().Want("warnings.#", `1`)
	aws.Calls("RegisterScalableTarget")[1].Want("Tags", `null`)

	for _, operation := range []string{"ListTagsForResource", "DescribeScheduledActions", "DeregisterScalableTarget"} {
		aws = scaled(t)
		aws.On(operation, denied)
		moduletest.Run(t, Module, cpu, absent).WantChanged().Want("warnings.#", `1`)
		aws.Only("DeleteScalingPolicy").Want("PolicyName", `cpu`)
	}
}

func TestAPolicyPutMeanwhileKeepsTheTarget(t *testing.T) {
	aws := scaled(t)
	aws.On("DescribeScalingPolicies", aws.YAML(cpuPolicy), aws.YAML(`{ScalingPolicies: [{PolicyName: theirs}]}`))
	moduletest.Run(t, Module, cpu, absent).WantChanged()
	wantTargetKept(t, aws)
}

func TestAPolicyOnALaterPageKeepsTheTarget(t *testing.T) {
	aws := scaled(t)
	aws.On("DescribeScalingPolicies", aws.YAML(cpuPolicy, `{NextToken: more}`), aws.YAML(`{ScalingPolicies: [{PolicyName: theirs}]}`))
	moduletest.Run(t, Module, cpu, absent).WantChanged()
	aws.WantCalls("DescribeScalingPolicies", "DescribeScalingPolicies", "DeleteScalingPolicy")
}

func TestFinishesAnInterruptedRemoval(t *testing.T) {
	aws := scaled(t)
	aws.On("DescribeScalingPolicies", aws.YAML(`{}`))
	moduletest.Run(t, Module, cpu, absent).WantChanged()
	aws.Only("DeregisterScalableTarget").Want("ScalableDimension", `"ecs:service:DesiredCount"`)
}

func TestBadInputWritesNothing(t *testing.T) {
	for args, cause := range map[string]string{
		`{minimum_tasks: 5}`:                                  "would be 5, above its maximum of 4",
		`{policy_type: StepScaling}`:                          "takes step_scaling_policy_configuration and not target_tracking",
		`{resource_id: ""}`:                                   "must not be empty",
		`{step_scaling_policy_configuration: {Coolddown: 1}}`: "step_scaling_policy_configuration.Coolddown. Did you mean 'Cooldown'?",
	} {
		empty(t)
		moduletest.Run(t, Module, cpu, args).WantFailure(cause).Want("changed", `false`)
	}
	const bare = `{state: present, policy_name: up, service_namespace: ecs, resource_id: service/prod/web,
		scalable_dimension: "ecs:service:DesiredCount", policy_type: StepScaling}`
	moduletest.Run(t, Module, bare).WantFailure("minimum_tasks and maximum_tasks are required")
	moduletest.Run(t, Module, bare, `{minimum_tasks: 0, maximum_tasks: 1}`).
		WantFailure("step_scaling_policy_configuration is required").Want("changed", `false`)
	moduletest.Run(t, Module, bare, moduletest.CheckMode).WantChanged()
}

func TestARangeThatDiffers(t *testing.T) {
	const more = `{maximum_tasks: 40}`
	aws := scaled(t)
	moduletest.Run(t, Module, cpu, more).WantChanged()
	aws.Only("RegisterScalableTarget").Want("MaxCapacity", "40")

	aws = scaled(t)
	aws.On("ListTagsForResource", denied, aws.YAML(`{}`))
	moduletest.Run(t, Module, cpu, more).WantFailure("not authorized", "override_task_capacity")
	moduletest.Run(t, Module, cpu, more, moduletest.CheckMode).WantFailure("did not register it", "override_task_capacity")
	moduletest.Run(t, Module, cpu, more, `{override_task_capacity: false}`).WantOK().Want("max_capacity", "4")
	moduletest.Run(t, Module, cpu, more, `{override_task_capacity: true}`).WantChanged()
	aws.Only("RegisterScalableTarget").Want("MaxCapacity", "40")
}

func TestANewTargetValueDoesNotEnableScalingIn(t *testing.T) {
	aws := scaled(t)
	aws.On("DescribeScalingPolicies", aws.YAML(`{ScalingPolicies: [{PolicyName: cpu, PolicyType: TargetTrackingScaling,
		TargetTrackingScalingPolicyConfiguration: {TargetValue: 50, DisableScaleIn: true, ScaleOutCooldown: 9}}]}`))
	moduletest.Run(t, Module, cpu).WantChanged()
	aws.Only("PutScalingPolicy").Want(tracked, `{TargetValue: 60, DisableScaleIn: true, ScaleOutCooldown: 9}`)
}

func TestABoundThatAScheduledActionSetStays(t *testing.T) {
	aws := scaled(t)
	aws.On("DescribeScalableTargets", aws.YAML(`{ScalableTargets: [{ScalableTargetARN: target, MinCapacity: 3, MaxCapacity: 4}]}`))
	aws.On("ListTagsForResource", aws.YAML(`{Tags: {"longshore:managed": "true", "longshore:scheduled": "true"}}`))
	aws.On("DescribeScheduledActions", aws.YAML(`{ScheduledActions: [{ScheduledActionName: morning, ScalableTargetAction: {MinCapacity: 3}}]}`))
	moduletest.Run(t, Module, cpu).WantOK().Want("[min_capacity,warnings.#]", `[3, 1]`)
	moduletest.Run(t, Module, cpu, `{maximum_tasks: 9}`).WantChanged().Want("[min_capacity,max_capacity]", `[3, 9]`)
	aws.Only("RegisterScalableTarget").Want("MinCapacity", "null")
	moduletest.Run(t, Module, cpu, `{override_task_capacity: true}`).WantChanged().Want("min_capacity", "1")
}
