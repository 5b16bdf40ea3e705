// List or describe the services of an Amazon ECS cluster.
//
// It reads a cluster of any size: every page of the listing, and the details in
// batches of ten, several at once. A cluster that does not exist fails the task,
// except in check mode, where an earlier task may have been about to create it.
package ecsserviceinfo

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

// Module is ecs_service_info.
var Module = ansible.Module[options]{Name: "ecs_service_info", OldNames: []string{"ecs_service_facts"}, Validate: validate, Plan: plan}

type options struct {
	// Name or ARN of the cluster. Omitted, it is `default`.
	Cluster string `arg:"cluster"`
	// Whether to describe the services. If false, the result is their ARNs.
	Details bool `arg:"details" default:"false"`
	// Names or ARNs of the services. Omitted, it is all of the cluster's.
	Services []string `arg:"service" aliases:"name"`
	// Whether the details include each service's `events`.
	Events bool `arg:"events" default:"true"`
	// Whether to add `healthy`, `running`, `wanted`, `images`, `cause` and `logs` to each service. It implies `details`.
	Health bool `arg:"health" default:"false"`
	// Whether to add `history` to each service: its deployments of the last 90 days, oldest first, each with its `time`,
	// `task_definition`, `number`, `images`, `cause` and `status` (`good`, `failed`, `rolled_back`, `overtaken` or `pending`). It implies `details`.
	History bool `arg:"history" default:"false"`

	aws.Connection
}

type result struct {
	findings
	// The same values, as facts.
	Facts any `json:"ansible_facts,omitempty" type:"dict" returned:"when called as ecs_service_facts"`
}

type findings struct {
	// ARNs or, with `details`, the services under the API's keys: `serviceArn`, `serviceName`,
	// `clusterArn`, `status`, `taskDefinition`, `desiredCount`, `runningCount`,
	// `pendingCount`, `loadBalancers`, `deployments`, `events` and more.
	Services []any `json:"services"`
	// Whether all the services exist and are healthy.
	Healthy *bool `json:"healthy,omitempty" returned:"with health=true"`
	// The `arn` and `reason`, such as `MISSING`, of each service that ECS could not describe.
	NotRunning []document.Doc `json:"services_not_running,omitzero" returned:"with details"`
}
