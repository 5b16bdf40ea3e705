package compose

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"
	"github.com/google/go-cmp/cmp"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// dice draws the services of stack s, with names for ids.
type dice struct{ *rand.Rand }

func oneOf[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

func maybe[T any](d dice, value T) T { return oneOf(d, value, *new(T)) }

func someOf[T any](d dice, values ...T) (some []T) {
	for _, value := range values {
		if d.IntN(2) == 0 {
			some = append(some, value)
		}
	}
	return some
}

func (d dice) text() string {
	return oneOf(d, "plain", "$HOME", "${A:-b}", "$$", "$2y$05$x", "a b\n'c' \"d\" #e", "true", "null", "010", "1e3", "{{.Task.Slot}}", "é=ü", " ", "")
}

func (d dice) labels(always ...string) map[string]string {
	labels := map[string]string{}
	for _, key := range someOf(d, "a.b", "x-y", "with$", "Upper") {
		labels[key] = d.text()
	}
	for _, key := range always {
		labels[key] = "s"
	}
	return labels
}

func (d dice) duration() time.Duration {
	return oneOf(d, 0, 1500*time.Microsecond, 90*time.Second, 36*time.Hour+time.Nanosecond)
}

func (d dice) update() *swarm.UpdateConfig {
	return maybe(d, &swarm.UpdateConfig{
		Parallelism: d.Uint64N(3), Delay: d.duration(), Monitor: d.duration(), FailureAction: maybe(d, "continue"),
		MaxFailureRatio: oneOf[float32](d, 0, 0.1, 1), Order: maybe(d, "start-first"),
	})
}

func (d dice) mounts() []mount.Mount {
	return someOf(d,
		mount.Mount{Type: "bind", Source: "/srv/$a/", Target: "/bind/", ReadOnly: maybe(d, true), BindOptions: oneOf(d, nil,
			&mount.BindOptions{Propagation: "rslave"}, &mount.BindOptions{NonRecursive: true}, &mount.BindOptions{ReadOnlyForceRecursive: true})},
		mount.Mount{Type: "volume", Target: "/anonymous", VolumeOptions: maybe(d, &mount.VolumeOptions{NoCopy: true, Labels: d.labels()})},
		mount.Mount{Type: "volume", Source: "data", Target: "/external", VolumeOptions: &mount.VolumeOptions{Subpath: maybe(d, "sub"), Labels: d.labels()}},
		mount.Mount{Type: "volume", Source: oneOf(d, "s_data", "named", "s_{{.Task.Slot}}"), Target: "/own", VolumeOptions: &mount.VolumeOptions{
			Labels: d.labels(swarmspec.StackLabel), DriverConfig: maybe(d, &mount.Driver{Name: "local", Options: d.labels()}),
		}},
		mount.Mount{Type: "tmpfs", Target: "/tmp", ReadOnly: maybe(d, true), TmpfsOptions: &mount.TmpfsOptions{
			SizeBytes: oneOf[int64](d, 0, 1000, 64<<20), Mode: maybe[fs.FileMode](d, 0o1777), Options: maybe(d, [][]string{{"exec"}}),
		}},
	)
}

func (d dice) container() *swarm.ContainerSpec {
	spec := &swarm.ContainerSpec{
		Image:  oneOf(d, "app:1", "example.com:5000/app:2") + "@sha256:" + strings.Repeat("a", 64),
		Labels: d.labels(swarmspec.StackLabel), Command: someOf(d, "sh", d.text()), Args: someOf(d, d.text(), d.text()),
		Env: someOf(d, "A="+d.text(), "b.c="+d.text(), "NOT_SET_ANYWHERE"), Hostname: d.text(), Dir: d.text(), User: maybe(d, "0:0"), Groups: someOf(d, "10", "audio"),
		Init: maybe(d, new(maybe(d, true))), TTY: maybe(d, true), OpenStdin: maybe(d, true), ReadOnly: maybe(d, true),
		StopSignal: maybe(d, "SIGINT"), StopGracePeriod: maybe(d, new(d.duration())), Hosts: someOf(d, "192.0.2.1 a", "2001:db8::1 a", "192.0.2.1 b"),
		DNSConfig: &swarm.DNSConfig{Nameservers: someOf(d, "192.0.2.9", "192.0.2.8"), Search: someOf(d, "b", "a"), Options: someOf(d, "ndots:1")},
		Sysctls:   d.labels(), CapabilityAdd: someOf(d, "CAP_NET_ADMIN"), CapabilityDrop: someOf(d, "ALL"), OomScoreAdj: maybe[int64](d, -500),
		Ulimits: someOf(d, &container.Ulimit{Name: "nofile", Soft: 0, Hard: 9}, &container.Ulimit{Name: "memlock", Soft: -1, Hard: -1}), Mounts: d.mounts(),
		Healthcheck: maybe(d, &container.HealthConfig{
			Test: oneOf(d, nil, []string{"NONE"}, []string{"CMD-SHELL", d.text()}), Interval: d.duration(), Timeout: d.duration(),
			Retries: d.IntN(3), StartPeriod: d.duration(), StartInterval: d.duration(),
		}),
		Privileges: &swarm.Privileges{
			NoNewPrivileges: maybe(d, true), Seccomp: maybe(d, &swarm.SeccompOpts{Mode: "unconfined"}), AppArmor: maybe(d, &swarm.AppArmorOpts{Mode: "disabled"}),
			SELinuxContext: oneOf(d, nil, &swarm.SELinuxContext{Disable: true}, &swarm.SELinuxContext{Type: "t", Level: "s0:c1"}),
			CredentialSpec: maybe(d, &swarm.CredentialSpec{File: "spec.json"}),
		},
	}
	for _, name := range someOf(d, "s_token_v2", "token", "s_token") {
		file := swarm.SecretReferenceFileTarget{Name: oneOf(d, name, "/etc/"+name), UID: oneOf(d, "0", "11"), GID: "0", Mode: oneOf[fs.FileMode](d, 0, 0o400, 0o444)}
		spec.Secrets = append(spec.Secrets, &swarm.SecretReference{SecretID: name, SecretName: name, File: &file})
		spec.Configs = append(spec.Configs, &swarm.ConfigReference{ConfigID: name, ConfigName: name, File: new(swarm.ConfigReferenceFileTarget(file))})
	}
	return spec
}

func (d dice) service(key string) swarm.ServiceSpec {
	count := new(d.Uint64N(3))
	spec := swarm.ServiceSpec{
		Annotations: swarm.Annotations{Name: "s_" + key, Labels: d.labels(swarmspec.StackLabel)}, UpdateConfig: d.update(), RollbackConfig: d.update(),
		Mode: oneOf(d, swarm.ServiceMode{Replicated: &swarm.ReplicatedService{Replicas: count}}, swarm.ServiceMode{Global: &swarm.GlobalService{}},
			swarm.ServiceMode{ReplicatedJob: &swarm.ReplicatedJob{MaxConcurrent: count, TotalCompletions: count}}, swarm.ServiceMode{GlobalJob: &swarm.GlobalJob{}}),
		EndpointSpec: &swarm.EndpointSpec{Mode: maybe(d, swarm.ResolutionModeDNSRR), Ports: someOf(d,
			swarm.PortConfig{TargetPort: 80}, swarm.PortConfig{TargetPort: 53, PublishedPort: 53, Protocol: "udp", PublishMode: "host"})},
		TaskTemplate: swarm.TaskSpec{
			ContainerSpec: d.container(), LogDriver: maybe(d, &swarm.Driver{Name: "gelf", Options: d.labels()}),
			Resources: &swarm.ResourceRequirements{
				Limits: maybe(d, &swarm.Limit{NanoCPUs: d.Int64N(4000) * 1e6, MemoryBytes: oneOf[int64](d, 0, 7_000_001, 8<<30), Pids: d.Int64N(2)}),
				Reservations: maybe(d, &swarm.Resources{NanoCPUs: maybe[int64](d, 1e8), MemoryBytes: maybe[int64](d, 1<<20),
					GenericResources: someOf(d, swarm.GenericResource{DiscreteResourceSpec: &swarm.DiscreteGenericResource{Kind: "gpu", Value: 1}})}),
			},
			RestartPolicy: maybe(d, &swarm.RestartPolicy{
				Condition: oneOf[swarm.RestartPolicyCondition](d, "none", "on-failure", "any"), Delay: maybe(d, new(d.duration())), MaxAttempts: count, Window: new(d.duration()),
			}),
			Placement: &swarm.Placement{Constraints: someOf(d, "node.role == manager"), MaxReplicas: d.Uint64N(2),
				Preferences: someOf(d, swarm.PlacementPreference{Spread: &swarm.SpreadOver{SpreadDescriptor: "node.labels.zone"}})},
		},
	}
	spec.Labels[swarmspec.ImageLabel] = swarmspec.Image(spec)
	for _, name := range append(someOf(d, "default", "outer"), oneOf(d, "s_default", "s_back")) {
		spec.TaskTemplate.Networks = append(spec.TaskTemplate.Networks, swarm.NetworkAttachmentConfig{Target: name, Aliases: someOf(d, "alias", key), DriverOpts: d.labels()})
	}
	return spec
}

func overlay(name, stack string) network.Inspect {
	return network.Inspect{Name: name, Driver: "overlay", Labels: map[string]string{swarmspec.StackLabel: stack}}
}

// reloaded takes a document through a file, as people do.
func reloaded(t *testing.T, document map[string]any) *Project {
	t.Helper()
	text, unwritable := json.Marshal(document)
	project, err := Sources{Stack: "s", Items: []any{"s.json"}, Read: func(string) ([]byte, error) { return text, nil }}.Load()
	if err := errors.Join(unwritable, err, errors.Join(swarmspec.OrZero(project).Faults...)); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return project
}

func TestAnExportLoadsAsTheSameSpecs(t *testing.T) {
	networks := map[string]network.Inspect{
		"s_default": overlay("s_default", "s"), "s_back": overlay("s_back", "s"), "default": overlay("default", ""), "outer": overlay("outer", "other"),
	}
	for seed := range uint64(150) {
		d := dice{rand.New(rand.NewPCG(seed, 0))}
		specs := []swarm.ServiceSpec{d.service("db"), d.service("web")}
		document, warnings := Export("s", specs, networks)
		project := reloaded(t, document)
		if len(project.Services) != len(specs) || warnings != nil || project.Warnings != nil {
			t.Fatalf("seed %d: %d services, warnings %q and %q", seed, len(project.Services), warnings, project.Warnings)
		}
		for i, service := range project.Services {
			if !swarmspec.Same(specs[i], service.Spec) {
				t.Fatalf("seed %d: %s", seed, cmp.Diff(swarmspec.Normalize(specs[i]), swarmspec.Normalize(service.Spec)))
			}
		}
		for _, joined := range project.Networks {
			if joined.External == strings.HasPrefix(joined.Name, "s_") {
				t.Fatalf("seed %d: network %s has external=%t", seed, joined.Name, joined.External)
			}
		}
		for _, datum := range project.Data {
			if !datum.External {
				t.Fatalf("seed %d: %s %s is not external", seed, datum.Kind, datum.Key)
			}
		}
	}
}

func TestAnExportWarnsOfWhatItLoses(t *testing.T) {
	for want, spoil := range map[string]func(*swarm.ServiceSpec){
		"service other is left out": func(s *swarm.ServiceSpec) { s.Name = "other" },
		"it runs no container":      func(s *swarm.ServiceSpec) { s.TaskTemplate.ContainerSpec = nil },
		"s_web has no digest":       func(s *swarm.ServiceSpec) { s.TaskTemplate.ContainerSpec.Image = "app:1" },
		"TaskTemplate.Networks":     func(s *swarm.ServiceSpec) { s.TaskTemplate.Networks = nil },
		"ContainerSpec.Env":         func(s *swarm.ServiceSpec) { s.TaskTemplate.ContainerSpec.Env = []string{"A=hunter2", "A=hunter3"} },
		"Mode.ReplicatedJob.MaxConcurrent": func(s *swarm.ServiceSpec) {
			s.Mode = swarm.ServiceMode{ReplicatedJob: &swarm.ReplicatedJob{MaxConcurrent: new(uint64(2)), TotalCompletions: new(uint64(6))}}
		},
		"Mounts[0].BindOptions.CreateMountpoint": func(s *swarm.ServiceSpec) {
			s.TaskTemplate.ContainerSpec.Mounts = []mount.Mount{{Type: "bind", Source: "/a", Target: "/a", BindOptions: &mount.BindOptions{CreateMountpoint: true}}}
		},
	} {
		spec := dice{rand.New(rand.NewPCG(1, 0))}.service("web")
		spoil(&spec)
		_, warnings := Export("s", []swarm.ServiceSpec{spec}, nil)
		if said := fmt.Sprint(warnings); len(warnings) != 1 || !strings.Contains(said, want) || strings.Contains(said, "hunter") {
			t.Errorf("got %q, want one warning with %q", warnings, want)
		}
	}
}
