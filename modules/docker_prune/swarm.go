package dockerprune

import (
	"context"
	"regexp"
	"slices"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	swarmnode "longshore.containers/moduleutil/docker/node"
	"longshore.containers/moduleutil/docker/record"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// readNeeds returns what the services, their rollbacks and the live tasks need.
func (p *planner) readNeeds(ctx context.Context) (needs swarmservice.Needs, err error) {
	services, err := swarmservice.List(ctx, p.engine, nil)
	if err != nil {
		return needs, err
	}
	var tasks []swarm.Task // An attachment is a plain container on a swarm's network.
	if err := p.engine.Get(ctx, "/tasks", docker.Filter("runtime", "", "container", "attachment"), &tasks); err != nil {
		return needs, err
	}
	if needs, err = record.AllNeeds(ctx, p.engine, services, nil); err != nil {
		return needs, err
	}
	for _, task := range tasks {
		if !judge.IsOver(task.DesiredState) && !judge.HasEnded(task) {
			needs.Add(swarm.ServiceSpec{TaskTemplate: task.Spec})
		}
	}
	return needs, nil
}

func (p *planner) planData(kind swarmspec.Kind, removed *[]string) func(context.Context, selector) error {
	return func(ctx context.Context, s selector) error {
		*removed = []string{}
		var objects []swarm.Secret
		if err := p.engine.Get(ctx, kind.Path(), nil, &objects); err != nil {
			return docker.UnlessNoSwarm(p.task, err)
		}
		needs, err := p.readNeeds(ctx)
		if err != nil {
			return err
		}
		var going []target
		for _, object := range objects {
			if !needs.IDs[object.ID] && s.selects(object.Spec.Labels, object.CreatedAt) {
				going = append(going, target{name: object.Spec.Name, path: kind.Path() + "/" + object.ID})
			}
		}
		p.planEach(kind.Plural(), going, removed)
		return nil
	}
}

// neededImages returns a made-up container for each unpinned tag that a service or a release needs, so that its image counts as in use.
// Only a manager knows of any.
func (p *planner) neededImages(ctx context.Context, images []image.Summary) (users []container.Summary, err error) {
	if !slices.ContainsFunc(images, func(listed image.Summary) bool { return len(tagsOf(listed)) > 0 }) {
		return nil, nil
	}
	needs, err := p.readNeeds(ctx)
	if docker.IsNotManager(err) {
		return nil, nil
	}
	isNeeded := map[string]bool{}
	for name := range needs.UnpinnedImages {
		isNeeded[tagOf(name)] = true
	}
	for _, listed := range images {
		for _, tag := range listed.RepoTags {
			if isNeeded[tag] {
				users = append(users, container.Summary{Image: tag, ImageID: listed.ID})
			}
		}
	}
	return users, err
}

var anonymousName = regexp.MustCompile(`^[0-9a-f]{64}$`)

// withoutServicesVolumes takes out the volumes that a service names, and on a worker all that one could name.
func (p *planner) withoutServicesVolumes(ctx context.Context, volumes []target) ([]target, error) {
	if len(volumes) == 0 {
		return nil, nil
	}
	local, err := swarmnode.Local(ctx, p.engine)
	if err != nil {
		return nil, err
	}
	if p.isInSwarm = swarmnode.IsMember(local); !p.isInSwarm {
		return volumes, nil
	}
	if local.ControlAvailable {
		needs, err := p.readNeeds(ctx)
		return slices.DeleteFunc(volumes, func(v target) bool { return needs.HasVolume(v.name) }), err
	}
	isNamed := func(v target) bool { return !anonymousName.MatchString(v.name) }
	if slices.ContainsFunc(volumes, isNamed) {
		p.task.Warn("named volumes are spared, since only a manager can tell whether a service needs them; remove them with docker_volume")
	}
	return slices.DeleteFunc(volumes, isNamed), nil
}

func (p *planner) planNetworks(ctx context.Context, s selector) error {
	networks, err := p.engine.ListNetworks(ctx)
	if err != nil {
		return err
	}
	builtIn := []string{network.NetworkBridge, network.NetworkHost, network.NetworkNone}
	networks = slices.DeleteFunc(networks, func(n network.Summary) bool {
		return n.Ingress || n.ConfigOnly || slices.Contains(builtIn, n.Name) || !s.selects(n.Labels, n.Created)
	})
	if networks, err = p.withoutSwarmsOwn(ctx, networks); err != nil {
		return err
	}
	var going []target
	for _, candidate := range networks {
		inspected, _, err := p.engine.InspectNetwork(ctx, candidate.ID)
		if err != nil {
			return err
		}
		if inspected != nil && (candidate.Scope == "swarm" || len(inspected.Containers) == 0) {
			going = append(going, target{name: candidate.Name, path: "/networks/" + candidate.ID})
		}
	}
	p.planEach("networks", going, &p.result.Networks)
	return nil
}

// withoutSwarmsOwn takes out the networks that the swarm needs, and on a worker all of the swarm's.
func (p *planner) withoutSwarmsOwn(ctx context.Context, networks []network.Summary) ([]network.Summary, error) {
	isSwarms := func(n network.Summary) bool { return n.Scope == "swarm" }
	if !slices.ContainsFunc(networks, isSwarms) {
		return networks, nil
	}
	needs, err := p.readNeeds(ctx)
	if docker.IsNotManager(err) {
		return slices.DeleteFunc(networks, isSwarms), nil
	}
	return slices.DeleteFunc(networks, func(n network.Summary) bool { return needs.IDs[n.ID] }), err
}
