package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"github.com/docker/cli/cli/compose/convert"
	"github.com/docker/cli/cli/compose/types"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/swarm"
	"github.com/docker/docker/client"

	"longshore.containers/moduleutil/swarmutil"
)

var serviceName = regexp.MustCompile(`^[a-zA-Z0-9]([\w-]{0,61}[a-zA-Z0-9])?$`)

// lookup answers the converter from what the planner has read. Given the engine, it would ask once for each service.
type lookup struct {
	client.APIClient
	planner *planner
	// missing holds an error for each external object that does not exist.
	missing []error
}

func (l *lookup) ClientVersion() string { return l.planner.engine.ClientVersion() }

func (l *lookup) id(of kind, name string) string {
	id := l.planner.ids[of][name]
	if id == "" {
		l.missing = append(l.missing, fmt.Errorf("%s not found: %s", of, name))
	}
	return cmp.Or(id, name)
}

func (l *lookup) SecretList(_ context.Context, options swarm.SecretListOptions) (found []swarm.Secret, _ error) {
	for _, name := range options.Filters.Get("name") {
		found = append(found, swarm.Secret{ID: l.id(secretKind, name), Spec: swarm.SecretSpec{Annotations: swarm.Annotations{Name: name}}})
	}
	return found, nil
}

func (l *lookup) ConfigList(_ context.Context, options swarm.ConfigListOptions) (found []swarm.Config, _ error) {
	for _, name := range options.Filters.Get("name") {
		found = append(found, swarm.Config{ID: l.id(configKind, name), Spec: swarm.ConfigSpec{Annotations: swarm.Annotations{Name: name}}})
	}
	return found, nil
}

// convert returns the spec that `docker stack deploy` would send, before it resolves the image.
func (p *planner) convert(ctx context.Context, service types.ServiceConfig) (spec swarm.ServiceSpec, err error) {
	invalid := func(key string, err error) error { return p.project.Errorf("services", service.Name, key, "%w", err) }
	if service.Image == "" {
		return spec, invalid("image", errors.New("no image specified"))
	}
	image, err := reference.ParseAnyReference(service.Image)
	if err != nil {
		return spec, invalid("image", fmt.Errorf("%q: %w", service.Image, err))
	}
	alone, known := *p.project.Config, &lookup{planner: p}
	alone.Services = types.Services{service}
	specs, err := convert.Services(ctx, p.namespace, &alone, known)
	if err != nil {
		return spec, invalid("", errors.New(strings.TrimPrefix(err.Error(), "service "+service.Name+": ")))
	}
	for _, missing := range known.missing {
		if err := p.unmet(invalid("", missing)); err != nil {
			return spec, err
		}
	}
	spec = swarmutil.Clone(specs[service.Name]) // The labels may be shared with another service.
	if named, ok := image.(reference.Named); ok {
		spec.TaskTemplate.ContainerSpec.Image = reference.FamiliarString(reference.TagNameOnly(named))
	}
	swarmutil.MoveNetworks(&spec)
	p.fillIDs(&spec)
	if key, err := p.check(spec); err != nil {
		return spec, invalid(key, err)
	}
	return spec, nil
}

// fillIDs replaces the names that stand in for ids, where the id is known by now.
func (p *planner) fillIDs(spec *swarm.ServiceSpec) {
	eachID(spec, func(of kind, id *string) { *id = cmp.Or(p.ids[of][*id], *id) })
}

func eachID(spec *swarm.ServiceSpec, visit func(of kind, id *string)) {
	for i := range spec.TaskTemplate.Networks {
		visit(networkKind, &spec.TaskTemplate.Networks[i].Target)
	}
	container := spec.TaskTemplate.ContainerSpec
	if container == nil {
		return
	}
	for _, secret := range container.Secrets {
		visit(secretKind, &secret.SecretID)
	}
	for _, config := range container.Configs {
		visit(configKind, &config.ConfigID)
	}
	if privileges := container.Privileges; privileges != nil && privileges.CredentialSpec != nil {
		visit(configKind, &privileges.CredentialSpec.Config)
	}
}

// check finds what the schema lets through and Swarm would refuse halfway through the stack,
// or drop without a word. It returns the Compose key with the error.
func (p *planner) check(spec swarm.ServiceSpec) (key string, err error) {
	if !serviceName.MatchString(spec.Name) {
		return "", fmt.Errorf("%q is not a valid name for a service: use up to 63 letters, digits, _ and -, with a letter or digit at each end", spec.Name)
	}
	full := swarmutil.Canonical(spec)
	for _, setting := range []struct{ key, value, choices string }{
		{"deploy.endpoint_mode", string(full.EndpointSpec.Mode), "vip, dnsrr"},
		{"deploy.restart_policy.condition", string(full.TaskTemplate.RestartPolicy.Condition), "none, on-failure, any"},
		{"deploy.update_config.failure_action", full.UpdateConfig.FailureAction, "continue, rollback, pause"},
		{"deploy.rollback_config.failure_action", full.RollbackConfig.FailureAction, "continue, pause"},
	} {
		if !slices.Contains(strings.Split(setting.choices, ", "), setting.value) {
			return setting.key, fmt.Errorf("must be one of %s, not %q", setting.choices, setting.value)
		}
	}
	for _, constraint := range full.TaskTemplate.Placement.Constraints {
		if !strings.Contains(constraint, "==") && !strings.Contains(constraint, "!=") {
			return "deploy.placement.constraints", fmt.Errorf("%q must compare with == or !=", constraint)
		}
	}
	if full.EndpointSpec.Mode == swarm.ResolutionModeDNSRR && len(ingressPorts(spec)) > 0 {
		return "ports", errors.New("with endpoint_mode dnsrr, a port must be published with mode: host")
	}
	return p.checkVersions(full.TaskTemplate, swarmutil.IsJob(spec))
}

func (p *planner) checkVersions(task swarm.TaskSpec, isJob bool) (key string, err error) {
	container := task.ContainerSpec
	for _, need := range []struct {
		version, key string
		used         bool
	}{
		{"1.37", "init", *container.Init},
		{"1.40", "sysctls", len(container.Sysctls) > 0},
		{"1.40", "deploy.placement.max_replicas_per_node", task.Placement.MaxReplicas > 0},
		{"1.41", "cap_add", len(container.CapabilityAdd) > 0},
		{"1.41", "cap_drop", len(container.CapabilityDrop) > 0},
		{"1.41", "ulimits", len(container.Ulimits) > 0},
		{"1.41", "deploy.mode", isJob},
		{"1.41", "deploy.resources.limits.pids", task.Resources != nil && task.Resources.Limits != nil && task.Resources.Limits.Pids != 0},
		{"1.44", "healthcheck.start_interval", container.Healthcheck != nil && container.Healthcheck.StartInterval != 0},
		{"1.45", "volumes.volume.subpath", slices.ContainsFunc(container.Mounts, func(m mount.Mount) bool {
			return m.VolumeOptions != nil && m.VolumeOptions.Subpath != ""
		})},
	} {
		if err := p.engine.Require(need.version, "it", need.used); err != nil {
			return need.key, err
		}
	}
	return "", nil
}

// ingressPorts returns the ports, such as 80/tcp, that no other service can publish.
func ingressPorts(spec swarm.ServiceSpec) (ports []string) {
	if spec.EndpointSpec == nil {
		return nil
	}
	for _, port := range spec.EndpointSpec.Ports {
		if port.PublishedPort != 0 && port.PublishMode != swarm.PortConfigPublishModeHost {
			ports = append(ports, fmt.Sprintf("%d/%s", port.PublishedPort, cmp.Or(port.Protocol, swarm.PortConfigProtocolTCP)))
		}
	}
	return ports
}
