package applicationautoscalingpolicy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/scaling"
	"longshore.containers/moduleutil/diff"
)

const (
	steps        = "StepScalingPolicyConfiguration"
	tracked      = "TargetTrackingScalingPolicyConfiguration"
	customMetric = tracked + ".CustomizedMetricSpecification"
)

func (p *planner) planPolicy(current, wanted document.Doc, targetIsNew bool) error {
	wanted = p.keepOmitted(current, wanted)
	if wanted == nil && current.String("PolicyType") != p.Type {
		err := fmt.Errorf("%s is required to make %s a %s policy", document.SnakeKey(p.configurationKey()), p.what, p.Type)
		if err := p.task.Unmet(err); err != nil {
			return err
		}
		wanted = p.Request(document.Doc{"PolicyName": p.Name, "PolicyType": p.Type})
	}
	if wanted == nil || diff.Equal(p.settings(nil, current), p.settings(nil, wanted)) {
		p.policy = current
		return nil
	}
	resource := fmt.Sprintf("scalingPolicy:00000000-0000-0000-0000-000000000000:resource/%s/%s:policyName/%s", p.Namespace, p.ResourceID, p.Name)
	p.policy = document.Doc{"PolicyARN": p.scaling.Session.PredictARN("autoscaling", resource), "Alarms": []any{}}
	maps.Copy(p.policy, current.Pick("PolicyARN", "Alarms", "CreationTime"))
	maps.Copy(p.policy, wanted)

	willPass := func(err error) bool { return scaling.IsPassing(err) || targetIsNew && aws.Is(err, scaling.NotFound) }
	p.Do("putting "+p.what, ansible.StepWithPhrase("Failed to create scaling policy", func(ctx context.Context) error {
		err := scaling.Propagation.Retry(ctx, willPass, func(ctx context.Context) error {
			reply, err := aws.Call(ctx, p.scaling.PutScalingPolicy, wanted)
			maps.Copy(p.policy, reply)
			return err
		})
		if err == nil {
			p.report()
			return nil
		}
		if !targetIsNew && aws.Is(err, scaling.NotFound) { // Someone has deregistered the target since.
			return ansible.Conflict(err)
		}
		return err
	}))
	if targetIsNew {
		p.Rescue(p.scaling.UndoRegistration(p.isTargetUsed))
	}
	return nil
}

// keepOmitted gives wanted the settings of current that it leaves out, since a put replaces them all.
func (p *planner) keepOmitted(current, wanted document.Doc) document.Doc {
	key := p.configurationKey()
	had := current.Doc(key)
	if wanted == nil || had == nil {
		return wanted
	}
	kept, given := maps.Clone(had), wanted.Doc(key)
	if cmp.Or(given["AdjustmentType"], had["AdjustmentType"]) != "PercentChangeInCapacity" { // AWS takes it with no other.
		delete(kept, "MinAdjustmentMagnitude")
	}
	if namesAnotherMetric(had, given) {
		delete(kept, "PredefinedMetricSpecification")
		delete(kept, "CustomizedMetricSpecification")
	}
	return diff.Overlay(document.Doc{key: kept}, wanted)
}

// namesAnotherMetric reports whether the label, dimensions and unit of a policy's metric mean nothing for the one that is given.
func namesAnotherMetric(had, given document.Doc) bool {
	return slices.ContainsFunc([]string{
		"PredefinedMetricSpecification.PredefinedMetricType",
		"CustomizedMetricSpecification.MetricName", "CustomizedMetricSpecification.Namespace", "CustomizedMetricSpecification.Metrics",
	}, func(path string) bool { return given.Get(path) != nil && !diff.Equal(given.Get(path), had.Get(path)) })
}
