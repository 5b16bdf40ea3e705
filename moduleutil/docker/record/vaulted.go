package record

import (
	"context"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible/mask"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// VaultedOf returns the texts from Ansible Vault that a service may have got from its stack.
// If the stack's record cannot be read, that is the value of any of its variables.
func VaultedOf(ctx context.Context, engine *docker.Client, service swarm.ServiceSpec) (texts []string) {
	stack := service.Labels[swarmspec.StackLabel]
	if stack == "" {
		return nil
	}
	if store := OfStack(engine, stack); store.Peek(ctx) == nil && store.unavailable == nil {
		return store.Vaulted()
	}
	for _, variable := range swarmspec.OrZero(service.TaskTemplate.ContainerSpec).Env {
		if _, value, _ := strings.Cut(variable, "="); len(value) >= mask.ShortestPart {
			texts = append(texts, value)
		}
	}
	return texts
}
