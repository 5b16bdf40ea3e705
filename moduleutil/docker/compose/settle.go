package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Settle returns a copy of a service's spec with what depends on the swarm decided. running is nil for a new service.
func (p *Project) Settle(service Service, running *swarm.ServiceSpec, speaks func(version string) bool) (spec swarm.ServiceSpec, warnings []string, faults []error) {
	spec = swarmspec.Clone(service.Spec)
	container := spec.TaskTemplate.ContainerSpec
	live := swarmspec.OrZero(swarmspec.OrZero(running).TaskTemplate.ContainerSpec).Env
	warn := func(key, format string, args ...any) {
		warnings = append(warnings, p.Errorf("services", service.Key, key, format, args...).Error())
	}
	for _, doubt := range service.Doubts {
		advice := fmt.Sprintf("in %s, put it in single quotes to keep every character, or in double quotes to have its variables replaced", doubt.File)
		switch literal := doubt.Name + "=" + doubt.Literal; {
		case slices.Contains(live, literal):
			container.Env[slices.IndexFunc(container.Env, func(entry string) bool { return strings.HasPrefix(entry, doubt.Name+"=") })] = literal
			warn("env_file", "%s keeps the value that the service runs with, which is all that follows the = in %s; Compose would read it otherwise. "+
				"To say which you mean, give the variable under environment, or the file format: raw", doubt.Name, doubt.File)
		case doubt.IsAmbiguous:
			faults = append(faults, p.Errorf("services", service.Key, "env_file",
				"the value of %s has a $, a #, a stray quote or a space at an end, which Compose and docker stack deploy read differently; %s, "+
					"or give the file format: raw to take all of it as it stands", doubt.Name, advice))
		}
	}
	for _, entry := range live {
		name, value, _ := strings.Cut(entry, "=")
		if variable := p.misread[value]; variable != "" && !slices.Contains(container.Env, entry) {
			warn("environment", "%s ran with the end of the advice in ${%s:?…} as its value, and now gets that of %[2]s; change it too wherever it was stored", name, variable)
		}
	}
	for _, key := range dropNewer(container, speaks) {
		warn(key, "this engine's API is too old for it, so it is ignored")
	}
	return spec, warnings, faults
}

// dropNewer takes out the settings that `docker stack deploy` ignores and the engine lacks, and returns their keys.
// To refuse them would refuse a file that the program deploys.
func dropNewer(container *swarm.ContainerSpec, speaks func(string) bool) (keys []string) {
	if p := container.Privileges; !speaks("1.44") && (p.NoNewPrivileges || p.Seccomp != nil || p.AppArmor != nil) {
		p.NoNewPrivileges, p.Seccomp, p.AppArmor, keys = false, nil, nil, append(keys, "security_opt")
	}
	if !speaks("1.46") && container.OomScoreAdj != 0 {
		container.OomScoreAdj, keys = 0, append(keys, "oom_score_adj")
	}
	for _, mounted := range container.Mounts {
		if tmpfs := mounted.TmpfsOptions; !speaks("1.46") && tmpfs != nil && tmpfs.Options != nil {
			tmpfs.Options, keys = nil, append(keys, "tmpfs.exec")
		}
		if bind := mounted.BindOptions; !speaks("1.44") && bind != nil && (bind.ReadOnlyNonRecursive || bind.ReadOnlyForceRecursive) {
			bind.ReadOnlyNonRecursive, bind.ReadOnlyForceRecursive, keys = false, false, append(keys, "volumes.bind.recursive")
		}
	}
	return keys
}
