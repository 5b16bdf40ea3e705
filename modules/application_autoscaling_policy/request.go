package applicationautoscalingpolicy

import (
	"fmt"
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
)

// configurationKey is the member that holds the configuration of the task's kind of policy.
func (o options) configurationKey() string { return o.Type + "PolicyConfiguration" }

// wantedPolicy returns the request that puts the policy, or nil if the task gives no configuration.
func (o options) wantedPolicy(task *ansible.Task) (document.Doc, error) {
	request := document.NewRequest(schemas.PutScalingPolicyRequest)
	request.Set(steps, document.SnakeKey(steps), o.Steps)
	request.Set(tracked, document.SnakeKey(tracked), o.Tracking)
	given, err := request.Doc()
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(given, func(key string, _ any) bool { return len(given.Doc(key)) == 0 })
	key := o.configurationKey()
	for other := range given {
		if given[key] == nil {
			return nil, fmt.Errorf("policy_type is %s, which takes %s and not %s", o.Type, document.SnakeKey(key), document.SnakeKey(other))
		}
		if other != key {
			task.Warn("%s is ignored because policy_type is %s", document.SnakeKey(other), o.Type)
		}
	}
	if given[key] == nil {
		return nil, nil
	}
	return o.Request(document.Doc{"PolicyName": o.Name, "PolicyType": o.Type, key: given[key]}), nil
}
