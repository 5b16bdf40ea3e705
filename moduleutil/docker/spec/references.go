package spec

import "github.com/docker/docker/api/types/swarm"

// Reference points into a spec, at where it names another object.
type Reference struct {
	// Kind is "network", "secret" or "config".
	Kind string
	ID   *string
	// Name is nil where the spec holds only the id.
	Name *string
}

// References returns every place in which a spec names a network, a secret or a config.
func References(spec swarm.ServiceSpec) (found []Reference) {
	for i := range spec.TaskTemplate.Networks {
		found = append(found, Reference{Kind: "network", ID: &spec.TaskTemplate.Networks[i].Target})
	}
	container := spec.TaskTemplate.ContainerSpec
	if container == nil {
		return found
	}
	for _, secret := range container.Secrets {
		found = append(found, Reference{Kind: "secret", ID: &secret.SecretID, Name: &secret.SecretName})
	}
	for _, config := range container.Configs {
		found = append(found, Reference{Kind: "config", ID: &config.ConfigID, Name: &config.ConfigName})
	}
	if container.Privileges != nil && container.Privileges.CredentialSpec != nil {
		found = append(found, Reference{Kind: "config", ID: &container.Privileges.CredentialSpec.Config})
	}
	return found
}

// StackLabel holds the name of the stack that an object belongs to.
const StackLabel = "com.docker.stack.namespace"
