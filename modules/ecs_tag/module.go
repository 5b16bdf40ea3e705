// Set and remove the tags of an Amazon ECS resource.
//
// The resource may be a cluster, a service, a task, a task definition or a
// container instance. AWS's own `aws:` tags are never touched.
package ecstag

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
)

// Module is ecs_tag.
var Module = ansible.Module[options]{Name: "ecs_tag", Validate: validate, Plan: plan}

type options struct {
	// Name or ARN of the cluster to tag, or of the one that holds the resource.
	// A task definition is in no cluster, so there any name will do.
	Cluster string `arg:"cluster_name,required"`
	// Kind of resource. `container` is a container instance.
	ResourceType string `arg:"resource_type" choices:"cluster,task,service,task_definition,container" default:"cluster"`
	// Name, id or ARN of the resource. Needed for everything but a cluster.
	Name string `arg:"resource"`
	// Whether to set or to remove `tags`.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// The tags. With `state=absent` a tag is removed only if it has the value given here; null matches any value.
	Tags map[string]*string `arg:"tags" aliases:"resource_tags"`
	// Whether to remove the tags that `tags` does not list, in either state.
	PurgeTags bool `arg:"purge_tags" default:"false"`

	aws.Connection
}

func (o options) Resource() string {
	switch o.ResourceType {
	case "cluster":
		return ecs.ClusterName(o.Cluster)
	case "task_definition":
		return ecs.FamilyName(o.Name)
	}
	return ecs.NameInCluster(o.ResourceType, o.Name, o.Cluster)
}

func (o options) Part() string {
	if o.ResourceType == "task_definition" {
		return resource.ShortName(o.Name) // Each revision has its own tags.
	}
	return ""
}

func (options) Rules() argspec.Rules {
	return argspec.Rules{RequiredIf: []argspec.RequiredIf{
		{Option: "state", Value: "present", Needs: []string{"tags"}},
		{Option: "state", Value: "absent", Needs: []string{"tags"}},
	}}
}

type result struct {
	// All the tags that the resource now has.
	Tags map[string]string `json:"tags" failure:"keep"`
	// The tags that were added or given another value.
	Added map[string]string `json:"added_tags,omitempty" returned:"when there are any"`
	// The tags that were removed, with the values they had.
	Removed map[string]string `json:"removed_tags,omitempty" returned:"when there are any"`
}
