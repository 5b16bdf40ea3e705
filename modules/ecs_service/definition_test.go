package ecsservice

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/aws/awstest"
)

const file = `{definition: {taskDefinition: "web:1", launchType: "", platformFamily: Linux, runningCount: 0, desiredCount: 3,
	capacityProviderStrategy: [{capacityProvider: FARGATE_SPOT, weight: 1}], placementStrategy: [], tags: [{key: team, value: shop}],
	loadBalancers: [{targetGroupArn: a, loadBalancerName: ""}], networkConfiguration: {awsvpcConfiguration: {subnets: [a], securityGroups: [sg-1]}}}}`

func TestOptionsGoOnTopOfAFile(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", aws.YAML(missing))
	aws.On("CreateService", written(t))
	moduletest.Run(t, Module, web, file, `{client_token: x, purge_load_balancers: true}`).WantChanged()
	moduletest.Run(t, Module, web, file, `{client_token: x, launch_type: FARGATE, task_definition: "web:2", desired_count: 0, tags: {a: b},
		load_balancers: [], purge_load_balancers: true, network_configuration: {awsvpcConfiguration: {securityGroups: [sg-2], assignPublicIp: ENABLED}}}`).WantChanged()
	calls := aws.Calls("CreateService")
	calls[0].Want("@this", `{serviceName: web, cluster: prod, clientToken: x, taskDefinition: "web:1", desiredCount: 3, tags: [{key: team, value: shop}],
		capacityProviderStrategy: [{capacityProvider: FARGATE_SPOT, weight: 1}], loadBalancers: [{targetGroupArn: a}],
		networkConfiguration: {awsvpcConfiguration: {subnets: [a], securityGroups: [sg-1]}}}`)
	calls[1].Want("@this", `{serviceName: web, cluster: prod, clientToken: x, taskDefinition: "web:2", desiredCount: 0, launchType: FARGATE,
		tags: [{key: a, value: b}, {key: team, value: shop}], loadBalancers: [],
		networkConfiguration: {awsvpcConfiguration: {subnets: [a], securityGroups: [sg-2], assignPublicIp: ENABLED}}}`)
}

func TestADescribedServiceIsItsOwnDefinition(t *testing.T) {
	const more = `{clusterArn: "arn:aws:ecs:us-east-1:1:cluster/prod", deployments: [{status: PRIMARY, serviceConnectConfiguration: {enabled: true, namespace: shop}}]}`
	task := `{state: present, definition: '` + pyvalue.JSON(map[string]any{"services": []any{service(t, more)}, "failures": []any{}}) + `'}`
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t, more), aws.YAML(missing))
	aws.On("CreateService", written(t))
	moduletest.Run(t, Module, task).WantOK()
	aws.Only("DescribeServices").Want("[cluster,services]", `["arn:aws:ecs:us-east-1:1:cluster/prod", [web]]`)
	moduletest.Run(t, Module, task, `{name: copy, cluster: staging}`).WantChanged()
	aws.Only("CreateService").Want("[cluster,serviceName,serviceConnectConfiguration.namespace]", `[staging, copy, shop]`)

	moduletest.Run(t, Module, task, `{state: absent}`).WantFailure("name is required")
	moduletest.Run(t, Module, task, `{cluster: ""}`).WantFailure("cluster must not be empty")
	moduletest.Run(t, Module, task, `{name: ""}`).WantFailure("name must not be empty")
	moduletest.Run(t, Module, web, `{definition: {desiredCont: 1}}`).WantFailure("Did you mean 'desiredCount'")
}

func TestBothSpellingsInsideOptions(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", found(t, `{capacityProviderStrategy: [{capacityProvider: FARGATE, weight: 1}]}`))
	moduletest.Run(t, Module, web, `{capacity_provider_strategy: [{capacityProvider: FARGATE, weight: 1}],
		network_configuration: {securityGroups: [sg-1], assignPublicIp: "no"}}`).WantOK()
	moduletest.Run(t, Module, web, `{network_configuration: {assign_public_ip: maybe}}`).WantFailure("must be true, false, ENABLED or DISABLED")
	moduletest.Run(t, Module, web, `{network_configuration: {subnets: [a], awsvpc_configuration: {subnets: [b]}}}`).WantFailure("both inside")
}

func TestANewServiceWithNoRoomDoesNotRebalance(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", aws.YAML(missing))
	aws.On("CreateService", written(t))
	moduletest.Run(t, Module, web, file, `{deployment_configuration: {maximum_percent: 100}}`).WantChanged()
	aws.Only("CreateService").Want("availabilityZoneRebalancing", "DISABLED")
}
