package spec

import "github.com/docker/docker/api/types/swarm"

// Kind is a kind of object in a swarm.
type Kind string

// The kinds.
const (
	Service Kind = "service"
	Network Kind = "network"
	Secret  Kind = "secret"
	Config  Kind = "config"
)

// Plural is also the kind's key in a Compose file.
func (k Kind) Plural() string { return string(k) + "s" }

// Path is where the engine's API lists the kind.
func (k Kind) Path() string { return "/" + k.Plural() }

// Reference points into a spec, at where it names another object.
type Reference struct {
	Kind Kind
	ID   *string
	// Name is nil where the spec holds only the id.
	Name *string
}

// References returns every place in which a spec names a network, a secret or a config.
func References(spec swarm.ServiceSpec) (found []Reference) {
	for i := range spec.TaskTemplate.Networks {
		found = append(found, Reference{Kind: Network, ID: &spec.TaskTemplate.Networks[i].Target})
	}
	container := spec.TaskTemplate.ContainerSpec
	if container == nil {
		return found
	}
	for _, secret := range container.Secrets {
		found = append(found, Reference{Kind: Secret, ID: &secret.SecretID, Name: &secret.SecretName})
	}
	for _, config := range container.Configs {
		found = append(found, Reference{Kind: Config, ID: &config.ConfigID, Name: &config.ConfigName})
	}
	if container.Privileges != nil && container.Privileges.CredentialSpec != nil {
		found = append(found, Reference{Kind: Config, ID: &container.Privileges.CredentialSpec.Config})
	}
	return found
}

// StackLabel holds the name of the stack that an object belongs to.
const StackLabel = "com.docker.stack.namespace"

// ImageLabel holds a stack service's image as its files name it.
const ImageLabel = "com.docker.stack.image"

// Condition is what a service waits for in one that it depends on, in the words of Compose's depends_on.
type Condition string

// The conditions.
const (
	Started   Condition = "service_started"
	Healthy   Condition = "service_healthy"
	Completed Condition = "service_completed_successfully"
)

// RunLabel marks a service that exists only to run one command, and holds the name of the service that it is like.
const RunLabel = "longshore.run"
