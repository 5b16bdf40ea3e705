package applicationautoscalingpolicy

import (
	"fmt"
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling/schemas"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

// configurationKey is the member that holds the configuration of the task's kind of policy.
func (o options) configurationKey() string { return o.Type + "PolicyConfiguration" }

// wantedPolicy returns the request that puts the policy, or nil if the task gives no configuration.
func (p *planner) wantedPolicy() (document.Doc, error) {
	request := document.NewRequest(schemas.PutScalingPolicyRequest)
	request.Set(steps, document.SnakeKey(steps), p.Steps)
	request.Set(tracked, document.SnakeKey(tracked), p.Tracking)
	given, err := request.Doc()
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(given, func(key string, _ any) bool { return len(given.Doc(key)) == 0 })
	key := p.configurationKey()
	for other := range given {
		if given[key] == nil {
			return nil, fmt.Errorf("policy_type is %s, which takes %s and not %s", p.Type, document.SnakeKey(key), document.SnakeKey(other))
		}
		if other != key {
			p.task.Warn("%s is ignored because policy_type is %s", document.SnakeKey(other), p.Type)
		}
	}
	if given[key] == nil {
		return nil, nil
	}
	return p.request(document.Doc{"PolicyName": p.Name, "PolicyType": p.Type, key: given[key]}), nil
}

// request returns members together with those that name the scalable target.
func (p *planner) request(members document.Doc) document.Doc {
	return diff.Overlay(document.Doc{"ServiceNamespace": p.Namespace, "ResourceId": p.ResourceID, "ScalableDimension": p.Dimension}, members)
}
