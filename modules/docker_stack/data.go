package dockerstack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/docker/cli/cli/compose/convert"
	"github.com/docker/cli/cli/compose/types"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	swarmdata "longshore.containers/moduleutil/docker/data"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// datum is a secret or a config that the stack owns. A config's JSON fits a secret's structs.
type datum struct {
	kind swarmspec.Kind
	key  string
	// name is the one in the files. That of a later version differs.
	name    string
	wanted  swarm.SecretSpec
	current *swarm.Secret
}

// planData plans the secrets and configs. Those that exist come first: Swarm may yet refuse their content.
func (p *planner) planData(ctx context.Context) error {
	var missing []datum
	for _, of := range []swarmspec.Kind{swarmspec.Secret, swarmspec.Config} {
		data, err := p.readData(ctx, of)
		if err != nil {
			return err
		}
		for _, d := range data {
			if d.current == nil {
				missing = append(missing, d)
			} else {
				p.planExisting(d)
			}
		}
	}
	for _, d := range missing {
		p.ids[d.kind][d.wanted.Name] = d.wanted.Name
		p.show(d.kind, d.wanted.Name, nil, p.store(d.kind).Shown(d.wanted, "(hidden)"))
		p.do(fmt.Sprintf("creating %s %s", d.kind, d.wanted.Name), func(ctx context.Context) (err error) {
			p.ids[d.kind][d.wanted.Name], err = p.store(d.kind).Create(ctx, d.wanted)
			return err
		})
	}
	return nil
}

func (p *planner) definitions(of swarmspec.Kind) map[string]types.FileObjectConfig {
	definitions := map[string]types.FileObjectConfig{}
	if of == swarmspec.Secret {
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

// rename sets the name by which services refer to a secret or config, and returns its definition.
func (p *planner) rename(of swarmspec.Kind, key, name string) types.FileObjectConfig {
	definition := p.definitions(of)[key]
	definition.Name = name
	if of == swarmspec.Secret {
		p.project.Secrets[key] = types.SecretConfig(definition)
	} else {
		p.project.Configs[key] = types.ConfigObjConfig(definition)
	}
	return definition
}

// readData returns the objects that the stack owns, and notes the ids of the external ones too.
func (p *planner) readData(ctx context.Context, of swarmspec.Kind) (data []datum, err error) {
	definitions := p.definitions(of)
	keys := slices.Sorted(maps.Keys(definitions))
	var names []string
	for _, key := range keys {
		names = append(names, cmp.Or(definitions[key].Name, p.namespace.Scope(key)))
	}
	existing, err := p.listData(ctx, of, names)
	if err != nil {
		return nil, err
	}
	for i, key := range keys {
		definition, current := definitions[key], findNamed(existing, names[i])
		if current != nil { // A service's reference must spell the name as Swarm has it.
			definition = p.rename(of, key, current.Spec.Name)
			p.ids[of][definition.Name] = current.ID
		}
		if definition.External.External {
			continue
		}
		twin := slices.IndexFunc(data, func(d datum) bool { return strings.EqualFold(d.name, names[i]) })
		if twin >= 0 && data[twin].name != names[i] {
			p.refuse(p.project.Errorf(of.Plural(), key, "", "Swarm ignores case in names, so %s is also the name of %s %s", names[i], of, data[twin].key))
			p.ids[of][names[i]] = names[i]
		}
		if twin >= 0 {
			p.rename(of, key, data[twin].wanted.Name)
			continue
		}
		wanted, err := p.convertDatum(of, key, definition)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, p.project.Errorf(of.Plural(), key, "", "%w", err)
		}
		if err != nil {
			p.refuse(p.project.Errorf(of.Plural(), key, "", "%w", err))
			p.ids[of][names[i]] = names[i] // Or its users would be refused as well.
			continue
		}
		d := datum{kind: of, key: key, name: names[i], wanted: wanted, current: current}
		if p.Rotate {
			d = p.rotated(d, existing, names)
			p.rename(of, key, d.wanted.Name)
			names = append(names, d.wanted.Name)
		}
		if of == swarmspec.Secret && len(d.wanted.Data) > 0 {
			d.wanted = swarmdata.WithHash(d.wanted, d.current)
		}
		if d.current != nil {
			p.ids[of][d.wanted.Name] = d.current.ID
		}
		data = append(data, d)
	}
	if of == swarmspec.Secret {
		p.saltOtherSecrets(existing, data)
	}
	return data, nil
}

// listData returns the objects that have these names, or may be versions of them.
func (p *planner) listData(ctx context.Context, of swarmspec.Kind, names []string) ([]swarm.Secret, error) {
	var prefixes []string
	for _, name := range names {
		prefixes = append(prefixes, p.series(name).Prefix())
	}
	objects, err := p.store(of).List(ctx, prefixes...)
	if err := docker.UnlessNoSwarm(p.task, err); err != nil {
		return nil, fmt.Errorf("listing %s: %w", of.Plural(), err)
	}
	return objects, nil
}

// findNamed ignores case, as Swarm does.
func findNamed(objects []swarm.Secret, name string) *swarm.Secret {
	if i := slices.IndexFunc(objects, func(o swarm.Secret) bool { return strings.EqualFold(o.Spec.Name, name) }); i >= 0 {
		return &objects[i]
	}
	return nil
}

func (p *planner) convertDatum(of swarmspec.Kind, key string, definition types.FileObjectConfig) (spec swarm.SecretSpec, err error) {
	content, isInline := p.project.Content(of.Plural(), key)
	if definition.Driver == "" {
		source := "the content"
		if !isInline {
			source = definition.File
			content, err = ansible.ReadFile(source) // The converter would read a file of any size.
		}
		if err := cmp.Or(err, swarmdata.CheckSize(of, source, content)); err != nil {
			return spec, err
		}
	}
	// Docker converts a config as it does a secret.
	specs, err := convert.Secrets(p.namespace, map[string]types.SecretConfig{key: types.SecretConfig(definition)})
	if err != nil {
		return spec, err
	}
	if spec = specs[0]; isInline {
		spec.Data = content
	}
	if of == swarmspec.Secret && len(spec.Data) > 0 {
		p.task.Hide(string(spec.Data))
	}
	return spec, cmp.Or(swarmdata.CheckName(spec.Name), p.store(of).CheckVersion(spec))
}

// compareDatum returns both sides of the diff, and the differences that Swarm cannot make in place.
func (p *planner) compareDatum(d datum) (before, after map[string]any, fixed []string) {
	current, store := d.current.Spec, p.store(d.kind)
	before, after = store.Shown(current, "(hidden)"), store.Shown(d.wanted, "(hidden)")
	same, known := swarmdata.Compare(current, d.wanted.Data)
	differs := known && !same
	if d.kind == swarmspec.Secret {
		if differs {
			after["data"] = "(hidden, new)"
		} else if !known && len(d.wanted.Data) > 0 {
			before["data"] = "(hidden, not compared yet)"
		}
	}
	fixed = slices.DeleteFunc(diff.Keys(before, after), func(key string) bool { return key == "labels" || key == "data" })
	if differs {
		fixed = append(fixed, "content")
	}
	return before, after, fixed
}

func (p *planner) planExisting(d datum) {
	current, store := d.current.Spec, p.store(d.kind)
	before, after, fixed := p.compareDatum(d)
	if len(fixed) == 0 && maps.Equal(current.Labels, d.wanted.Labels) {
		return
	}
	p.show(d.kind, current.Name, before, after)
	if len(fixed) > 0 {
		p.unmet(p.immutable(d, strings.Join(fixed, " and ")))
		return
	}
	p.do(fmt.Sprintf("labelling %s %s", d.kind, current.Name), func(ctx context.Context) error {
		// Swarm compares the data that comes with the labels, so a hash that it accepts is true.
		err := store.Relabel(ctx, *d.current, d.wanted)
		if docker.IsImmutable(err) && p.Rotate {
			return ansible.Conflict(err)
		}
		if docker.IsImmutable(err) {
			return errors.Join(p.immutable(d, "content"), err)
		}
		return err
	})
}

func (p *planner) immutable(d datum, what string) error {
	return p.project.Errorf(d.kind.Plural(), d.key, "", "Swarm cannot change the %s of %s %s; give it a new name, such as name: %[3]s_v2, or set rotate",
		what, d.kind, d.wanted.Name)
}

func (p *planner) store(of swarmspec.Kind) swarmdata.Store {
	return swarmdata.Store{Engine: p.engine, Kind: of}
}
