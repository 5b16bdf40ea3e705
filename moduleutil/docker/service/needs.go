package service

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Needs is what must not be removed, because a service uses it or would after a rollback.
type Needs struct {
	// IDs are those of networks, secrets and configs.
	IDs map[string]bool
	// Volumes are names as the specs have them, which may be templates such as data-{{.Task.Slot}}.
	Volumes []string
	// UnpinnedImages are those with no digest. No registry has vouched for them, so a node's copy may be the only one.
	UnpinnedImages map[string]bool
}

// NeedsOf returns what the services' specs and previous specs name.
func NeedsOf(services []swarm.Service) Needs {
	needs := Needs{IDs: map[string]bool{}, UnpinnedImages: map[string]bool{}}
	for _, service := range services {
		needs.Add(service.Spec)
		if service.PreviousSpec != nil {
			needs.Add(*service.PreviousSpec)
		}
		for _, address := range service.Endpoint.VirtualIPs {
			needs.IDs[address.NetworkID] = true
		}
	}
	return needs
}

// Add adds what one more spec names.
func (n *Needs) Add(spec swarm.ServiceSpec) {
	spec = swarmspec.Clone(spec)
	swarmspec.MoveNetworks(&spec)
	for _, reference := range swarmspec.References(spec) {
		n.IDs[*reference.ID] = true
	}
	if image := swarmspec.Image(spec); image != "" && !strings.Contains(image, "@") {
		n.UnpinnedImages[image] = true
	}
	for _, mounted := range swarmspec.OrZero(spec.TaskTemplate.ContainerSpec).Mounts {
		if mounted.Type != mount.TypeBind && mounted.Source != "" && !slices.Contains(n.Volumes, mounted.Source) {
			n.Volumes = append(n.Volumes, mounted.Source)
		}
	}
}

var placeholder = regexp.MustCompile(`\{\{.*?\}\}`)

// HasVolume reports whether a spec names the volume, or has a template that could.
func (n Needs) HasVolume(name string) bool {
	return slices.ContainsFunc(n.Volumes, func(source string) bool {
		parts := placeholder.Split(source, -1)
		if len(parts) == 1 {
			return source == name
		}
		for i := range parts {
			parts[i] = regexp.QuoteMeta(parts[i])
		}
		return regexp.MustCompile("^" + strings.Join(parts, ".*") + "$").MatchString(name)
	})
}
