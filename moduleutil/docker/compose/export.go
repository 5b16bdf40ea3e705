package compose

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/diff"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// An exporter writes the document of one running stack.
type exporter struct {
	stack string
	// networks are by id.
	networks map[string]network.Inspect
	// sections hold the entries so far, by section and key.
	sections map[string]tree
	warnings []string
}

// Export returns a document that makes these services of a stack. networks are those that they join, by id.
// Secrets and configs are external. The document is loaded again, and each setting that did not survive draws a warning.
func Export(stack string, services []swarm.ServiceSpec, networks map[string]network.Inspect) (document map[string]any, warnings []string) {
	e := &exporter{stack: stack, networks: networks, sections: map[string]tree{"services": {}}}
	running := map[string]swarm.ServiceSpec{}
	for _, spec := range services {
		key, isScoped := strings.CutPrefix(spec.Name, stack+"_")
		switch {
		case !isScoped:
			e.warn("service %s is left out, so prune would remove it: a Compose file can only give it a name that starts with %s_", spec.Name, stack)
		case spec.TaskTemplate.ContainerSpec == nil:
			e.warn("service %s is left out, so prune would remove it: it runs no container", spec.Name)
		default:
			running[key] = e.withNames(spec)
			e.sections["services"][key] = e.service(key, running[key])
		}
	}
	document = mapping(written(reflect.ValueOf(e.sections)))
	e.verify(document, running)
	return document, e.warnings
}

func (e *exporter) warn(format string, args ...any) {
	e.warnings = append(e.warnings, "compose: "+fmt.Sprintf(format, args...))
}

// withNames returns a spec as [Sources.Load] would: with names in the place of ids.
func (e *exporter) withNames(spec swarm.ServiceSpec) swarm.ServiceSpec {
	spec = swarmspec.Clone(spec)
	swarmspec.MoveNetworks(&spec)
	names := map[string]string{}
	for _, used := range swarmspec.References(spec) {
		if used.Name != nil {
			names[*used.ID] = *used.Name
		}
		*used.ID = cmp.Or(e.networks[*used.ID].Name, names[*used.ID], *used.ID)
	}
	return spec
}

// define adds a network, volume, secret or config unless the document has it, and returns its key.
func (e *exporter) define(section, name string, definition tree) string {
	if e.sections[section] == nil {
		e.sections[section] = tree{}
	}
	short := cmp.Or(strings.TrimPrefix(name, e.stack+"_"), name)
	if strings.Contains(short, "{{") { // Swarm fills in a volume's name for each task.
		short = "templated"
	}
	for key, n := short, 2; ; key, n = short+"_"+strconv.Itoa(n), n+1 {
		named := maps.Clone(definition)
		if definition["external"] != nil || name != e.stack+"_"+key {
			named["name"] = name
		}
		if known := e.sections[section][key]; known == nil || reflect.DeepEqual(known, named) {
			e.sections[section][key] = named
			return key
		}
	}
}

func (e *exporter) external(section, name string) string {
	return e.define(section, name, tree{"external": true})
}

func (e *exporter) network(name string) string {
	var found network.Inspect
	for _, joined := range e.networks {
		if joined.Name == name {
			found = joined
		}
	}
	if found.Labels[swarmspec.StackLabel] != e.stack || found.Driver != "overlay" {
		return e.external("networks", name)
	}
	var pools []tree
	for _, pool := range found.IPAM.Config {
		pools = append(pools, given(tree{"subnet": pool.Subnet, "ip_range": pool.IPRange, "gateway": pool.Gateway, "aux_addresses": pool.AuxAddress}))
	}
	return e.define("networks", name, given(tree{
		"driver": found.Driver, "internal": found.Internal, "attachable": found.Attachable, "enable_ipv6": found.EnableIPv6,
		"driver_opts": without(found.Options, "com.docker.network.driver.overlay.vxlanid_list"), // Swarm chooses it.
		"labels":      without(found.Labels, swarmspec.StackLabel),
		"ipam":        given(tree{"driver": unless(found.IPAM.Driver, "default"), "options": found.IPAM.Options, "config": pools}),
	}))
}

// verify warns of what a deploy of the document would change.
func (e *exporter) verify(document tree, running map[string]swarm.ServiceSpec) {
	if len(running) == 0 {
		return
	}
	project, err := Sources{Stack: e.stack, Items: []any{document}, EnvFiles: []string{}}.Load()
	if err == nil {
		err = errors.Join(project.Faults...)
	}
	if err != nil {
		e.warn("the document needs mending before it deploys: %v", err)
	}
	var unpinned []string
	for _, service := range swarmspec.OrZero(project).Services {
		live := running[service.Key]
		if lost := differences("", settingsOf(live), settingsOf(service.Spec)); lost != nil {
			e.warn("a Compose file cannot express these settings of service %s, so a deploy changes them: %s", live.Name, strings.Join(lost, ", "))
		}
		if !strings.Contains(swarmspec.Image(live), "@") {
			unpinned = append(unpinned, live.Name)
		}
	}
	if unpinned != nil {
		e.warn("the image of %s has no digest; a deploy pins it, which restarts its tasks, unless resolve_image is never", strings.Join(unpinned, ", "))
	}
}

// settingsOf leaves out what a deploy takes over from the running service.
func settingsOf(spec swarm.ServiceSpec) tree {
	spec.Labels, spec.TaskTemplate.ForceUpdate = without(spec.Labels, swarmspec.ImageLabel, swarmspec.LoginLabel), 0
	return swarmspec.Normalize(spec)
}

// differences returns the paths at which two values differ. It quotes no value.
func differences(path string, a, b any) (paths []string) {
	switch listA, listB := sequence(a), sequence(b); {
	case mapping(a) != nil && (b == nil || mapping(b) != nil):
		for _, key := range diff.Keys(mapping(a), mapping(b)) {
			paths = append(paths, differences(strings.TrimPrefix(path+"."+key, "."), mapping(a)[key], mapping(b)[key])...)
		}
	case len(listA) > 0 && len(listA) == len(listB):
		for i := range listA {
			paths = append(paths, differences(fmt.Sprintf("%s[%d]", path, i), listA[i], listB[i])...)
		}
	case !reflect.DeepEqual(a, b):
		paths = []string{path}
	}
	return paths
}

// given drops the keys whose values are zero or empty. A pointer to a zero stays.
func given(fields tree) tree {
	maps.DeleteFunc(fields, func(_ string, field any) bool {
		value := reflect.ValueOf(field)
		return field == nil || value.IsZero() || slices.Contains([]reflect.Kind{reflect.Map, reflect.Slice}, value.Kind()) && value.Len() == 0
	})
	return fields
}

// unless returns the zero value in the place of a default.
func unless[T comparable](value, usual T) (shown T) {
	if value == usual {
		return shown
	}
	return value
}

func without(entries map[string]string, keys ...string) map[string]string {
	entries = maps.Clone(entries)
	for _, key := range keys {
		delete(entries, key)
	}
	return entries
}

// written returns a value as a file has it: of plain types, with each $ escaped. Keys take no variables.
func written(value reflect.Value) any {
	switch kind := value.Kind(); {
	case !value.IsValid():
		return nil
	case kind == reflect.Pointer, kind == reflect.Interface:
		return written(value.Elem())
	case value.Type() == reflect.TypeFor[time.Duration]():
		return time.Duration(value.Int()).String()
	case kind == reflect.String:
		return strings.ReplaceAll(value.String(), "$", "$$")
	case kind == reflect.Map:
		entries := tree{}
		for key, item := range value.Seq2() {
			entries[key.String()] = written(item)
		}
		return entries
	case kind == reflect.Slice:
		items := []any{}
		for _, item := range value.Seq2() {
			items = append(items, written(item))
		}
		return items
	case value.CanInt():
		return value.Int()
	case value.CanUint():
		return int64(value.Uint())
	}
	return value.Interface()
}
