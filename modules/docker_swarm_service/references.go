package dockerswarmservice

import (
	"context"
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmdata "longshore.containers/moduleutil/docker/data"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// references are the ids of what the task names.
type references struct {
	networkIDs, secretIDs, configIDs map[string]string
}

func (b *builder) findReferences(ctx context.Context, task *ansible.Task, engine *docker.Client) (err error) {
	var networks, secrets, configs []string
	for _, item := range b.attachments {
		networks = append(networks, item.Name)
	}
	for _, item := range b.Secrets {
		if item.ID == "" {
			secrets = append(secrets, item.Name)
		}
	}
	for _, item := range b.Configs {
		if item.ID == "" {
			configs = append(configs, item.Name)
		}
	}
	if b.networkIDs, err = swarmservice.NetworkIDs(ctx, engine, networks); err != nil {
		return err
	}
	if b.secretIDs, err = objectIDs(ctx, task, engine, swarmspec.Secret, secrets); err != nil {
		return err
	}
	if b.configIDs, err = objectIDs(ctx, task, engine, swarmspec.Config, configs); err != nil {
		return err
	}
	b.expect(task, swarmspec.Network, networks, b.networkIDs)
	b.expect(task, swarmspec.Secret, secrets, b.secretIDs)
	b.expect(task, swarmspec.Config, configs, b.configIDs)
	return nil
}

func objectIDs(ctx context.Context, task *ansible.Task, engine *docker.Client, kind swarmspec.Kind, names []string) (map[string]string, error) {
	ids := map[string]string{}
	objects, err := swarmdata.Store{Engine: engine, Kind: kind}.List(ctx, names...)
	if err := docker.UnlessNoSwarm(task, err); err != nil {
		return nil, fmt.Errorf("listing %ss: %w", kind, err)
	}
	for _, object := range objects {
		ids[object.Spec.Name] = object.ID
	}
	return ids, nil
}

// expect refuses a name with no id. In check mode the name stands in for the id, which predicts a change.
func (b *builder) expect(task *ansible.Task, kind swarmspec.Kind, names []string, ids map[string]string) {
	for _, name := range names {
		if ids[name] == "" {
			missing := fmt.Errorf("Could not find a %s named %q", kind, name)
			if kind == swarmspec.Network {
				missing = badParameters(fmt.Errorf("Could not find a network named: '%s'.", name))
			}
			if docker.Predicted(task, kind, name) != docker.Usable {
				b.refuse(task.Unmet(missing))
			}
			ids[name] = name
		}
	}
}
