package applicationautoscalingpolicy

import (
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

func (o options) sameness() diff.Rules {
	cooldown := 300
	if o.Namespace == "dynamodb" {
		cooldown = 0
	}
	return diff.Rules{
		Defaults: map[string]any{
			steps + ".Cooldown": cooldown, steps + ".MetricAggregationType": "Average",
			tracked + ".ScaleInCooldown": cooldown, tracked + ".ScaleOutCooldown": cooldown, tracked + ".DisableScaleIn": false,
			customMetric + ".Metrics.ReturnData": true,
		},
		Sets: []string{
			steps + ".StepAdjustments", customMetric + ".Dimensions", customMetric + ".Metrics", customMetric + ".Metrics.MetricStat.Metric.Dimensions",
		},
	}
}

// settings returns what the task governs of a target and a policy, ready to compare.
func (o options) settings(target, policy document.Doc) map[string]any {
	return o.sameness().Normalize(diff.Overlay(target.Pick("MinCapacity", "MaxCapacity"), policy.Pick("PolicyName", "PolicyType", steps, tracked)))
}
