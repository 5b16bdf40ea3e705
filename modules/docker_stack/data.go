package dockerstack

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/docker/compose"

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
		docker.Predict(p.task, d.kind, d.wanted.Name, docker.Usable)
		p.show(d.kind, d.wanted.Name, nil, p.store(d.kind).Shown(d.wanted, "(hidden)"))
		p.do(fmt.Sprintf("creating %s %s", d.kind, d.wanted.Name), func(ctx context.Context) (err error) {
			p.ids[d.kind][d.wanted.Name], err = p.store(d.kind).Create(ctx, d.wanted)
			return err
		})
	}
	return nil
}

// readData returns the objects that the stack owns, and notes the names and ids of the external ones too.
func (p *planner) readData(ctx context.Context, of swarmspec.Kind) (data []datum, err error) {
	defined := slices.DeleteFunc(slices.Clone(p.project.Data), func(d compose.Datum) bool { return d.Kind != of })
	var names []string
	for _, definition := range defined {
		names = append(names, definition.Spec.Name)
	}
	existing, err := p.listData(ctx, of, names)
	if err != nil {
		return nil, err
	}
	for _, definition := range defined {
		d := datum{kind: of, key: definition.Key, name: definition.Spec.Name, wanted: definition.Spec, current: findNamed(existing, definition.Spec.Name)}
		if d.current != nil { // A service's reference must spell the name as Swarm has it.
			d.wanted.Name = d.current.Spec.Name
			p.ids[of][d.wanted.Name] = d.current.ID
		}
		twin := slices.IndexFunc(data, func(other datum) bool { return strings.EqualFold(other.name, d.name) })
		switch {
		case definition.External:
			p.names[of][d.name] = cmp.Or(p.names[of][d.name], d.wanted.Name)
		case twin >= 0 && data[twin].name != d.name:
			p.refuse(p.project.Errorf(of.Plural(), d.key, "", "Swarm ignores case in names, so %s is also the name of %s %s", d.name, of, data[twin].key))
			p.names[of][d.name] = data[twin].wanted.Name
		case twin >= 0 && !bytes.Equal(data[twin].wanted.Data, d.wanted.Data):
			p.refuse(p.project.Errorf(of.Plural(), d.key, "", "%s is also the name of %s %s, which has other content", d.name, of, data[twin].key))
		case twin < 0:
			d = p.settleDatum(d, existing, names)
			data, names = append(data, d), append(names, d.wanted.Name)
		}
	}
	if of == swarmspec.Secret {
		p.saltOtherSecrets(existing, data)
	}
	return data, nil
}

// settleDatum chooses the version of an object that the stack owns, and notes its name and id.
func (p *planner) settleDatum(d datum, existing []swarm.Secret, taken []string) datum {
	if err := p.store(d.kind).CheckVersion(d.wanted); err != nil {
		p.refuse(p.project.Errorf(d.kind.Plural(), d.key, "", "%w", err))
	}
	if p.Rotate {
		d = p.rotated(d, existing, taken)
	}
	if d.kind == swarmspec.Secret && len(d.wanted.Data) > 0 {
		d.wanted = swarmdata.WithHash(d.wanted, d.current)
	}
	if p.names[d.kind][d.name] = d.wanted.Name; d.current != nil {
		p.ids[d.kind][d.wanted.Name] = d.current.ID
	}
	return d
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
	if _, known := swarmdata.Compare(current, d.wanted.Data); !known && len(d.wanted.Data) > 0 && p.task.CheckMode() {
		outcome := "fails"
		if p.Rotate {
			outcome = "makes a new version, and restarts the services that use it"
		}
		p.task.Warn("only a real run can compare the content of %s %s, which has no hash yet; if it differs, that run %s", d.kind, current.Name, outcome)
	}
	p.do(fmt.Sprintf("labelling %s %s", d.kind, current.Name), func(ctx context.Context) error {
		// Swarm compares the data that comes with the labels, so a hash that it accepts is true.
		err := store.Relabel(ctx, *d.current, d.wanted)
		if docker.IsImmutable(err) && p.Rotate {
			return ansible.Conflict(err)
		}
		if docker.IsImmutable(err) {
			return p.immutable(d, "content")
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
