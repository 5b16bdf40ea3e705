// Describe Amazon ECS clusters.
//
// A cluster that does not exist, or has been deleted, is left out of the result.
package ecsclusterinfo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
)

// Module is ecs_cluster_info.
var Module = ansible.Module[options]{Name: "ecs_cluster_info", Validate: validate, Plan: plan}

type options struct {
	// Names or ARNs of the clusters. Omitted, it is every cluster of the region.
	Names []string `arg:"name" aliases:"cluster"`

	aws.Connection
}

type result struct {
	// The clusters in order of name, under the API's keys: `clusterArn`, `clusterName`, `status`,
	// `capacityProviders`, `defaultCapacityProviderStrategy`, `settings`, `configuration`, `statistics`,
	// `attachments`, `activeServicesCount`, `runningTasksCount` and more, with `tags` as a dict.
	Clusters []document.Doc `json:"clusters"`
}

func validate(_ *ansible.Task, opts *options) error {
	if slices.Contains(opts.Names, "") { // ECS would take it for the default cluster.
		return errors.New("name must not be empty")
	}
	return nil
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	names := opts.Names
	client, err := ecs.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	if names == nil {
		if names, err = aws.List[string](ctx, client.ListClusters, nil, "clusterArns"); err != nil {
			return nil, fmt.Errorf("listing ECS clusters: %w", err)
		}
	}
	request := document.Doc{"include": []string{"ATTACHMENTS", "CONFIGURATIONS", "SETTINGS", "STATISTICS", "TAGS"}}
	clusters, err := ecs.DescribeExisting(ctx, client.DescribeClusters, request, "clusters", names)
	if err != nil {
		return nil, fmt.Errorf("reading ECS clusters: %w", err)
	}
	clusters = slices.DeleteFunc(clusters, ecs.IsGone)
	slices.SortFunc(clusters, func(a, b document.Doc) int { return strings.Compare(a.String("clusterName"), b.String("clusterName")) })
	for _, cluster := range clusters {
		cluster["tags"] = ecs.TagMap(cluster)
	}
	return &ansible.Plan{Result: &result{clusters}}, nil
}
