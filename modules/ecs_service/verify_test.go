package ecsservice

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestVerifyCoversEveryUpdateButScalingDown(t *testing.T) {
	for task, isRefused := range map[string]bool{
		`{verify: true, force_new_deployment: true}`: true,
		`{verify: true, task_definition: "web:2"}`:   true,
		`{verify: true, desired_count: 3}`:           true,
		`{verify: true, desired_count: 0}`:           false,
		`{desired_count: 3}`:                         false,
	} {
		t.Run(task, func(t *testing.T) {
			aws := awstest.Start(t)
			aws.On("DescribeServices", found(t))
			aws.On("DescribeTaskDefinition", aws.YAML(`{taskDefinition: {status: ACTIVE, taskRoleArn: gone}}`))
			aws.On("GetRole", awstest.Raw(404, `<ErrorResponse><Error><Code>NoSuchEntity</Code></Error></ErrorResponse>`))
			if isRefused {
				moduletest.Run(t, Module, web, task).WantFailure("role gone does not exist")
				return
			}
			aws.On("UpdateService", written(t))
			moduletest.Run(t, Module, web, task).WantChanged()
		})
	}
}

func TestATargetGroupNeedsALoadBalancer(t *testing.T) {
	const task = `{verify: true, load_balancers: [{targetGroupArn: blue}]}`
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t))
	aws.On("DescribeTargetGroups", awstest.Raw(200, `<DescribeTargetGroupsResponse/>`))
	moduletest.Run(t, Module, web, task).WantFailure("target group blue has no load balancer")
	aws.On("UpdateService", written(t))
	moduletest.Run(t, Module, web, task, `{load_balancers: [{targetGroupArn: blue, advancedConfiguration: {alternateTargetGroupArn: green}}]}`).WantChanged()
}
