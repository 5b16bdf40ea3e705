package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/docker/cli/cli/compose/convert"
	"github.com/docker/cli/cli/compose/types"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/swarmutil"
)

// datum is a secret or a config that the stack owns. A config's JSON fits a secret's structs.
type datum struct {
	kind    kind
	key     string
	wanted  swarm.SecretSpec
	current *swarm.Secret
}

// planData plans the secrets and configs. Those that exist come first: Swarm may yet refuse their content.
func (p *planner) planData(ctx context.Context) error {
	var missing []datum
	for _, of := range []kind{secretKind, configKind} {
		data, err := p.readData(ctx, of)
		if err != nil {
			return err
		}
		for _, d := range data {
			if d.current == nil {
				missing = append(missing, d)
			} else if err := p.planExisting(d); err != nil {
				return err
			}
		}
	}
	for _, d := range missing {
		p.ids[d.kind][d.wanted.Name] = d.wanted.Name
		p.show(d.kind, d.wanted.Name, nil, d.shown(d.wanted))
		p.do(fmt.Sprintf("creating %s %s", d.kind, d.wanted.Name), func(ctx context.Context) error { return p.writeDatum(ctx, d, "/create", nil) })
	}
	return nil
}

func (p *planner) definitions(of kind) map[string]types.FileObjectConfig {
	definitions := map[string]types.FileObjectConfig{}
	if of == secretKind {
		for key, definition := range p.project.Secrets {
			definitions[key] = types.FileObjectConfig(definition)
		}
		return definitions
	}
	for key, definition := range p.project.Configs {
		definitions[key] = types.FileObjectConfig(definition)
	}
	return definitions
}

func (p *planner) define(of kind, key string, definition types.FileObjectConfig) {
	if of == secretKind {
		p.project.Secrets[key] = types.SecretConfig(definition)
	} else {
		p.project.Configs[key] = types.ConfigObjConfig(definition)
	}
}

// readData returns the objects that the stack owns, and notes the ids of the external ones too.
func (p *planner) readData(ctx context.Context, of kind) (data []datum, err error) {
	definitions := p.definitions(of)
	keys := slices.Sorted(maps.Keys(definitions))
	var names []string
	for _, key := range keys {
		names = append(names, cmp.Or(definitions[key].Name, p.namespace.Scope(key)))
	}
	existing, err := p.listData(ctx, of, names...)
	if err != nil {
		return nil, err
	}
	for i, key := range keys {
		definition, current := definitions[key], existing[strings.ToLower(names[i])]
		if current != nil { // A service's reference must spell the name as Swarm has it.
			definition.Name = current.Spec.Name
			p.define(of, key, definition)
			p.ids[of][definition.Name] = current.ID
		}
		if definition.External.External {
			continue
		}
		twin := slices.IndexFunc(data, func(d datum) bool { return strings.EqualFold(d.wanted.Name, names[i]) })
		if twin >= 0 && names[slices.Index(keys, data[twin].key)] != names[i] {
			return nil, p.project.Errorf(of.section(), key, "", "Swarm ignores case in names, so %s is also the name of %s %s", names[i], of, data[twin].key)
		}
		if twin >= 0 {
			continue
		}
		wanted, err := p.convertDatum(of, key, definition)
		if err != nil {
			return nil, p.project.Errorf(of.section(), key, "", "%w", err)
		}
		data = append(data, datum{kind: of, key: key, wanted: wanted, current: current})
	}
	return data, nil
}

// listData returns objects by their names in lower case, since Swarm ignores case.
func (p *planner) listData(ctx context.Context, of kind, names ...string) (map[string]*swarm.Secret, error) {
	byName := map[string]*swarm.Secret{}
	if len(names) == 0 {
		return byName, nil
	}
	var objects []*swarm.Secret
	if err := dockerutil.UnlessNoSwarm(p.task, p.engine.Get(ctx, of.path(), dockerutil.Filter("name", names...), &objects)); err != nil {
		return nil, fmt.Errorf("listing %s: %w", of.section(), err)
	}
	for _, object := range objects {
		byName[strings.ToLower(object.Spec.Name)] = object
	}
	return byName, nil
}

func (p *planner) convertDatum(of kind, key string, definition types.FileObjectConfig) (spec swarm.SecretSpec, err error) {
	if definition.Driver == "" {
		content, err := ansible.ReadFile(definition.File) // The converter would read a file of any size.
		if err != nil {
			return spec, err
		}
		if err := swarmutil.CheckDataSize(string(of), definition.File, content); err != nil {
			return spec, err
		}
	}
	// Docker converts a config as it does a secret.
	specs, err := convert.Secrets(p.namespace, map[string]types.SecretConfig{key: types.SecretConfig(definition)})
	if err != nil {
		return spec, err
	}
	if spec = specs[0]; of == secretKind && len(spec.Data) > 0 {
		p.task.Hide(p.secrets.add(spec.Data)...)
		spec.Labels[swarmutil.HashLabel] = swarmutil.Hash(spec.Data)
	}
	return spec, cmp.Or(swarmutil.CheckDataName(spec.Name), p.engine.Require("1.37", "template_driver", spec.Templating != nil))
}

func (p *planner) planExisting(d datum) error {
	current := d.current.Spec
	before, after := d.shown(current), d.shown(d.wanted)
	differs := !bytes.Equal(current.Data, d.wanted.Data)
	if d.kind == secretKind {
		hash, known := current.Labels[swarmutil.HashLabel]
		if differs = known && hash != d.wanted.Labels[swarmutil.HashLabel]; differs {
			after["data"] = "(hidden, new)"
		} else if !known && len(d.wanted.Data) > 0 {
			before["data"] = "(hidden, not compared yet)"
		}
	}
	fixed := slices.DeleteFunc(diff.Keys(before, after), func(key string) bool { return key == "labels" || key == "data" })
	if differs {
		fixed = append(fixed, "content")
	}
	if len(fixed) == 0 && maps.Equal(current.Labels, d.wanted.Labels) {
		return nil
	}
	p.show(d.kind, current.Name, before, after)
	if len(fixed) > 0 {
		return p.unmet(p.immutable(d, strings.Join(fixed, " and ")))
	}
	p.do(fmt.Sprintf("labelling %s %s", d.kind, current.Name), func(ctx context.Context) error {
		// Swarm compares the data that comes with the labels, so a hash that it accepts is true.
		err := p.writeDatum(ctx, d, "/"+d.current.ID+"/update", url.Values{"version": {d.current.Version.String()}})
		if dockerutil.IsImmutable(err) {
			return errors.Join(p.immutable(d, "content"), err)
		}
		return err
	})
	return nil
}

func (p *planner) immutable(d datum, what string) error {
	return p.project.Errorf(d.kind.section(), d.key, "", "Swarm cannot change the %s of %s %s; give it a new name, such as name: %[3]s_v2",
		what, d.kind, d.wanted.Name)
}

func (p *planner) writeDatum(ctx context.Context, d datum, action string, query url.Values) error {
	written := swarm.Secret{ID: p.ids[d.kind][d.wanted.Name]}
	err := dockerutil.Write(ctx, func(ctx context.Context) error {
		return p.engine.Post(ctx, d.kind.path()+action, query, nil, d.wanted, &written)
	}, func(ctx context.Context) (bool, error) {
		existing, err := p.listData(ctx, d.kind, d.wanted.Name)
		found := existing[strings.ToLower(d.wanted.Name)]
		if found == nil || !maps.Equal(found.Spec.Labels, d.wanted.Labels) {
			return false, err
		}
		written = *found
		return true, nil
	})
	p.ids[d.kind][d.wanted.Name] = written.ID
	return err
}

// shown returns what --diff shows. Even a hash would help to guess a secret.
func (d datum) shown(spec swarm.SecretSpec) map[string]any {
	labels := maps.Clone(spec.Labels)
	delete(labels, swarmutil.HashLabel)
	shown := map[string]any{"labels": labels, "driver": spec.Driver, "template_driver": spec.Templating, "data": "(hidden)"}
	if d.kind == configKind && utf8.Valid(spec.Data) {
		shown["data"] = string(spec.Data)
	}
	return diff.Rules{}.Normalize(shown)
}
