package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/swarmutil"
)

// references are the ids of what the task names.
type references struct {
	attachments                      []attachment
	networkIDs, secretIDs, configIDs map[string]string
}

func findReferences(ctx context.Context, task *ansible.Task, engine *dockerutil.Client, opts options) (found references, err error) {
	if found.attachments, err = parseNetworks(opts.Networks); err != nil {
		return found, badParameters(err)
	}
	var networks, secrets, configs []string
	for _, item := range found.attachments {
		networks = append(networks, item.Name)
	}
	for _, item := range opts.Secrets {
		if item.ID == "" {
			secrets = append(secrets, item.Name)
		}
	}
	for _, item := range opts.Configs {
		if item.ID == "" {
			configs = append(configs, item.Name)
		}
	}
	if found.networkIDs, err = swarmutil.NetworkIDs(ctx, engine, networks); err != nil {
		return found, err
	}
	if found.secretIDs, err = objectIDs(ctx, task, engine, "secrets", secrets); err != nil {
		return found, err
	}
	if found.configIDs, err = objectIDs(ctx, task, engine, "configs", configs); err != nil {
		return found, err
	}
	return found, cmp.Or(
		expect(task, "network", networks, found.networkIDs),
		expect(task, "secret", secrets, found.secretIDs),
		expect(task, "config", configs, found.configIDs),
	)
}

func objectIDs(ctx context.Context, task *ansible.Task, engine *dockerutil.Client, kind string, names []string) (map[string]string, error) {
	ids := map[string]string{}
	if len(names) == 0 {
		return ids, nil
	}
	var objects []swarm.Secret
	if err := dockerutil.UnlessNoSwarm(task, engine.Get(ctx, "/"+kind, dockerutil.Filter("name", names...), &objects)); err != nil {
		return nil, fmt.Errorf("listing %s: %w", kind, err)
	}
	for _, object := range objects {
		ids[object.Spec.Name] = object.ID
	}
	return ids, nil
}

// expect fails for a name with no id. In check mode the name stands in for the id, which predicts a change.
func expect(task *ansible.Task, kind string, names []string, ids map[string]string) error {
	for _, name := range names {
		if ids[name] == "" {
			missing := fmt.Errorf("Could not find a %s named %q", kind, name)
			if kind == "network" {
				missing = badParameters(dockerutil.Known(missing, "Could not find a network named: '%s'.", name))
			}
			if err := task.Unmet(missing); err != nil {
				return err
			}
			ids[name] = name
		}
	}
	return nil
}
