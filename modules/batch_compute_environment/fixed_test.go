package batchcomputeenvironment

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
)

func TestEKS(t *testing.T) {
	const (
		onEKS   = `{eksConfiguration: {eksClusterArn: c, kubernetesNamespace: jobs, accessEntry: {desiredState: DISABLED, status: INACTIVE}}}`
		enabled = `{eksConfiguration: {accessEntry: {desiredState: ENABLED}}}`
		task    = `{eks_configuration: {eks_cluster_arn: c, kubernetes_namespace: jobs}}`
	)
	aws := start(t, none, environment(t, onEKS))
	moduletest.Run(t, Module, fargate, task, `{compute_resource_type: EC2, instance_role: worker, instance_types: [c5]}`).WantChanged()
	aws.Only(create).Want("eksConfiguration", `{eksClusterArn: c, kubernetesNamespace: jobs}`)
	moduletest.Run(t, Module, named, task).WantOK()
	moduletest.Run(t, Module, named, `{eks_configuration: {kubernetes_namespace: other}}`).WantFailure("eks_configuration.kubernetes_namespace cannot change")

	aws.On(describe, environment(t, onEKS), environment(t, onEKS, enabled))
	moduletest.Run(t, Module, named, task, `{eks_configuration: {access_entry: {desired_state: ENABLED}}}`).WantChanged()
	aws.Only(update).Want("eksConfiguration", `{accessEntry: {desiredState: ENABLED}}`)
}

func TestManagedInstances(t *testing.T) {
	const (
		provider = `{infrastructureRoleArn: infra, instanceLaunchTemplate: {capacityOptionType: SPOT, monitoring: BASIC}}`
		task     = `{type: MANAGED, compute_resource_type: ECS_MANAGED_INSTANCES, maxv_cpus: 8, managed_instances_provider: ` + provider + `}`
		record   = `{computeResources: {type: ECS_MANAGED_INSTANCES, allocationStrategy: BEST_FIT, managedInstancesProvider: ` + provider + `}}`
		updated  = `{computeResources: {capacityTags: {a: b}, managedInstancesProvider: {instanceLaunchTemplate: {monitoring: DETAILED}}}}`
	)
	aws := start(t, none, environment(t, record))
	moduletest.Run(t, Module, named, task).WantChanged()
	aws.Only(create).Want("computeResources", `{type: ECS_MANAGED_INSTANCES, maxvCpus: 8, managedInstancesProvider: `+provider+`}`)
	moduletest.Run(t, Module, named, task).WantOK()
	moduletest.Run(t, Module, named, `{compute_resource_type: EC2}`).WantFailure("compute_resource_type cannot change")
	moduletest.Run(t, Module, named, task, `{managed_instances_provider: {instanceLaunchTemplate: {capacityOptionType: ON_DEMAND}}}`).
		WantFailure("managed_instances_provider.instance_launch_template.capacity_option_type cannot change")

	aws.On(describe, environment(t, record), environment(t, record, updated))
	moduletest.Run(t, Module, named, task, `{capacity_tags: {a: b}, managed_instances_provider: {instanceLaunchTemplate: {monitoring: DETAILED}}}`).WantChanged()
	aws.Only(update).Want("computeResources",
		`{capacityTags: {a: b}, managedInstancesProvider: {infrastructureRoleArn: infra, instanceLaunchTemplate: {monitoring: DETAILED}}}`)
}
