package compose

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/compose-spec/compose-go/v2/override"
	"github.com/compose-spec/compose-go/v2/types"
)

// addFile lays a file, with what it includes and extends, over merged.
func (l *loader) addFile(merged tree, f *file, at scope) {
	own := tree{}
	for _, included := range sequence(f.tree["include"]) {
		if err := l.include(own, included, at); err != nil {
			l.fail(f.name, "include", err)
		}
	}
	delete(f.tree, "include")
	l.merge(f.name, own, f.tree, f.resets)
	bases := extension{loader: l, scope: at, file: &file{f.name, own, f.resets}, others: map[string]*file{}}
	for _, name := range sortedKeys(mapping(own["services"])) {
		if _, err := bases.resolve(name, nil); err != nil {
			l.fail(f.name, "services."+name+".extends", err)
		}
	}
	l.merge(f.name, merged, own, f.resets)
}

// merge lays over on base, in place, by the Specification's rules. It uses up over.
func (l *loader) merge(name string, base, over tree, resets [][]string) {
	for _, path := range resets {
		holder := base
		for _, key := range path[:max(len(path)-1, 0)] {
			holder = mapping(holder[key])
		}
		if len(path) > 0 {
			delete(holder, path[len(path)-1])
		}
	}
	for _, section := range sections {
		for key, fields := range mapping(over[section]) {
			combine(mapping(mapping(base[section])[key]), mapping(fields))
		}
	}
	if _, err := override.Merge(base, over); err != nil {
		l.fail(name, "", err)
	}
}

// combine moves into over those parts of an entry that compose-go would merge badly: it takes quadratic
// time on a long list, and turns variables and labels into lists, in which !reset finds no name.
// Of two ports, mounts or files with one identity, the converter keeps the later.
func combine(base, over tree) {
	if base["ports"] != nil && over["ports"] != nil {
		base["ports"] = withoutRepublished(sequence(base["ports"]), sequence(over["ports"]))
	}
	for _, key := range []string{"ports", "volumes", "secrets", "configs"} {
		if base[key] != nil && over[key] != nil {
			over[key] = slices.Concat(sequence(base[key]), sequence(over[key]))
			delete(base, key)
		}
	}
	for _, key := range []string{"environment", "labels", "sysctls"} {
		if base[key] != nil && over[key] != nil {
			maps.Copy(mapping(base[key]), mapping(over[key]))
			delete(over, key)
		}
	}
	if base["deploy"] != nil && over["deploy"] != nil {
		combine(mapping(base["deploy"]), mapping(over["deploy"]))
	}
}

// withoutRepublished drops the ports that a later file leads to another target, as `docker stack deploy` does.
// The Specification would keep both, and a swarm publishes a port only once.
func withoutRepublished(ports, later []any) []any {
	targets := map[string]string{}
	for _, port := range later {
		published, target := endsOf(port)
		targets[published] = target
	}
	return slices.DeleteFunc(ports, func(port any) bool {
		published, target := endsOf(port)
		other, isTaken := targets[published]
		return published != "" && isTaken && other != target
	})
}

// endsOf returns a port's published number with its protocol, or nothing if Swarm picks the number, and its target.
func endsOf(port any) (published, target string) {
	typed, wasShort := port.(types.ServicePortConfig)
	if target = fmt.Sprint(typed.Target); !wasShort {
		typed.Published, _ = mapping(port)["published"].(string)
		typed.Protocol, _ = mapping(port)["protocol"].(string)
		target = fmt.Sprint(mapping(port)["target"])
	}
	if typed.Published == "" || typed.Published == "0" {
		return "", target
	}
	return typed.Published + "/" + cmp.Or(typed.Protocol, "tcp"), target
}

// include adds one entry of a file's include to merged.
func (l *loader) include(merged tree, written any, at scope) error {
	named, isLong := written.(tree)
	if !isLong {
		named = tree{"path": written}
	}
	paths := at.paths(named["path"])
	if len(paths) == 0 {
		return errors.New("path is missing")
	}
	inner, err := l.scopeOfIncluded(named, paths, at)
	if err != nil {
		return err
	}
	project := tree{}
	for _, path := range paths {
		if slices.Contains(at.through, path) || len(at.through) > maxDepth {
			return fmt.Errorf("%s includes itself, in a cycle", path)
		}
		included, err := l.readFile(path, inner)
		if err != nil {
			return err
		}
		l.addFile(project, included, inner)
	}
	delete(project, ignoredMark+"name") // An included project may have a name of its own.
	l.merge(paths[0], merged, project, nil)
	return nil
}

func (l *loader) scopeOfIncluded(named tree, paths []string, at scope) (inner scope, err error) {
	inner = scope{folder: filepath.Dir(paths[0]), through: slices.Concat(at.through, paths)}
	for _, inner.folder = range at.paths(named["project_directory"]) {
		if _, err := l.Read(inner.folder); !errors.Is(err, syscall.EISDIR) {
			return inner, fmt.Errorf("project_directory: %s is no folder", inner.folder)
		}
	}
	envFiles := at.paths(named["env_file"])
	if envFiles == nil {
		if envFiles, err = l.firstOf(inner.folder, ".env"); err != nil {
			return inner, err
		}
	}
	inner.variables, err = l.withEnvFiles(at.variables, envFiles)
	return inner, err
}

// paths returns a path, or a list of them, made absolute.
func (at scope) paths(written any) (paths []string) {
	for _, item := range append([]any{written}, sequence(written)...) {
		if path, isPath := item.(string); isPath {
			paths = append(paths, resolve(at.folder, path, at.variables))
		}
	}
	return paths
}

// readFile parses a file that another includes or extends, which may be empty.
func (l *loader) readFile(path string, at scope) (*file, error) {
	const leastPerFile = 4 << 10 // Files that include each other twice over must reach the limit soon.
	if !l.spend(leastPerFile) {
		return nil, errTooLarge
	}
	document, err := l.readYAML(path)
	if err != nil && !errors.As(err, new(*fs.PathError)) {
		err = inFile(path, err)
	}
	if err != nil {
		return nil, err
	}
	return l.parse(path, document, at), nil
}

// An extension resolves the extends of one file's services.
type extension struct {
	*loader
	scope
	*file
	// others are the files that have been read for their base services, by path.
	others map[string]*file
}

// resolve returns a service with what it extends, and leaves it so in its file. through are the services that led to it.
func (e extension) resolve(name string, through []string) (tree, error) {
	services := mapping(e.tree["services"])
	service, self := mapping(services[name]), e.name+": "+name
	switch {
	case service == nil:
		return nil, fmt.Errorf("%s has no service %s", e.name, name)
	case slices.Contains(through, self):
		return nil, fmt.Errorf("service %s extends itself, in a cycle", name)
	case len(through) > maxDepth:
		return nil, fmt.Errorf("extends is nested deeper than the limit of %d levels", maxDepth)
	case service["extends"] == nil:
		return service, nil
	}
	named := mapping(service["extends"])
	holder, err := e.holderOfBase(named)
	if err != nil {
		return nil, err
	}
	baseName, _ := named["service"].(string)
	base, err := holder.resolve(baseName, append(slices.Clip(through), self))
	if delete(service, "extends"); err != nil {
		return nil, err
	}
	extended := tree{"services": tree{name: e.clone(base)}}
	e.merge(e.name, extended, tree{"services": tree{name: service}}, e.resets)
	if whole := mapping(extended["services"])[name]; whole != nil { // It is gone if the service is under !override.
		services[name] = whole
	}
	return mapping(services[name]), nil
}

func (e extension) holderOfBase(named tree) (_ extension, err error) {
	for _, path := range e.paths(named["file"]) {
		e.folder = filepath.Dir(path)
		if e.others[path] == nil {
			if e.others[path], err = e.readFile(path, e.scope); err != nil {
				return e, err
			}
		}
		e.file = e.others[path]
	}
	return e, nil
}

func (l *loader) clone(value any) any {
	text, _ := value.(string)
	if !l.spend(valueBytes + len(text)) {
		return value
	}
	switch value := value.(type) {
	case tree:
		entries := make(tree, len(value))
		for key, item := range value {
			entries[key] = l.clone(item)
		}
		return entries
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = l.clone(item)
		}
		return items
	}
	return value
}
