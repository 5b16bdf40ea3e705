// Package data manages secrets and configs, which Swarm treats alike:
// named data that cannot be changed, nor removed while a service uses it.
package data

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	swarmservice "longshore.containers/moduleutil/docker/service"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// standInLabel holds the name that an object stands in for. It lives in people's swarms, so it cannot change.
const standInLabel = "ansible_stand_in_for"

// Options are the options that docker_secret and docker_config share. Each declares `data` itself.
type Options struct {
	// Its name. With `rolling_versions`, the part before `_v1`, `_v2` and so on.
	Name string `arg:"name,required"`
	// Whether it should exist.
	State string `arg:"state" choices:"absent,present" default:"present"`
	// Whether `data` is Base64, as binary content must be.
	DataIsB64 bool `arg:"data_is_b64" default:"false"`
	// File on the target that holds the content, in place of `data`.
	DataSrc *string `arg:"data_src" type:"path"`
	// Labels that it must have. It keeps its others, unless `force` is set too.
	Labels map[string]any `arg:"labels"`
	// Whether to replace it even if nothing has changed.
	Force bool `arg:"force" default:"false"`
	// Whether a change makes a new, numbered version and leaves services alone.
	// Otherwise it keeps its name, and the services that use it are moved to the new content.
	RollingVersions bool `arg:"rolling_versions" default:"false"`
	// How many versions to keep; `-1` is all. Omitted, old versions go only when the task makes a new one.
	// One that a service uses, or would use after a rollback, is never removed.
	VersionsToKeep int `arg:"versions_to_keep" default:"5"`
	// Seconds that each service may take to move to the new content; 600 when omitted.
	WaitTimeout *int `arg:"wait_timeout"`

	docker.Connection

	// content and labels are what Validate has read.
	content []byte
	labels  map[string]string
}

// ContentRules are the checks on `data` and `data_src`.
func ContentRules() argspec.Rules {
	return argspec.Rules{
		MutuallyExclusive: [][]string{{"data", "data_src"}},
		RequiredIf:        []argspec.RequiredIf{{Option: "state", Value: "present", Needs: []string{"data", "data_src"}, Any: true}},
	}
}

// Request is what one task asks for.
type Request struct {
	Options
	Kind swarmspec.Kind
	// TemplateDriver is empty to keep the one that the object has.
	TemplateDriver string
	// Found is told the id and name of the object that the task ends with, first as predicted, with no id.
	Found func(id *string, name string)
}

// object is a secret or a config: a config's JSON fits a secret's struct.
type object = swarm.Secret

type planner struct {
	Request
	plan   *ansible.Plan
	task   *ansible.Task
	engine *docker.Client
	store  Store
	// versions are the objects that go by the task's name, oldest first.
	versions []object
	// standIns hold new content while it takes the name over, oldest first. They outlast a task only if it was interrupted.
	standIns []object
	services []swarm.Service
	// target is the object that the task ends with.
	target object
	// standing is the newest object that has the name at this moment, if any.
	standing object
	// needs is read when a version is first about to be pruned.
	needs swarmservice.Needs
}

// Plan plans the request. result is the module's result.
func (r Request) Plan(ctx context.Context, task *ansible.Task, result any) (_ *ansible.Plan, err error) {
	p := &planner{Request: r, plan: &ansible.Plan{Result: result}, task: task}
	if p.engine, err = r.Connect(ctx, task); err != nil {
		return nil, err
	}
	p.store = Store{Engine: p.engine, Kind: r.Kind}
	p.plan.Failed = func(error) { p.settle(p.standing) }
	if err := p.store.CheckVersion(swarm.SecretSpec{Templating: r.templating()}); err != nil {
		return nil, err
	}
	if err := docker.UnlessNoSwarm(task, p.read(ctx)); err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("reading %s %s: %w", r.Kind, r.Name, err), "Error accessing %s %s", r.Kind, r.Name)
	}
	if r.State == "absent" {
		return p.plan, p.absent(ctx)
	}
	return p.plan, p.present(ctx)
}

func (r Request) templating() *swarm.Driver {
	if r.TemplateDriver == "" || r.TemplateDriver == "none" {
		return nil
	}
	return &swarm.Driver{Name: r.TemplateDriver}
}

func (p *planner) read(ctx context.Context) error {
	objects, err := p.store.List(ctx, standInPrefix(p.Name))
	for _, found := range objects {
		switch {
		case strings.EqualFold(found.Spec.Labels[standInLabel], p.Name):
			p.standIns = append(p.standIns, found)
		case !p.RollingVersions && strings.EqualFold(found.Spec.Name, p.Name):
			p.versions = append(p.versions, found)
		}
	}
	if p.RollingVersions {
		p.versions = Series{Name: p.Name}.Among(objects)
	}
	slices.SortFunc(p.standIns, func(a, b object) int { return cmp.Compare(a.Version.Index, b.Version.Index) })
	if len(p.versions) > 0 {
		p.standing = p.versions[len(p.versions)-1]
	}
	if !p.RollingVersions && len(p.versions) > 0 { // Swarm ignores case in a name, but a service's reference must match it.
		p.Name = p.versions[0].Spec.Name
	}
	return err
}

// Validate checks the options and reads the content. data is the module's option of that name.
func (o *Options) Validate(task *ansible.Task, kind swarmspec.Kind, data *string) (err error) {
	if err := docker.NotEmpty("name", o.Name); err != nil || o.State == "absent" {
		return err
	}
	if o.content, err = o.readContent(data); err != nil {
		return err
	}
	if kind == swarmspec.Secret {
		task.Hide(string(o.content))
	}
	name := o.Name
	if o.RollingVersions {
		name = Series{Name: name}.NextName(nil)
	}
	o.labels, err = docker.Labels("labels", o.Labels)
	task.Refuse(notCreated(kind, CheckSize(kind, fmt.Sprintf("the data of %s %s", kind, o.Name), o.content)), err, notCreated(kind, CheckName(name)))
	return nil
}

func (o *Options) readContent(data *string) ([]byte, error) {
	switch {
	case o.DataSrc != nil:
		content, err := ansible.ReadFile(*o.DataSrc)
		if err != nil {
			return nil, ansible.WithPhrase(fmt.Errorf("reading data_src: %w", err), "Error while reading %s", *o.DataSrc)
		}
		return content, nil
	case data == nil:
		return nil, nil
	case o.DataIsB64:
		content, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(*data), ""), "="))
		if err != nil {
			return nil, fmt.Errorf("data is not Base64: %w", err)
		}
		return content, nil
	}
	return []byte(*data), nil
}

// wanted returns the spec of a new object, which keeps from the one that it succeeds what the task leaves out.
func (p *planner) wanted() swarm.SecretSpec {
	old := p.standing.Spec
	if p.standing.ID == "" && len(p.standIns) > 0 {
		old = p.standIns[0].Spec
	}
	if p.Force && p.Labels != nil {
		old.Labels = nil
	}
	spec := swarm.SecretSpec{Data: p.content, Templating: old.Templating}
	spec.Name, spec.Labels = p.Name, docker.Merged(old.Labels, p.labels)
	delete(spec.Labels, standInLabel)
	if p.TemplateDriver != "" {
		spec.Templating = p.templating()
	}
	if p.RollingVersions {
		series := Series{Name: p.Name}
		spec = series.Version(spec, series.NextName(p.versions))
	}
	if p.Kind == swarmspec.Secret {
		return WithHash(spec, &p.standing)
	}
	spec.Labels[plainLabel] = digest(spec.Data)
	return spec
}
