package main

import (
	"context"
	"fmt"
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/diff"
)

const (
	steps        = "StepScalingPolicyConfiguration"
	tracked      = "TargetTrackingScalingPolicyConfiguration"
	customMetric = tracked + ".CustomizedMetricSpecification"
)

// configurationKey is the member that holds the configuration of the task's kind of policy.
func (o options) configurationKey() string { return o.Type + "PolicyConfiguration" }

// settings returns what the task governs of a target and a policy, ready to compare.
func (o options) settings(target, policy awsutil.Doc) map[string]any {
	cooldown := 300
	if o.Namespace == "dynamodb" {
		cooldown = 0
	}
	sameness := diff.Rules{
		Defaults: map[string]any{
			steps + ".Cooldown": cooldown, steps + ".MetricAggregationType": "Average",
			tracked + ".ScaleInCooldown": cooldown, tracked + ".ScaleOutCooldown": cooldown, tracked + ".DisableScaleIn": false,
			customMetric + ".Metrics.ReturnData": true,
		},
		Sets: []string{
			steps + ".StepAdjustments", customMetric + ".Dimensions", customMetric + ".Metrics", customMetric + ".Metrics.MetricStat.Metric.Dimensions",
		},
	}
	return sameness.Normalize(diff.Overlay(target.Pick("MinCapacity", "MaxCapacity"), policy.Pick("PolicyName", "PolicyType", steps, tracked)))
}

// wantedPolicy returns the request that puts the policy, or nil if the task gives no configuration.
func (p *planner) wantedPolicy() (awsutil.Doc, error) {
	request := awsutil.NewRequest(schemas.PutScalingPolicyRequest)
	request.Set(steps, awsutil.SnakeKey(steps), p.Steps)
	request.Set(tracked, awsutil.SnakeKey(tracked), p.Tracking)
	given, err := request.Doc()
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(given, func(key string, _ any) bool { return len(given.Doc(key)) == 0 })
	key := p.configurationKey()
	for other := range given {
		if given[key] == nil {
			return nil, fmt.Errorf("policy_type is %s, which takes %s and not %s", p.Type, awsutil.SnakeKey(key), awsutil.SnakeKey(other))
		}
		if other != key {
			p.task.Warn("%s is ignored because policy_type is %s", awsutil.SnakeKey(other), p.Type)
		}
	}
	if given[key] == nil {
		return nil, nil
	}
	return p.request(awsutil.Doc{"PolicyName": p.Name, "PolicyType": p.Type, key: given[key]}), nil
}

func (p *planner) planPolicy(current, wanted awsutil.Doc, targetIsNew bool) error {
	if wanted == nil && current.String("PolicyType") != p.Type {
		err := fmt.Errorf("%s is required to make %s a %s policy", awsutil.SnakeKey(p.configurationKey()), p.what, p.Type)
		if err := p.task.Unmet(err); err != nil {
			return err
		}
		wanted = p.request(awsutil.Doc{"PolicyName": p.Name, "PolicyType": p.Type})
	}
	if wanted == nil || diff.Equal(p.settings(nil, current), p.settings(nil, wanted)) {
		p.policy = current
		return nil
	}
	resource := fmt.Sprintf("scalingPolicy:00000000-0000-0000-0000-000000000000:resource/%s/%s:policyName/%s", p.Namespace, p.ResourceID, p.Name)
	p.policy = awsutil.Doc{"PolicyARN": p.session.PredictARN("autoscaling", resource), "Alarms": []any{}}
	maps.Copy(p.policy, current.Pick("PolicyARN", "Alarms", "CreationTime"))
	maps.Copy(p.policy, wanted)

	willPass := func(err error) bool { return isPassing(err) || targetIsNew && awsutil.Is(err, notFound) }
	p.Do("putting "+p.what, awsutil.Saying("Failed to create scaling policy", func(ctx context.Context) error {
		err := propagation.Retry(ctx, willPass, func(ctx context.Context) error {
			reply, err := awsutil.Call(ctx, p.scaling.PutScalingPolicy, wanted)
			maps.Copy(p.policy, reply)
			return err
		})
		if err == nil {
			p.report()
			return nil
		}
		p.Result = nil
		if !targetIsNew && awsutil.Is(err, notFound) { // Someone has deregistered the target since.
			return ansible.Stale(err)
		}
		return err
	}))
	if targetIsNew {
		p.Rescue(p.undoRegistration)
	}
	return nil
}
