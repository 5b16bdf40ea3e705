package ecscluster

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
)

// providers returns both lists as they should be: ECS replaces them together.
func (p *planner) providers(current document.Doc) (document.Doc, error) {
	names := append([]string{}, p.CapacityProviders...)
	var strategy any = append([]ecs.ProviderShare{}, p.Strategy...)
	if !p.PurgeCapacityProviders {
		names = append(names, current.Strings("capacityProviders")...)
		if kept := current.Docs("defaultCapacityProviderStrategy"); len(p.Strategy) == 0 && kept != nil {
			strategy = kept
		}
	}
	slices.Sort(names)
	request := document.NewRequest(schemas.CreateClusterRequest)
	request.Set("capacityProviders", "capacity_providers", slices.Compact(names))
	request.Set("defaultCapacityProviderStrategy", "capacity_provider_strategy", strategy)
	return request.Doc()
}
