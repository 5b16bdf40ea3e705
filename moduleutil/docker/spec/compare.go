package spec

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/diff"
)

// Normalize returns the canonical spec under the API's keys, for a diff.
func Normalize(spec swarm.ServiceSpec) map[string]any { return normalized(Canonical(spec)) }

func normalized(canonical swarm.ServiceSpec) map[string]any {
	normal := diff.Rules{}.Normalize(canonical)
	if IsGlobal(canonical) { // The mode's object is empty.
		normal["Mode"] = Mode(canonical)
	}
	return normal
}

// Same reports whether two specs mean the same. Networks must be given by id.
func Same(a, b swarm.ServiceSpec) bool {
	if reflect.DeepEqual(a, b) { // The cheap tests first: this is most of the time of a task with nothing to change.
		return true
	}
	a, b = Canonical(a), Canonical(b)
	return reflect.DeepEqual(a, b) || reflect.DeepEqual(normalized(a), normalized(b))
}

// SameTask reports whether two task specs mean the same.
func SameTask(a, b swarm.TaskSpec) bool {
	return Same(swarm.ServiceSpec{TaskTemplate: a}, swarm.ServiceSpec{TaskTemplate: b})
}

// SamePorts reports whether two specs publish the same ports.
func SamePorts(a, b swarm.ServiceSpec) bool {
	ports := func(spec swarm.ServiceSpec) []swarm.PortConfig {
		return Canonical(swarm.ServiceSpec{EndpointSpec: spec.EndpointSpec}).EndpointSpec.Ports
	}
	return slices.Equal(OrZero(a.EndpointSpec).Ports, OrZero(b.EndpointSpec).Ports) || slices.Equal(ports(a), ports(b))
}

// Align returns wanted, spelt as current is wherever the two mean the same:
// Swarm restarts tasks for a mere change of order. An image without a digest
// stays pinned to current's, unless its containers change anyway.
func Align(wanted, current swarm.ServiceSpec) swarm.ServiceSpec {
	wanted, current = Clone(wanted), Clone(current)
	MoveNetworks(&wanted)
	MoveNetworks(&current)
	task, old := &wanted.TaskTemplate, current.TaskTemplate
	task.ForceUpdate = old.ForceUpdate
	if task.ContainerSpec != nil && !strings.Contains(Image(wanted), "@") {
		if _, digest, pinned := strings.Cut(Image(current), "@"); pinned {
			spec := *task.ContainerSpec
			spec.Image = WithDigest(spec.Image, digest)
			if SameTask(swarm.TaskSpec{ContainerSpec: &spec}, swarm.TaskSpec{ContainerSpec: old.ContainerSpec}) {
				task.ContainerSpec = &spec
			}
		}
	}
	for _, adopt := range []func(*swarm.ServiceSpec){
		func(s *swarm.ServiceSpec) { s.TaskTemplate.ContainerSpec = old.ContainerSpec },
		func(s *swarm.ServiceSpec) { s.TaskTemplate.Resources = old.Resources },
		func(s *swarm.ServiceSpec) { s.TaskTemplate.RestartPolicy = old.RestartPolicy },
		func(s *swarm.ServiceSpec) { s.TaskTemplate.Networks = old.Networks },
		func(s *swarm.ServiceSpec) { s.TaskTemplate.LogDriver = old.LogDriver },
		func(s *swarm.ServiceSpec) { s.EndpointSpec = current.EndpointSpec },
		func(s *swarm.ServiceSpec) {
			if Image(*s) == Image(current) { // Another image may run on other platforms.
				s.TaskTemplate.Placement = old.Placement
			}
		},
	} {
		trial := wanted
		if adopt(&trial); Same(trial, wanted) {
			wanted = trial
		}
	}
	return wanted
}

// LoginLabel holds a salted hash of a service's registry credentials, which Swarm never gives out. It is in people's swarms.
const LoginLabel = "longshore.login"

// SameVersion reports whether two specs run the same containers on the same ports, at any scale and
// through any forced restart. Nil is the same as nothing.
func SameVersion(a, b *swarm.ServiceSpec) bool {
	if a == nil || b == nil || Mode(*a) != Mode(*b) {
		return false
	}
	task := a.TaskTemplate
	task.ForceUpdate = b.TaskTemplate.ForceUpdate
	return SameTask(task, b.TaskTemplate) && SamePorts(*a, *b)
}

// SameSettings is [Same] apart from forced restarts and registry credentials. Nil is the same as nothing.
func SameSettings(a, b *swarm.ServiceSpec) bool {
	return a != nil && b != nil && Same(WithStateOf(*a, *b), *b)
}

// WithStateOf returns spec with the count of forced restarts and the credentials of a running one.
func WithStateOf(spec, running swarm.ServiceSpec) swarm.ServiceSpec {
	spec.TaskTemplate.ForceUpdate = running.TaskTemplate.ForceUpdate
	if login := running.Labels[LoginLabel]; login != spec.Labels[LoginLabel] {
		labels := map[string]string{LoginLabel: login}
		maps.Copy(labels, spec.Labels)
		if labels[LoginLabel] = login; login == "" {
			delete(labels, LoginLabel)
		}
		spec.Labels = labels
	}
	return spec
}

// SameImage reports whether two references are spellings of one, as nginx and docker.io/library/nginx:latest are.
func SameImage(a, b string) bool { return canonicalImage(a) == canonicalImage(b) }
