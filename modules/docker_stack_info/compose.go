package dockerstackinfo

import (
	"context"

	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/compose"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// export returns the Compose document of a stack's services.
func export(ctx context.Context, task *ansible.Task, engine *docker.Client, stack string, services []swarm.Service) (map[string]any, error) {
	var specs []swarm.ServiceSpec
	networks := map[string]network.Inspect{}
	for _, service := range services {
		task.NoteVariables(service.Spec)
		swarmspec.MoveNetworks(&service.Spec)
		specs = append(specs, service.Spec)
		for _, joined := range service.Spec.TaskTemplate.Networks {
			if _, isKnown := networks[joined.Target]; isKnown {
				continue
			}
			found, _, err := engine.AwaitNetwork(ctx, joined.Target)
			if err != nil {
				return nil, err
			}
			networks[joined.Target] = swarmspec.OrZero(found)
		}
	}
	document, warnings := compose.Export(stack, specs, networks)
	for _, warning := range warnings {
		task.Warn("%s", warning)
	}
	return document, nil
}
