package dockerswarmrun

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker/judge"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// spec returns the service that runs the command. model is the task of like that it stands in for, and may be zero, as may nodeID.
//
// It is no job: Swarm starts a failed job again when a manager restarts, whatever its restart policy.
func (o options) spec(like swarm.Service, model swarm.Task, nodeID string) swarm.ServiceSpec {
	source := swarmspec.Clone(like.Spec)
	swarmspec.MoveNetworks(&source)
	placement := swarmspec.OrZero(source.TaskTemplate.Placement)
	if nodeID != "" {
		placement.Constraints = []string{"node.id==" + nodeID}
	}
	if o.Image != "" {
		placement.Platforms = nil
	}
	for i := range source.TaskTemplate.Networks {
		source.TaskTemplate.Networks[i].Aliases = nil
	}
	name := fmt.Sprintf("run-%s-%.40s", strings.ToLower(rand.Text()[:12]), source.Name)
	return swarm.ServiceSpec{
		Annotations: swarm.Annotations{Name: strings.TrimRight(name, "-_"), Labels: map[string]string{
			swarmspec.RunLabel: source.Name, ownerLabel: owner(), timeoutLabel: strconv.Itoa(o.WaitTimeout), judge.KindLabel: string(judge.OneShot),
		}},
		Mode:         swarm.ServiceMode{Replicated: &swarm.ReplicatedService{Replicas: new(uint64(1))}},
		EndpointSpec: &swarm.EndpointSpec{Mode: swarm.ResolutionModeDNSRR},
		TaskTemplate: swarm.TaskSpec{
			ContainerSpec: o.container(source.TaskTemplate.ContainerSpec, identityOf(like, model)),
			Networks:      source.TaskTemplate.Networks,
			Placement:     &swarm.Placement{Constraints: placement.Constraints, Platforms: placement.Platforms},
			// With the reservations, it might not fit beside the service's own task.
			Resources: &swarm.ResourceRequirements{Limits: swarmspec.OrZero(source.TaskTemplate.Resources).Limits},
			// MaxAttempts has even a swarm with no task history keep the task. One that it forgot, it would replace.
			RestartPolicy: &swarm.RestartPolicy{Condition: swarm.RestartPolicyConditionNone, MaxAttempts: new(uint64(1))},
			LogDriver:     readableLog(),
		},
	}
}

func (o options) container(spec *swarm.ContainerSpec, fill func(string) string) *swarm.ContainerSpec {
	spec.Image, spec.Command, spec.Args = cmp.Or(o.Image, spec.Image), o.words, nil
	spec.Healthcheck = &container.HealthConfig{Test: []string{"NONE"}}
	spec.Labels, spec.Hostname = nil, "" // Proxies and the network's DNS would take it for the service.
	spec.TTY, spec.OpenStdin, spec.StopSignal, spec.StopGracePeriod = false, false, "", nil
	spec.Env = slices.DeleteFunc(spec.Env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, isOverridden := o.variables[name]
		return isOverridden
	})
	for i, entry := range spec.Env {
		spec.Env[i] = fill(entry)
	}
	for _, name := range slices.Sorted(maps.Keys(o.variables)) { // Swarm reads each value as a template.
		spec.Env = append(spec.Env, name+"="+strings.ReplaceAll(o.variables[name], "{{", `{{"{{"}}`))
	}
	for i, mounted := range spec.Mounts {
		spec.Mounts[i].Source, spec.Mounts[i].Target = fill(mounted.Source), fill(mounted.Target)
		options := swarmspec.OrZero(swarmspec.OrZero(mounted.VolumeOptions).DriverConfig).Options
		for key, value := range options {
			options[key] = fill(value)
		}
	}
	return spec
}

var placeholder = regexp.MustCompile(`\{\{\s*(\.\w+\.\w+)\s*\}\}`)

// identityOf fills in Swarm's placeholders as they are for the service, so that a volume named {{.Service.Name}} is its own and not a new one.
func identityOf(like swarm.Service, model swarm.Task) func(string) string {
	values := map[string]string{".Service.Name": like.Spec.Name, ".Service.ID": like.ID}
	if model.ID != "" {
		slot := strconv.Itoa(model.Slot)
		if model.Slot == 0 {
			slot = model.NodeID
		}
		values[".Task.Slot"], values[".Task.ID"], values[".Task.Name"] = slot, model.ID, like.Spec.Name+"."+slot+"."+model.ID
	}
	return func(text string) string {
		return placeholder.ReplaceAllStringFunc(text, func(found string) string {
			return cmp.Or(values[placeholder.FindStringSubmatch(found)[1]], found)
		})
	}
}
