// Create, change and delete an Amazon ECS cluster.
//
// It can also wait until an EC2 instance has joined the cluster.
package ecscluster

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
)

// Module is ecs_cluster.
var Module = ansible.Module[options]{Name: "ecs_cluster", Validate: validate, Plan: plan}

type options struct {
	// Name of the cluster.
	Name string `arg:"name,required"`
	// `has_instances` changes nothing: it waits until a container instance has registered.
	State string `arg:"state,required" choices:"present,absent,has_instances"`
	// Capacity providers that the cluster's services and tasks may use. Omitted, they are left alone.
	// A Managed Instances provider belongs to its cluster, and always stays.
	CapacityProviders []string `arg:"capacity_providers"`
	// Strategy for services and tasks that name neither a strategy nor a launch type. Omitted, it is left alone.
	Strategy []ecs.ProviderShare `arg:"capacity_provider_strategy"`
	// Whether a list that the task gives replaces the cluster's. If false, `capacity_providers` only adds.
	// Set to true in the task itself, it also empties a list that the task leaves out.
	PurgeCapacityProviders bool `arg:"purge_capacity_providers" default:"true"`
	// Settings of the cluster. One that the task leaves out stays.
	Settings []setting `arg:"settings"`
	// `executeCommandConfiguration` and `managedStorageConfiguration`, under the keys of UpdateCluster in camelCase
	// or snake_case. What the task leaves out stays, at any depth; the empty string removes a value.
	Configuration map[string]any `arg:"configuration"`
	// The Cloud Map namespace of services that name none for Service Connect: `{namespace: shop}`, by name or ARN.
	// ECS creates one of that name if there is none. The empty string removes the default.
	ServiceConnectDefaults map[string]any `arg:"service_connect_defaults"`
	// Longest pause between two looks, in seconds. A wait for instances, or for
	// a cluster to empty before it is deleted, lasts `delay` times `repeat` seconds.
	Delay int `arg:"delay" default:"10"`
	// How many times `delay` a wait may last.
	Repeat int `arg:"repeat" default:"10"`

	resource.Tagging
	aws.Connection

	// features holds settings, configuration and service_connect_defaults in the API's form.
	features document.Doc
}

type setting struct {
	// Name of the setting.
	Name string `arg:"name,required" choices:"containerInsights"`
	// Its value.
	Value string `arg:"value,required" choices:"enabled,enhanced,disabled"`
}

func (o options) Resource() string { return ecs.ClusterName(o.Name) }

type result struct {
	// The cluster under the API's keys: `clusterArn`, `clusterName`, `status`,
	// `capacityProviders`, `defaultCapacityProviderStrategy`, `activeServicesCount`,
	// `runningTasksCount`, `pendingTasksCount`, `registeredContainerInstancesCount` and more.
	Cluster document.Doc `json:"cluster,omitempty" returned:"when ECS knows the cluster" failure:"keep"`
}
