package ecs

import (
	"cmp"
	"fmt"

	"longshore.containers/moduleutil/aws/resource"
)

// ClusterName is what messages, locks and predictions call a cluster, however a task spells it.
func ClusterName(cluster string) string { return "ECS cluster " + shortCluster(cluster) }

// NameInCluster is [ClusterName] for a kind of thing that a cluster holds, such as "service".
func NameInCluster(kind, name, cluster string) string {
	return fmt.Sprintf("ECS %s %s in cluster %s", kind, resource.ShortName(name), shortCluster(cluster))
}

// Emptying is what predictions call the removal of a cluster's services.
func Emptying(cluster string) string { return "the emptying of " + ClusterName(cluster) }

// FamilyName is [ClusterName] for the family of a task definition.
func FamilyName(taskDefinition string) string {
	family, _ := resource.SplitRevision(taskDefinition)
	return "ECS task definition " + family
}

func shortCluster(cluster string) string { return cmp.Or(resource.ShortName(cluster), "default") }
