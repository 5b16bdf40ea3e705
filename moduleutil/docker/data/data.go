// Package data manages secrets and configs, which Swarm treats alike:
// named data that cannot be changed, nor removed while a service uses it.
package data

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	// Labels that it must have. Others are tolerated until something changes.
	Labels map[string]any `arg:"labels"`
	// Whether to replace it even if nothing has changed.
	Force bool `arg:"force" default:"false"`
	// Whether a change makes a new, numbered version and leaves services alone.
	// Otherwise it keeps its name, and the services that use it are moved to the new content.
	RollingVersions bool `arg:"rolling_versions" default:"false"`
	// How many versions to keep; `-1` is all. One that a service uses is never removed.
	VersionsToKeep int `arg:"versions_to_keep" default:"5"`
	// Seconds that each service may take to move to the new content; 600 when omitted.
	WaitTimeout *int `arg:"wait_timeout"`

	docker.Connection
}

// DataRules are the checks on `data` and `data_src`.
func DataRules() argspec.Rules {
	return argspec.Rules{
		MutuallyExclusive: [][]string{{"data", "data_src"}},
		RequiredIf:        []argspec.RequiredIf{{Option: "state", Value: "present", Needs: []string{"data", "data_src"}, Any: true}},
	}
}

// Request is what one task asks for.
type Request struct {
	Options
	Kind           swarmspec.Kind
	Data           *string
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
	if r.TemplateDriver == "" {
		return nil
	}
	return &swarm.Driver{Name: r.TemplateDriver}
}

func (p *planner) read(ctx context.Context) error {
	if p.Name == "" {
		return errors.New("name must not be empty")
	}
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

func (p *planner) content() (content []byte, err error) {
	switch {
	case p.DataSrc != nil:
		if content, err = ansible.ReadFile(*p.DataSrc); err != nil {
			return nil, fmt.Errorf("Error while reading %s: %w", *p.DataSrc, err)
		}
	case p.Data == nil:
	case p.DataIsB64:
		if content, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(*p.Data), ""), "=")); err != nil {
			return nil, fmt.Errorf("data is not Base64: %w", err)
		}
	default:
		content = []byte(*p.Data)
	}
	if p.Kind == swarmspec.Secret {
		p.task.Hide(string(content))
	}
	p.plan.Refuse(p.notCreated(CheckSize(p.Kind, fmt.Sprintf("the data of %s %s", p.Kind, p.Name), content)))
	return content, nil
}

func (p *planner) wanted() (spec swarm.SecretSpec, err error) {
	if spec.Data, err = p.content(); err != nil {
		return spec, err
	}
	labels, err := docker.Labels("labels", p.Labels)
	p.plan.Refuse(err)
	spec.Name, spec.Labels = p.Name, map[string]string{}
	maps.Copy(spec.Labels, labels)
	if p.Kind == swarmspec.Secret {
		spec = WithHash(spec, &p.standing)
	} else {
		spec.Labels[plainLabel] = digest(spec.Data)
	}
	if p.RollingVersions {
		series := Series{Name: p.Name}
		spec = series.Version(spec, series.NextName(p.versions))
	}
	spec.Templating = p.templating()
	p.plan.Refuse(p.notCreated(CheckName(spec.Name)))
	return spec, nil
}
