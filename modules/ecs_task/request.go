package ecstask

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// checkGiven words its faults as Ansible does for required_if, which cannot say "unless like_service".
func (o options) checkGiven(task *ansible.Task) error {
	const missing = "%s but all of the following are missing: %s"
	switch {
	case task.Given("like_service") && (o.LikeService == "" || o.Operation == "stop"):
		return errors.New("like_service must not be empty, and does not apply to operation=stop")
	case o.Operation == "stop" && (o.Given() || o.Command != nil):
		return errors.New("images, variables and command do not apply to operation=stop")
	case o.LikeService != "":
	case o.LaunchType == "FARGATE" && o.Network == nil:
		return fmt.Errorf(missing, "launch_type is FARGATE", "network_configuration")
	case o.Operation != "stop" && !task.Given("task_definition"):
		return fmt.Errorf(missing, "operation is "+o.Operation, "task_definition")
	}
	if o.Operation == "stop" {
		return nil
	}
	return resource.RefuseEmpty(task, "task_definition", o.TaskDefinition)
}

func (o options) members() (document.Doc, error) {
	request := document.NewRequest(schemas.RunTaskRequest)
	request.Set("cluster", "cluster", o.Cluster)
	request.Set("startedBy", "started_by", o.StartedBy)
	request.Set("volumeConfigurations", "volume_configurations", o.VolumeConfigurations)
	return request.Doc()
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
