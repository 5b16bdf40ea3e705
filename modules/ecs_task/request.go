package ecstask

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/diff"
)

// request maps the options to the members of RunTask. StartTask has a subset of them.
func (p *planner) request(ctx context.Context) (document.Doc, error) {
	network, err := p.ecs.NetworkConfiguration(ctx, p.task, p.Network)
	if err != nil {
		return nil, err
	}
	request := document.NewRequest(schemas.RunTaskRequest)
	request.Set("cluster", "cluster", p.Cluster)
	request.Set("taskDefinition", "task_definition", p.TaskDefinition)
	request.Set("overrides", "overrides", p.Overrides)
	request.Set("startedBy", "started_by", p.StartedBy)
	request.Set("group", "group", p.Group)
	request.Set("networkConfiguration", "network_configuration", network)
	request.Set("launchType", "launch_type", p.LaunchType)
	request.Set("capacityProviderStrategy", "capacity_provider_strategy", p.CapacityProviderStrategy)
	request.Set("platformVersion", "platform_version", p.PlatformVersion)
	request.Set("placementConstraints", "placement_constraints", p.PlacementConstraints)
	request.Set("placementStrategy", "placement_strategy", p.PlacementStrategy)
	request.Set("enableExecuteCommand", "enable_execute_command", p.EnableExecuteCommand)
	request.Set("tags", "tags", ecs.TagList(p.Tags))
	request.Set("propagateTags", "propagate_tags", p.PropagateTags)
	members, err := request.Doc()
	maps.DeleteFunc(members, func(_ string, value any) bool { return diff.Equal(value, []any{}) })
	return members, err
}

// fitOperation returns how many tasks to launch, and takes out of the request what the operation has no use for.
func (p *planner) fitOperation(request document.Doc) (count int, err error) {
	if p.Operation == "run" {
		if len(p.ContainerInstances) > 0 {
			p.task.Warn("container_instances does not apply to operation=run")
		}
		if p.Count == nil {
			return 1, nil
		}
		if *p.Count < 1 || *p.Count > maxCount {
			return 0, fmt.Errorf("count must be from 1 to %d, not %d", maxCount, *p.Count)
		}
		return *p.Count, nil
	}
	if len(p.ContainerInstances) == 0 {
		return 0, errors.New("container_instances must not be empty")
	}
	if p.Count != nil {
		p.task.Warn("count does not apply to operation=start")
	}
	for _, member := range slices.Sorted(maps.Keys(request)) {
		if schemas.StartTaskRequest.Member(member) == nil {
			p.task.Warn("%s does not apply to operation=start", document.SnakeKey(member))
			delete(request, member)
		}
	}
	return len(p.ContainerInstances), nil
}
