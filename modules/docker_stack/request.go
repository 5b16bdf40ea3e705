package dockerstack

import (
	"cmp"

	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/compose"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// wanted returns a service's spec, with the names and ids that its networks, secrets and configs have in the swarm.
func (p *planner) wanted(service compose.Service, current *swarm.Service) swarm.ServiceSpec {
	var running *swarm.ServiceSpec
	if current != nil {
		running = &current.Spec
	}
	spec, warnings, faults := p.project.Settle(service, running, p.engine.Speaks)
	for _, warning := range warnings {
		p.task.Warn("%s", warning)
	}
	for _, fault := range faults {
		p.refuse(fault)
	}
	for _, used := range swarmspec.References(spec) {
		*used.ID = cmp.Or(p.names[used.Kind][*used.ID], *used.ID)
		if used.Name != nil {
			*used.Name = *used.ID
		}
		if p.ids[used.Kind][*used.ID] == "" && used.Kind != swarmspec.Network && docker.Predicted(p.task, used.Kind, *used.ID) != docker.Usable {
			p.unmet(p.project.Errorf("services", service.Key, "", "%s not found: %s", used.Kind, *used.ID))
		}
	}
	p.fillIDs(&spec)
	for _, fault := range swarmspec.CheckVersions(p.engine, spec, swarmspec.ComposeKeys) {
		p.refuse(p.project.Errorf("services", service.Key, fault.Setting, "%w", fault.Err))
	}
	if p.KeepReplicas && current != nil && swarmspec.Mode(spec) == swarmspec.Replicated && running.Mode.Replicated != nil {
		spec.Mode = running.Mode
	}
	return spec
}

// fillIDs replaces the names that stand in for ids, where the id is known by now.
func (p *planner) fillIDs(spec *swarm.ServiceSpec) {
	for _, used := range swarmspec.References(*spec) {
		*used.ID = cmp.Or(p.ids[used.Kind][*used.ID], *used.ID)
	}
}
