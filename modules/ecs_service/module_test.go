package ecsservice

import (
	"net/http"
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/diff"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const (
	web     = `{name: web, cluster: prod, state: present}`
	missing = `{services: [], failures: [{reason: MISSING}]}`
	// described is a service as AWS reads it back, defaults and all.
	described = `{
		serviceName: web, serviceArn: "arn:aws:ecs:us-east-1:1:service/prod/web", status: ACTIVE,
		taskDefinition: "arn:aws:ecs:us-east-1:1:task-definition/web:1", desiredCount: 2, runningCount: 2, pendingCount: 0,
		launchType: FARGATE, platformVersion: LATEST, schedulingStrategy: REPLICA, availabilityZoneRebalancing: ENABLED,
		roleArn: "arn:aws:iam::1:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS",
		networkConfiguration: {awsvpcConfiguration: {subnets: [subnet-b, subnet-a], securityGroups: [sg-1], assignPublicIp: DISABLED}},
		deploymentConfiguration: {maximumPercent: 200, minimumHealthyPercent: 100, strategy: ROLLING, bakeTimeInMinutes: 0,
			deploymentCircuitBreaker: {enable: true, rollback: true, resetOnHealthyTask: true}},
		deployments: [{id: ecs-svc/1, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2}], createdAt: 1704164645.12}`
)

func service(t *testing.T, layers ...string) map[string]any {
	merged := moduletest.Parse(t, described).(map[string]any)
	for _, layer := range layers {
		merged = diff.Overlay(merged, moduletest.Parse(t, layer))
	}
	return merged
}

// found answers DescribeServices, and written a create or an update.
func found(t *testing.T, layers ...string) http.HandlerFunc {
	return awstest.JSON(map[string]any{"services": []any{service(t, layers...)}})
}

func written(t *testing.T, layers ...string) http.HandlerFunc {
	return awstest.JSON(map[string]any{"service": service(t, layers...)})
}

func TestNoChangeIsOneRead(t *testing.T) {
	for name, test := range map[string]struct{ current, task string }{
		"defaults": {`{}`, `{task_definition: "web:1", desired_count: "2", launch_type: FARGATE, platform_version: LATEST, wait: true,
			network_configuration: {subnets: [subnet-a, subnet-b]}, health_check_grace_period_seconds: 0, propagate_tags: NONE,
			deployment_configuration: {deployment_circuit_breaker: {enable: true}}, role: AWSServiceRoleForECS, tags: {}}`},
		"a daemon's count": {`{schedulingStrategy: DAEMON}`, `{desired_count: 9}`},
		"AWS's own tags":   {`{tags: [{key: "aws:cloudformation:stack-id", value: x}]}`, `{tags: {}}`},
		"what ECS fills into Service Connect and volumes": {
			`{deployments: [{status: PRIMARY,
				serviceConnectConfiguration: {enabled: true, namespace: shop,
					services: [{portName: http, discoveryName: http, clientAliases: [{port: 80, dnsName: http.shop}]}]},
				volumeConfigurations: [{name: data, managedEBSVolume: {roleArn: r, sizeInGiB: 1, filesystemType: xfs}}]}]}`,
			`{service_connect_configuration: {services: [{portName: http, clientAliases: [{port: 80}]}]},
				volume_configurations: [{name: data, managedEBSVolume: {roleArn: r, sizeInGiB: 1}}]}`,
		},
		"spread by host": {`{placementStrategy: [{type: spread, field: instanceId}]}`, `{placement_strategy: [{type: spread, field: host}]}`},
		"a hook's timeout": {
			`{deploymentConfiguration: {lifecycleHooks: [{hookTargetArn: f, targetType: AWS_LAMBDA, timeoutConfiguration: {action: ROLLBACK, timeoutInMinutes: 1440}}]}}`,
			`{deployment_configuration: {lifecycle_hooks: [{hook_target_arn: f}]}}`,
		},
		"blank members": {
			`{serviceRegistries: [{registryArn: r}], loadBalancers: [{targetGroupArn: a}]}`,
			`{service_registries: [{registryArn: r, port: 0, containerName: ""}], load_balancers: [{targetGroupArn: a, loadBalancerName: ""}]}`,
		},
		"a role that ECS replaced": {`{}`, `{role: ecsServiceRole}`},
		"the number behind LATEST": {`{deploymentController: {type: EXTERNAL}, platformVersion: 1.4.0}`, `{platform_version: LATEST}`},
		"what CodeDeploy moved": {
			`{deploymentController: {type: CODE_DEPLOY}, taskDefinition: "arn:aws:ecs:us-east-1:1:task-definition/web:10",
	platformVersion: 1.4.0, loadBalancers: [{targetGroupArn: green}]}`,
			`{task_definition: "web:9", platform_version: 1.3.0, load_balancers: [{targetGroupArn: blue}],
	network_configuration: {subnets: [subnet-c]}, capacity_provider_strategy: [{capacity_provider: FARGATE}]}`,
		},
		"Service Connect that was never on": {`{}`, `{service_connect_configuration: {enabled: false, namespace: shop}}`},
	} {
		t.Run(name, func(t *testing.T) {
			aws := awstest.Start(t)
			aws.On("DescribeServices", found(t, test.current))
			moduletest.Run(t, Module, web, test.task).WantOK().Want("service.createdAt", `"2024-01-02T03:04:05.120000+00:00"`)
			aws.WantCalls("DescribeServices")
		})
	}
}

func TestUpdateSendsOnlyWhatChanged(t *testing.T) {
	for name, test := range map[string]struct{ current, task, sent string }{
		"count": {`{}`, `{task_definition: "web:1", desired_count: 0}`, `{desiredCount: 0}`},
		"force": {`{}`, `{force_new_deployment: true}`, `{forceNewDeployment: true}`},
		"half a breaker": {`{}`, `{deployment_configuration: {deployment_circuit_breaker: {rollback: false}}}`,
			`{deploymentConfiguration: {maximumPercent: 200, minimumHealthyPercent: 100, strategy: ROLLING, bakeTimeInMinutes: 0,
				deploymentCircuitBreaker: {enable: true, rollback: false, resetOnHealthyTask: true}}}`},
		"strategy": {`{}`, `{capacity_provider_strategy: [{capacity_provider: FARGATE_SPOT, weight: 1}]}`,
			`{capacityProviderStrategy: [{capacityProvider: FARGATE_SPOT, weight: 1, base: 0}], forceNewDeployment: true}`},
		"random has no field": {`{}`, `{placement_strategy: [{type: random, field: ""}]}`, `{placementStrategy: [{type: random}]}`},
		"count after CodeDeploy moved the target group": {
			`{deploymentController: {type: CODE_DEPLOY}, loadBalancers: [{targetGroupArn: green}]}`,
			`{desired_count: 3, load_balancers: [{targetGroupArn: blue}]}`, `{desiredCount: 3}`,
		},
		"from a pinned platform to LATEST": {`{platformVersion: 1.3.0}`, `{platform_version: LATEST}`, `{platformVersion: LATEST}`},
		"count under CODE_DEPLOY":          {`{deploymentController: {type: CODE_DEPLOY}}`, `{desired_count: 3}`, `{desiredCount: 3}`},
	} {
		t.Run(name, func(t *testing.T) {
			aws := awstest.StartStocked(t)
			aws.On("DescribeServices", found(t, test.current))
			aws.On("UpdateService", written(t))
			moduletest.Run(t, Module, web, test.task).WantChanged()
			aws.Only("UpdateService").Want("@this", `{<<: `+test.sent+`, cluster: prod, service: web}`)
		})
	}
}

func TestRefusedBeforeAnyWrite(t *testing.T) {
	for _, test := range []struct{ current, task, message string }{
		{`{}`, `{launch_type: EC2, desired_count: 5}`, `launch_type of ECS service web in cluster prod cannot be changed from "FARGATE" to "EC2"`},
		{`{}`, `{scheduling_strategy: DAEMON}`, "scheduling_strategy of"},
		{`{roleArn: "arn:aws:iam::1:role/own"}`, `{role: other}`, "role of"},
		{`{}`, `{task_definition: ""}`, "task_definition must not be empty"},
		{`{}`, `{cluster: ""}`, "cluster must not be empty"},
		{`{deploymentController: {type: CODE_DEPLOY}}`, `{launch_type: EC2}`, "launch_type of"},
		{`{deploymentController: {type: EXTERNAL}}`, `{load_balancers: [{targetGroupArn: a}]}`, "It is not possible to update the load balancers"},
		{`{deploymentController: {type: CODE_DEPLOY}}`, `{task_definition: "web:2"}`, "task_definition cannot be applied"},
		{`{}`, `{load_balancers: [{containerPrt: 80}]}`, "unknown key load_balancers[0].containerPrt. Did you mean 'containerPort'?"},
		{`{}`, `{deployment_configuration: {maximum_percent: lots}}`, "deployment_configuration.maximum_percent must be a whole number, not 'lots'"},
		{`{}`, `{launch_type: FARGATE}`, "launch_type is FARGATE but all of the following are missing: network_configuration"},
		{`{status: INACTIVE}`, `{}`, "task_definition is required to create it"},
	} {
		t.Run(test.message, func(t *testing.T) {
			awstest.StartStocked(t).On("DescribeServices", found(t, test.current))
			moduletest.Run(t, Module, web, test.task).WantFailure(test.message).Want("changed", "false")
		})
	}
}

func TestFailedReadIsNotAbsence(t *testing.T) {
	for message, answer := range map[string]http.HandlerFunc{
		"AccessDeniedException: no": awstest.Refuse("AccessDeniedException", "no"),
		"INTERNAL":                  awstest.Raw(200, `{"services": [], "failures": [{"reason": "INTERNAL"}]}`),
		"neither the resource":      awstest.Raw(200, `{}`),
		"not a JSON object":         awstest.Raw(200, ``),
	} {
		awstest.StartStocked(t).On("DescribeServices", answer)
		moduletest.Run(t, Module, web, `{state: absent}`).WantFailure("reading ECS service web in cluster prod: ", message)
	}
}

func TestCreateWaitsOutDrainingAndPropagation(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t, `{status: DRAINING}`), found(t, `{status: DRAINING}`), found(t, `{status: INACTIVE}`))
	aws.On("CreateService", awstest.Refuse("InvalidParameterException", "Unable to assume the service linked role."), awstest.HangUp, written(t))
	moduletest.Run(t, Module, web, `{task_definition: web, tags: {a: b}}`).WantChanged().Want("service.tags", `{a: b}`)
	aws.WantCalls("DescribeServices", "DescribeServices", "DescribeServices", "CreateService", "CreateService", "CreateService")
	calls := aws.Calls("CreateService")
	calls[2].Want("[desiredCount,tags]", `[1, [{key: a, value: b}]]`)
	if token := calls[1].Get("clientToken").Str; token == "" || len(token) > 36 || token != calls[2].Get("clientToken").Str {
		t.Errorf("the retries must share one valid token: %s, %s", calls[1].JSON, calls[2].JSON)
	}
}

func TestCreateThatLosesARaceUpdatesInstead(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", aws.YAML(missing), found(t))
	aws.On("CreateService", awstest.Refuse("InvalidParameterException", "Creation of service was not idempotent."))
	moduletest.Run(t, Module, web, `{task_definition: "web:1", client_token: mine}`).WantOK()
	aws.Only("CreateService").Want("clientToken", "mine")
}

func TestCheckModeAllowsForEarlierTasks(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", awstest.Refuse("ClusterNotFoundException", "Cluster not found."))
	aws.On("DescribeSubnets", awstest.Raw(200, `<r><subnetSet><item><vpcId>vpc-1</vpcId></item></subnetSet></r>`))
	aws.On("DescribeSecurityGroups", awstest.Raw(503, ""), awstest.Raw(200, `<r><securityGroupInfo/></r>`))
	task := `{task_definition: web, network_configuration: {subnets: [subnet-a], security_groups: [new]}}`
	moduletest.Run(t, Module, web, task, moduletest.CheckMode).WantChanged().Want("warnings.#", "1")
	moduletest.Run(t, Module, web, task).WantFailure("there is no security group new in the VPC of subnet-a")
}

func TestFailureAfterAWriteKeepsChanged(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t))
	aws.On("TagResource", aws.YAML(`{}`))
	aws.On("UpdateService", awstest.Refuse("InvalidParameterException", "Too many."))
	result := moduletest.Run(t, Module, web, `{desired_count: 9999, tags: {a: b}}`)
	result.Want("[changed,msg,service.desiredCount]", `[true, "updating ECS service web in cluster prod: InvalidParameterException: Too many. (Couldn't create service)", 2]`)
}

func TestNamespaceByNameOrARN(t *testing.T) {
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t, `{deployments: [{status: PRIMARY,
		serviceConnectConfiguration: {enabled: true, namespace: "arn:aws:servicediscovery:us-east-1:1:namespace/ns-1"}}]}`))
	aws.On("GetNamespace", aws.YAML(`{Namespace: {Name: shop}}`))
	moduletest.Run(t, Module, web, `{service_connect_configuration: {namespace: shop}}`).WantOK()
	aws.Only("GetNamespace").Want("Id", "ns-1")
	moduletest.Run(t, Module, web, `{service_connect_configuration: {namespace: other}}`, moduletest.CheckMode).WantChanged()
}

func TestSettingsKeptOnTheRevision(t *testing.T) {
	const monitoring = `{metricConfigurations: [{metricNames: [CPUUtilization], resolutionSeconds: 20}]}`
	aws := awstest.StartStocked(t)
	aws.On("DescribeServices", found(t, `{currentServiceRevisions: [{arn: revision/0}, {arn: revision/1}]}`))
	aws.On("DescribeServiceRevisions", aws.YAML(`{serviceRevisions: [{monitoring: `+monitoring+`, gatewayConnectors: [{}, {}]}]}`))
	aws.On("UpdateService", written(t))
	moduletest.Run(t, Module, web, `{monitoring: `+monitoring+`}`).WantOK()
	aws.Only("DescribeServiceRevisions").Want("serviceRevisionArns", `[revision/1]`)
	moduletest.Run(t, Module, web, `{gateway_connectors: [], monitoring: {metricConfigurations: []}}`).WantChanged()
	aws.Only("UpdateService").Want("[gatewayConnectors,monitoring]", `[[], {metricConfigurations: []}]`)
}

func TestDelete(t *testing.T) {
	t.Run("of a draining service only waits", func(t *testing.T) {
		aws := awstest.StartStocked(t)
		aws.On("DescribeServices", found(t, `{status: DRAINING}`), found(t, `{status: DRAINING}`), aws.YAML(missing))
		moduletest.Run(t, Module, web, `{state: absent, wait: true}`).WantOK()
		aws.WantCalls("DescribeServices", "DescribeServices", "DescribeServices")
	})
	t.Run("without force says what to do", func(t *testing.T) {
		aws := awstest.StartStocked(t)
		aws.On("DescribeServices", found(t))
		aws.On("DeleteService", awstest.Refuse("InvalidParameterException", "The service cannot be stopped while it is scaled above 0."))
		moduletest.Run(t, Module, web, `{state: absent}`).WantFailure("scaled above 0", "force_deletion")
	})
	t.Run("deleting gives up after delay times repeat", func(t *testing.T) {
		awstest.StartStocked(t).On("DescribeServices", found(t, `{status: DRAINING}`))
		moduletest.Run(t, Module, web, `{state: deleting, delay: 2, repeat: 3}`).WantFailure("Service still not deleted", "after 6s")
	})
	t.Run("deleting needs a service", func(t *testing.T) {
		aws := awstest.StartStocked(t)
		aws.On("DescribeServices", aws.YAML(missing))
		moduletest.Run(t, Module, web, `{state: deleting}`).WantFailure("not found")
	})
}

func TestOnlyAPurgeDetaches(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", found(t, `{loadBalancers: [{targetGroupArn: group}], serviceRegistries: [{registryArn: registry}]}`))
	moduletest.Run(t, Module, web, `{load_balancers: [], service_registries: []}`).WantOK()
	aws.On("UpdateService", written(t))
	moduletest.Run(t, Module, web, `{purge_load_balancers: true, purge_service_registries: true}`).WantChanged()
	aws.Only("UpdateService").Want("[loadBalancers,serviceRegistries]", `[[], []]`)
}

func TestMustExistFailsInCheckMode(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", aws.YAML(`{failures: [{reason: MISSING}]}`))
	moduletest.Run(t, Module, web, `{must_exist: true}`, moduletest.CheckMode).WantFailure("must_exist forbids")
}

func TestDiffNamesTheRevisionThatWasRegistered(t *testing.T) {
	revision := func(number, image string) string {
		return `{taskDefinition: {taskDefinitionArn: "arn:aws:ecs:us-east-1:1:task-definition/web:` + number + `", family: web, revision: ` + number +
			`, status: ACTIVE, containerDefinitions: [{name: app, image: "` + image + `", memory: 64}]}}`
	}
	aws := awstest.Start(t)
	aws.On("DescribeServices", found(t))
	aws.On("DescribeTaskDefinition", aws.YAML(revision("1", "app:1")))
	aws.On("RegisterTaskDefinition", aws.YAML(revision("3", "app:3"))) // Revision 2 has been deregistered.
	aws.On("UpdateService", written(t))
	moduletest.Run(t, Module, web, `{images: {app: "app:3"}, _ansible_diff: true}`).WantChanged().Want("diff.after.taskDefinition", `"web:3"`)
}
