package ecscluster

import (
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

var sameness = diff.Rules{
	Defaults: map[string]any{"defaultCapacityProviderStrategy.base": 0, "defaultCapacityProviderStrategy.weight": 0},
	Sets:     []string{"capacityProviders", "defaultCapacityProviderStrategy"},
}

func settings(cluster document.Doc) map[string]any {
	return sameness.Normalize(cluster.Pick("clusterName", "capacityProviders", "defaultCapacityProviderStrategy"))
}
