package ecscluster

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/diff"
)

// providers returns both lists as they should be: ECS replaces them together.
// managed are the providers that stay whatever the task says.
func (p *planner) providers(current document.Doc, managed []string) (document.Doc, error) {
	names := append(append([]string{}, p.CapacityProviders...), managed...)
	if !p.replaces("capacity_providers") {
		names = append(names, current.Strings("capacityProviders")...)
	}
	var strategy any = append([]ecs.ProviderShare{}, p.Strategy...)
	if kept := current.Docs("defaultCapacityProviderStrategy"); kept != nil && len(p.Strategy) == 0 && !p.replaces("capacity_provider_strategy") {
		strategy = kept
		for _, share := range kept {
			if name := share.String("capacityProvider"); slices.Contains(current.Strings("capacityProviders"), name) && !slices.Contains(names, name) {
				return nil, fmt.Errorf("the default strategy of %s uses %s, which capacity_providers leaves out: give capacity_provider_strategy too", p.what, name)
			}
		}
	}
	slices.Sort(names)
	request := document.NewRequest(schemas.CreateClusterRequest)
	request.Set("capacityProviders", "capacity_providers", slices.Compact(names))
	request.Set("defaultCapacityProviderStrategy", "capacity_provider_strategy", strategy)
	return request.Doc()
}

// replaces reports whether the cluster loses what an option does not list.
func (p *planner) replaces(option string) bool {
	return p.PurgeCapacityProviders && p.task.Given(option, "purge_capacity_providers")
}

// findManaged returns the cluster's Managed Instances providers, if the task may change a list.
// ECS lists them with the others, but keeps them when a write leaves them out and refuses one that names them.
func (p *planner) findManaged(ctx context.Context, current document.Doc) (managed []string, err error) {
	own := slices.DeleteFunc(slices.Clone(current.Strings("capacityProviders")), func(name string) bool {
		return name == "FARGATE" || name == "FARGATE_SPOT"
	})
	// A fault here may be gone once the managed providers are known.
	wanted, fault := p.providers(current, nil)
	if len(own) == 0 || fault == nil && diff.Equal(settings(current), settings(diff.Overlay(current, wanted))) {
		return nil, nil
	}
	request := document.Doc{"cluster": p.Name, "capacityProviders": own}
	providers, err := aws.List[document.Doc](ctx, p.ecs.DescribeCapacityProviders, request, "capacityProviders")
	if aws.IsDenied(err) {
		p.task.Warn("no provider of %s is taken for a Managed Instances one, because they cannot be read: %v", p.what, err)
	} else if err != nil {
		return nil, fmt.Errorf("reading the capacity providers of %s: %w", p.what, err)
	}
	for _, provider := range providers {
		if provider["managedInstancesProvider"] != nil || provider.String("type") == "MANAGED_INSTANCES" {
			managed = append(managed, provider.String("name"))
		}
	}
	return managed, nil
}
