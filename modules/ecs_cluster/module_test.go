package ecscluster

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const prod = `{name: prod, state: present}`

func cluster(fields string) string { return `{clusters: [{clusterName: prod, ` + fields + `}]}` }

func TestCreateFollowsTheTransitions(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeClusters", aws.YAML(cluster(`status: DEPROVISIONING`)), aws.YAML(cluster(`status: INACTIVE`)), aws.YAML(cluster(`status: ACTIVE`)))
	aws.On("CreateCluster", awstest.Refuse("InvalidParameterException", "Unable to assume the service linked role"), aws.YAML(`{cluster: {status: PROVISIONING}}`))
	moduletest.Run(t, Module, prod).WantChanged().Want("cluster.status", "ACTIVE")
	aws.WantCalls("DescribeClusters", "DescribeClusters", "CreateCluster", "CreateCluster", "DescribeClusters")
}

func TestUpdateSendsBothListsAndReportsAFailedAttachment(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeClusters", aws.YAML(cluster(`status: ACTIVE`)), aws.YAML(cluster(`status: ACTIVE, attachmentsStatus: UPDATE_FAILED`)))
	aws.On("PutClusterCapacityProviders", awstest.Refuse("UpdateInProgressException", "busy"),
		aws.YAML(`{cluster: {status: ACTIVE, attachmentsStatus: UPDATE_IN_PROGRESS}}`))
	moduletest.Run(t, Module, prod, `{capacity_providers: [asg]}`).WantFailure("could not set up").Want("changed", "true")
	aws.Calls("PutClusterCapacityProviders")[1].Want("@this", `{cluster: prod, capacityProviders: [asg], defaultCapacityProviderStrategy: []}`)
}

func TestDeleteWaitsOnlyForWhatDrains(t *testing.T) {
	refusal := awstest.Refuse("ClusterContainsServicesException", "The Cluster cannot be deleted while Services are active.")
	aws := awstest.Start(t)
	aws.On("DescribeClusters", aws.YAML(cluster(`status: ACTIVE, activeServicesCount: 1`)), aws.YAML(cluster(`status: ACTIVE`)))
	aws.On("DeleteCluster", refusal, refusal, aws.YAML(`{cluster: {status: INACTIVE}}`))
	moduletest.Run(t, Module, prod, `{state: absent}`).WantFailure("deleting ECS cluster prod: ClusterContainsServicesException")
	moduletest.Run(t, Module, prod, `{state: absent}`).WantChanged().Want("cluster.status", "INACTIVE")
}

func TestHasInstances(t *testing.T) {
	const task = `{state: has_instances, delay: 2, repeat: 4}`
	aws := awstest.Start(t)
	empty := aws.YAML(cluster(`status: ACTIVE, registeredContainerInstancesCount: 0`))
	aws.On("DescribeClusters", empty, empty, aws.YAML(cluster(`status: ACTIVE, registeredContainerInstancesCount: 1`)))
	moduletest.Run(t, Module, prod, task).WantOK().Want("cluster.registeredContainerInstancesCount", "1")
	aws.On("DescribeClusters", empty)
	moduletest.Run(t, Module, prod, task).WantFailure("waiting for an instance to join ECS cluster prod: timed out after 8s")
	aws.On("DescribeClusters", aws.YAML(`{failures: [{reason: MISSING}]}`))
	moduletest.Run(t, Module, prod, task).WantFailure().Want("msg", `"Cluster 'prod not found."`)
	moduletest.Run(t, Module, prod, task, moduletest.CheckMode).WantOK()
}

func TestWhatTheTaskLeavesOutStays(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeClusters", aws.YAML(cluster(`status: ACTIVE, capacityProviders: [FARGATE, managed],
		defaultCapacityProviderStrategy: [{capacityProvider: FARGATE, weight: 1}]`)))
	moduletest.Run(t, Module, prod).WantOK()
	aws.On("DescribeCapacityProviders", aws.YAML(`{capacityProviders: [{name: managed, type: MANAGED_INSTANCES}]}`))
	moduletest.Run(t, Module, prod, `{capacity_providers: [FARGATE]}`).WantOK()
	moduletest.Run(t, Module, prod, `{capacity_providers: [FARGATE_SPOT]}`).WantFailure("uses FARGATE", "give capacity_provider_strategy too")
	aws.On("PutClusterCapacityProviders", aws.YAML(`{cluster: {status: ACTIVE}}`))
	moduletest.Run(t, Module, prod, `{capacity_providers: [FARGATE_SPOT], purge_capacity_providers: false}`).WantChanged()
	aws.Only("PutClusterCapacityProviders").Want("[capacityProviders,defaultCapacityProviderStrategy.#]", `[[FARGATE, FARGATE_SPOT], 1]`)
}

func TestFeaturesAreMergedAndOnlyThoseThatDifferAreSent(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeClusters", aws.YAML(cluster(`status: ACTIVE, settings: [{name: containerInsights, value: enabled}],
		serviceConnectDefaults: {namespace: "arn:aws:servicediscovery:us-east-1:1:namespace/ns-1"},
		configuration: {managedStorageConfiguration: {kmsKeyId: disk},
			executeCommandConfiguration: {kmsKeyId: exec, logging: OVERRIDE, logConfiguration: {s3BucketName: logs}}}`)))
	aws.On("GetNamespace", aws.YAML(`{Namespace: {Name: shop}}`))
	const same = `{settings: [{name: containerInsights, value: enabled}], service_connect_defaults: {namespace: shop}}`
	moduletest.Run(t, Module, prod, same).WantOK()
	aws.Only("DescribeClusters").Want("include", `[ATTACHMENTS, SETTINGS, CONFIGURATIONS]`)

	aws.On("UpdateCluster", aws.YAML(`{cluster: {status: ACTIVE}}`))
	moduletest.Run(t, Module, prod, same, `{configuration: {execute_command_configuration: {logging: NONE}}}`).WantChanged()
	aws.Only("UpdateCluster").Want("@this", `{cluster: prod,
		configuration: {managedStorageConfiguration: {kmsKeyId: disk}, executeCommandConfiguration: {kmsKeyId: exec, logging: NONE}}}`)
	moduletest.Run(t, Module, prod, `{service_connect_defaults: {namespace: ""}}`).WantChanged()
	aws.Calls("UpdateCluster")[1].Want("@this", `{cluster: prod, serviceConnectDefaults: {namespace: ""}}`)
	moduletest.Run(t, Module, prod, `{configuration: {exec: {}}}`).WantFailure("configuration.exec")
}
