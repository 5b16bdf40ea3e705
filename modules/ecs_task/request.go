package ecstask

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible"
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
	request.Set("networkConfiguration", "network_configuration", network)
	lookedUp, err := request.Doc()
	return diff.Overlay(p.given, lookedUp), err
}

func (o options) members() (document.Doc, error) {
	request := document.NewRequest(schemas.RunTaskRequest)
	request.Set("overrides", "overrides", o.Overrides)
	request.Set("startedBy", "started_by", o.StartedBy)
	request.Set("group", "group", o.Group)
	request.Set("launchType", "launch_type", o.LaunchType)
	request.Set("capacityProviderStrategy", "capacity_provider_strategy", o.CapacityProviderStrategy)
	request.Set("platformVersion", "platform_version", o.PlatformVersion)
	request.Set("placementConstraints", "placement_constraints", o.PlacementConstraints)
	request.Set("placementStrategy", "placement_strategy", o.PlacementStrategy)
	request.Set("enableExecuteCommand", "enable_execute_command", o.EnableExecuteCommand)
	request.Set("tags", "tags", ecs.TagList(o.Tags))
	request.Set("propagateTags", "propagate_tags", o.PropagateTags)
	members, err := request.Doc()
	maps.DeleteFunc(members, func(_ string, value any) bool { return diff.Equal(value, []any{}) })
	return members, err
}

func (o options) countLaunches(task *ansible.Task) (int, error) {
	if o.Operation == "run" {
		if len(o.ContainerInstances) > 0 {
			task.Warn("container_instances does not apply to operation=run")
		}
		if o.Count == nil {
			return 1, nil
		}
		if *o.Count < 1 || *o.Count > maxCount {
			return 0, fmt.Errorf("count must be from 1 to %d, not %d", maxCount, *o.Count)
		}
		return *o.Count, nil
	}
	if len(o.ContainerInstances) == 0 {
		return 0, errors.New("container_instances must not be empty")
	}
	if o.Count != nil {
		task.Warn("count does not apply to operation=start")
	}
	return len(o.ContainerInstances), nil
}

// fitOperation takes out of the request what StartTask has no use for.
func (p *planner) fitOperation(request document.Doc) {
	if p.Operation == "run" {
		return
	}
	for _, member := range slices.Sorted(maps.Keys(request)) {
		if schemas.StartTaskRequest.Member(member) == nil {
			p.task.Warn("%s does not apply to operation=start", document.SnakeKey(member))
			delete(request, member)
		}
	}
}
