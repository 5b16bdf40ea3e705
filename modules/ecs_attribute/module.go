// Set and remove the attributes of an Amazon ECS container instance.
//
// Placement constraints select instances by these attributes. Those that the
// task does not name are left alone.
package ecsattribute

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/ecs"
)

// Module is ecs_attribute.
var Module = ansible.Module[options]{Name: "ecs_attribute", Validate: validate, Plan: plan}

type options struct {
	// Name or ARN of the cluster.
	Cluster string `arg:"cluster,required"`
	// Id of the EC2 instance, which must have joined the cluster.
	InstanceID string `arg:"ec2_instance_id,required"`
	// The attributes. Each is `{name: zone, value: blue}`, or `{zone: blue}`, or a bare name for one without a value.
	Attributes []any `arg:"attributes,required"`
	// `absent` removes the attributes by name, whatever their values.
	State string `arg:"state" choices:"present,absent" default:"present"`

	aws.Connection

	// listed is Attributes, parsed.
	listed attributes
}

func (o options) Resource() string { return ecs.NameInCluster("instance", o.InstanceID, o.Cluster) }

type result struct {
	// One entry, which repeats what the task asked for.
	Attributes []assignment `json:"attributes" failure:"keep"`
}

type assignment struct {
	// The cluster.
	Cluster string `json:"cluster"`
	// Id of the EC2 instance.
	InstanceID string `json:"ec2_instance_id"`
	// The attributes, in the form in which the task gave them.
	Attributes []any `json:"attributes"`
}
