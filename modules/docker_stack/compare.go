package dockerstack

import (
	"maps"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// showService records a service's change for the diff and for stack_spec_diff. A nil spec does not exist.
func (p *planner) showService(name string, before, after *swarm.ServiceSpec) {
	before, after = hideLogin(before, nil), hideLogin(after, before)
	p.specs.add(name, p.readable(before), p.readable(after))
	p.show(swarmspec.Service, name, withEnvByName(p.readable(before)), withEnvByName(p.readable(after)))
}

// readable returns a normalised spec with names in place of ids, which check mode cannot know.
func (p *planner) readable(spec *swarm.ServiceSpec) map[string]any {
	if spec == nil {
		return nil
	}
	named := swarmspec.Clone(*spec)
	swarmspec.MoveNetworks(&named)
	for _, used := range swarmspec.References(named) {
		for name, known := range p.ids[used.Kind] {
			if known == *used.ID {
				*used.ID = name
				break
			}
		}
	}
	return swarmspec.Normalize(named)
}

// withEnvByName makes a dict of the environment, so that the diff shows only the variables that change.
func withEnvByName(spec map[string]any) map[string]any {
	task, _ := spec["TaskTemplate"].(map[string]any)
	container, _ := task["ContainerSpec"].(map[string]any)
	if entries, ok := container["Env"].([]any); ok {
		byName := map[string]any{}
		for _, entry := range entries {
			name, value, _ := strings.Cut(entry.(string), "=")
			byName[name] = value
		}
		container["Env"] = byName
	}
	return spec
}

// specDiff builds stack_spec_diff, which is in the compact syntax of Python's jsondiff.
type specDiff struct {
	before, after map[string]any
	// kept counts the services that exist both before and after.
	kept int
}

func (d *specDiff) add(name string, before, after map[string]any) {
	if d.before == nil {
		d.before, d.after = map[string]any{}, map[string]any{}
	}
	if before != nil {
		d.before[name] = before
	}
	if after != nil {
		d.after[name] = after
	}
}

func (d *specDiff) text(task *ansible.Task) string {
	return pyvalue.JSON(task.WithoutVaulted(patch(d.before, d.after, d.kept > 0)))
}

// patch returns what turns before into after. related is whether they share keys that are in neither map.
func patch(before, after map[string]any, related bool) map[string]any {
	changes := map[string]any{}
	var deleted []any
	for _, key := range diff.Keys(before, after) {
		old, wasObject := before[key].(map[string]any)
		updated, isObject := after[key].(map[string]any)
		switch {
		case after[key] == nil:
			deleted = append(deleted, key)
		case wasObject && isObject:
			changes[key] = patch(old, updated, false)
		default:
			changes[key] = after[key]
		}
	}
	if deleted != nil {
		changes["$delete"] = deleted
	}
	related = related || slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(key string) bool { return after[key] != nil })
	if !related && len(changes) > 0 {
		return map[string]any{"$replace": after}
	}
	return changes
}
