// Package compose turns the files of a Compose project into the specs of a stack, and a stack back into a file.
//
// Each file is checked against the Specification's schema while its variables are replaced. The files
// are merged by compose-go's rules and decoded into its typed project, from which the specs are made:
//
//	parse.go ─▶ longform.go ─▶ merge.go ─▶ types.Project ─▶ service.go, objects.go
//
// compose-go's own loader is not used: it reads the disk itself, and stops at the first fault.
// Every fault names the file and the key, and none quotes a variable's value.
package compose

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	composeloader "github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/types"
)

// Project is what the files ask of a swarm. Specs name networks, secrets and configs by name in the place of an id.
type Project struct {
	// Services, Networks and Data are sorted by key. Networks are those that a service joins.
	Services []Service
	Networks []Network
	Data     []Datum
	// Faults are those of single services and objects, which are left out of the above.
	Faults []error
	// Warnings name what the files ask for and a swarm does not do.
	Warnings []string
	// Variables are those that the files use.
	Variables map[string]string

	// files are the names of the items of compose, and origins say where each entry of a section is defined.
	files   []string
	origins map[entry]*origin
	// misread holds, for each value that `docker stack deploy` takes from the advice in ${NAME:?advice}, the variable's name.
	misread map[string]string
}

// An entry is a service, network, volume, secret or config.
type entry struct{ section, key string }

type origin struct {
	files []string
	// variables are those of the first file that defines the entry. An included file has its own.
	variables map[string]string
}

// A loader holds what is shared by all the files of a project.
type loader struct {
	Sources
	*Project
	// left is how much of [maxExpandedBytes] is left.
	left int
	// unset are the variables that the files use and nothing sets.
	unset  map[string]bool
	faults []error
	// awaited are the services that another waits for to complete.
	awaited map[string]bool
	typed   types.Project
	// hostsAsListed are each service's extra_hosts, whose order the typed project loses.
	hostsAsListed map[string][]any
}

// Load reads and merges the files. Its error joins all the faults that keep them from making a project.
func (s Sources) Load() (*Project, error) {
	if s.NoteValue == nil {
		s.NoteValue = func(string, string) {}
	}
	l := &loader{Sources: s, left: maxExpandedBytes, unset: map[string]bool{}}
	l.Project = &Project{Variables: map[string]string{}, origins: map[entry]*origin{}, misread: map[string]string{}}
	if err := l.load(); err != nil {
		return nil, l.withoutValues(err)
	}
	for i, fault := range l.Faults {
		l.Faults[i] = l.withoutValues(fault)
	}
	return l.Project, nil
}

func (l *loader) load() error {
	items, at, err := l.locate()
	if err != nil {
		return err
	}
	merged := tree{}
	for i, item := range items {
		name, isPath := item.(string)
		if !isPath || strings.Contains(name, "\n") || name == "" {
			name = fmt.Sprintf("compose[%d]", i)
		}
		l.files = append(l.files, name)
		if document, err := l.readItem(item); err != nil {
			l.faults = append(l.faults, inFile(name, err))
		} else {
			l.addFile(merged, l.parse(name, document, at), at)
		}
	}
	if l.left < 0 {
		return fmt.Errorf("%s: %w", strings.Join(l.files, ", "), errTooLarge)
	}
	inactive := l.dropInactive(merged, at.variables)
	l.warnOfIgnored(merged)
	requireDependencies(merged)
	l.hostsAsListed = map[string][]any{}
	for key, service := range mapping(merged["services"]) {
		l.hostsAsListed[key] = sequence(mapping(service)["extra_hosts"])
	}
	l.decode(merged)
	l.convert(inactive)
	l.checkUnreadVariables(at.folder)
	if l.left < 0 {
		return fmt.Errorf("%s: %w", strings.Join(l.files, ", "), errTooLarge)
	}
	if l.faults != nil {
		return errors.Join(slices.Concat(l.faults, l.Faults)...)
	}
	return nil
}

// dropInactive takes out the services whose profiles are all off, and returns them.
func (l *loader) dropInactive(merged tree, variables map[string]string) (inactive []tree) {
	active := l.Profiles
	if active == nil {
		active = strings.Split(strings.ReplaceAll(variables["COMPOSE_PROFILES"], " ", ""), ",")
	}
	isOn := func(profile any) bool {
		return slices.Contains(active, fmt.Sprint(profile)) || slices.Contains(active, "*")
	}
	services := mapping(merged["services"])
	for name, service := range services {
		if profiles := sequence(mapping(service)["profiles"]); len(profiles) > 0 && !slices.ContainsFunc(profiles, isOn) {
			inactive = append(inactive, mapping(service))
			delete(services, name)
		}
	}
	return inactive
}

// requireDependencies fills in the default of required, once no file can override it any more.
func requireDependencies(merged tree) {
	for _, service := range mapping(merged["services"]) {
		for _, dependency := range mapping(mapping(service)["depends_on"]) {
			mapping(dependency)["required"] = mapping(dependency)["required"] != false
		}
	}
}

// decode fills in the typed project, entry by entry so that one fault does not hide another.
func (l *loader) decode(merged tree) {
	l.typed.Services = decodeSection[types.ServiceConfig](l, merged, "services")
	l.typed.Networks = decodeSection[types.NetworkConfig](l, merged, "networks")
	l.typed.Volumes = decodeSection[types.VolumeConfig](l, merged, "volumes")
	l.typed.Secrets = decodeSection[types.SecretConfig](l, merged, "secrets")
	l.typed.Configs = decodeSection[types.ConfigObjConfig](l, merged, "configs")
}

func decodeSection[T any](l *loader, merged tree, section string) map[string]T {
	decoded := map[string]T{}
	entries := mapping(merged[section])
	for _, key := range sortedKeys(entries) {
		var typed T
		fields := mapping(entries[key])
		if composeloader.Transform(fields, &typed) != nil {
			for _, field := range sortedKeys(fields) {
				if err := composeloader.Transform(tree{field: fields[field]}, &typed); err != nil {
					l.faults = append(l.faults, l.Errorf(section, key, field, "%s", decodingCause(err)))
				}
			}
		}
		decoded[key] = typed
	}
	return decoded
}

// tree is a file, or a part of one, as plain values.
type tree = map[string]any

func mapping(value any) tree {
	entries, _ := value.(tree)
	return entries
}

func sequence(value any) []any {
	items, _ := value.([]any)
	return items
}

func sortedKeys[M ~map[string]V, V any](entries M) []string { return slices.Sorted(maps.Keys(entries)) }
