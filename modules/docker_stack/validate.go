package dockerstack

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker/compose"
	swarmdata "longshore.containers/moduleutil/docker/data"
	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/release"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

func validate(task *ansible.Task, opts *options) error {
	opts.Wait = opts.Wait || !opts.Detach
	err := opts.withPhrase(opts.check(task))
	if err != nil { // There is no plan yet to return these.
		for key, value := range map[string]any{"rc": 1, "stdout": "", "stderr": err.Error()} {
			task.Report(key, func() any { return value })
		}
	}
	return err
}

func (o *options) check(task *ansible.Task) (err error) {
	o.restarts, err = parseRestarts(o.ForceUpdate)
	switch {
	case err != nil:
		return err
	case task.GivenAsNull("rollback_to", "rollback_from") && !o.goesBack(): // Or a task that is meant to go back would deploy.
		return errors.New("rollback_to and rollback_from take the number of a release, not null")
	case o.restarts.isAsked() && (o.State == "absent" || o.goesBack()):
		return errors.New("force_update cannot be combined with state=absent, rollback_to or rollback_from")
	case strings.TrimSpace(o.Name) == "":
		return errors.New("name must not be empty")
	case o.State == "absent" && o.goesBack():
		return errors.New("rollback_to and rollback_from cannot be combined with state=absent")
	case o.State == "absent":
		return nil
	case o.CheckKeeping() != nil:
		return o.CheckKeeping()
	case !o.hasFiles(): // To go back, those that module_defaults give are not read.
		return nil
	case o.Src == "" && task.Given("src"):
		return errors.New("src must not be empty")
	}
	task.NoteVariables(map[string]any{"environment": o.Variables})
	sources := compose.Sources{Stack: o.Name, Items: o.Compose, Given: o.Variables, EnvFiles: o.EnvFiles, Profiles: o.Profiles, Read: ansible.ReadFile}
	if o.Src != "" {
		sources.Read, sources.NoteValue = task.ReadControllerFile, task.HideIfVaulted
		if sources.Src, err = filepath.Abs(o.Src); err != nil {
			return err
		}
	}
	project, err := sources.Load()
	if err == nil && len(project.Faults) > 0 && !slices.ContainsFunc(project.Faults, func(fault error) bool { return !errors.Is(fault, fs.ErrNotExist) }) {
		err = errors.Join(project.Faults...)
	}
	if errors.Is(err, fs.ErrNotExist) && o.Src == "" { // An earlier task may be about to write the file.
		o.missingFile = err
		err = task.Unmet(err)
	} else if err == nil {
		o.project = project
		o.checkProject(task)
	}
	return o.planning(err)
}

// checkProject notes the faults that show without the engine, and what must be masked.
func (o *options) checkProject(task *ansible.Task) {
	refuse := func(section, name, key string, err error) {
		if err != nil {
			task.Refuse(o.withPhrase(o.planning(o.project.Errorf(section, name, key, "%w", err))))
		}
	}
	for _, fault := range o.project.Faults {
		task.Refuse(o.withPhrase(o.planning(fault)))
	}
	for _, warning := range o.project.Warnings {
		task.Warn("%s", warning)
	}
	task.NoteVariables(map[string]any{"environment": o.project.Variables})
	for _, service := range o.project.Services {
		task.NoteVariables(service.Spec.TaskTemplate.ContainerSpec)
		for _, fault := range swarmspec.Check(service.Spec, swarmspec.ComposeKeys) {
			refuse("services", service.Key, fault.Setting, fault.Err)
		}
		refuse("services", service.Key, "deploy.labels", judge.CheckKindLabel(service.Spec))
	}
	order := map[string]map[string]swarmspec.Condition{}
	for _, service := range o.project.Services {
		order[service.Spec.Name] = service.DependsOn
	}
	task.Refuse(o.withPhrase(o.planning(release.CheckOrder(order))))
	for _, network := range o.project.Networks {
		key, err := checkNetwork(network)
		refuse("networks", network.Key, key, err)
	}
	for _, datum := range o.project.Data {
		if datum.Kind == swarmspec.Secret && len(datum.Spec.Data) > 0 {
			task.Hide(string(datum.Spec.Data))
		}
		if !datum.External && datum.Spec.Driver == nil {
			refuse(datum.Kind.Plural(), datum.Key, "", swarmdata.CheckSize(datum.Kind, datum.Source, datum.Spec.Data))
		}
		if !datum.External {
			refuse(datum.Kind.Plural(), datum.Key, "", swarmdata.CheckName(datum.Spec.Name))
		}
	}
}

func (o *options) planning(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("planning stack %s: %w", o.Name, err)
}

// withPhrase adds what community.docker says of every failure.
func (o *options) withPhrase(err error) error {
	switch {
	case o.goesBack(): // It has no such task.
		return err
	case o.State == "absent":
		return ansible.WithPhrase(err, "'docker stack down' command failed")
	}
	return ansible.WithPhrase(err, "docker stack up deploy command failed")
}
