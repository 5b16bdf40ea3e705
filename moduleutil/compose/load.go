// Package compose reads Compose files with Docker's own loader, and adds to its errors the file and the key.
package compose

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docker/cli/cli/compose/loader"
	"github.com/docker/cli/cli/compose/types"
)

// Project is several Compose files, merged.
type Project struct {
	*types.Config
	// Warnings name what the files ask for and a swarm does not do.
	Warnings []string

	files []types.ConfigFile
}

// Load reads and merges the items of the compose option: paths, and dicts that stand for a file.
// Variables come from the process's environment.
func Load(items []any) (*Project, error) {
	if len(items) == 0 {
		return nil, errors.New("compose parameter must be a list containing at least one element")
	}
	project := &Project{}
	for i, item := range items {
		file, err := read(item, fmt.Sprintf("compose[%d]", i))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Filename, err)
		}
		project.files = append(project.files, file)
	}
	base, err := baseFolder(items[0])
	if err != nil {
		return nil, err
	}
	details := types.ConfigDetails{WorkingDir: base, ConfigFiles: project.files, Environment: environment()}
	if err := checkEnvFiles(details); err != nil {
		return nil, err
	}
	project.Warnings = captureLog(func() { project.Config, err = load(details) })
	if err != nil {
		captureLog(func() { err = locate(details, err) })
		return nil, err
	}
	slices.SortFunc(project.Services, func(a, b types.ServiceConfig) int { return strings.Compare(a.Name, b.Name) })
	project.Warnings = append(project.Warnings, project.ignored()...)
	return project, nil
}

// Errorf returns an error about a key, such as services.web.image, that names the files which define the entry.
func (p *Project) Errorf(section, name, key, format string, args ...any) error {
	var defining, all []string
	for _, file := range p.files {
		all = append(all, file.Filename)
		if _, found := mapping(file.Config[section])[name]; found {
			defining = append(defining, file.Filename)
		}
	}
	where := cmp.Or(strings.Join(defining, ", "), strings.Join(all, ", "))
	return fmt.Errorf("%s: %s: %w", where, strings.TrimSuffix(section+"."+name+"."+key, "."), fmt.Errorf(format, args...))
}

// baseFolder returns where relative paths start. community.docker writes a dict to a temporary
// file; any other folder would give a stack that it deployed different bind mounts.
func baseFolder(first any) (string, error) {
	if path, isPath := first.(string); isPath {
		return filepath.Abs(filepath.Dir(path))
	}
	return os.TempDir(), nil
}

func environment() map[string]string {
	values := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	return values
}

// load turns the loader's panics, which some malformed files cause, into errors.
func load(details types.ConfigDetails) (config *types.Config, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("Docker's Compose loader cannot read this: %v", value)
		}
	}()
	return loader.Load(details)
}

// locate finds the file and the key that cause an error, by loading ever smaller parts alone.
func locate(details types.ConfigDetails, cause error) error {
	var names []string
	for _, file := range details.ConfigFiles {
		try := func(part any) error {
			alone := details
			alone.ConfigFiles = []types.ConfigFile{{Config: mapping(part)}}
			_, err := load(alone)
			return err
		}
		if err := try(file.Config); err != nil {
			path, err := narrow(nil, file.Config, try, err)
			return fmt.Errorf("%s: %w", file.Filename, explain(path, err))
		}
		names = append(names, file.Filename)
	}
	return fmt.Errorf("%s: %s", strings.Join(names, ", "), withoutValues(cause.Error()))
}

// narrow descends to an entry of a section or, since a service needs none of its keys, to one of those.
func narrow(path []string, value any, try func(any) error, cause error) ([]string, error) {
	depths := map[string]int{"services": 3, "networks": 2, "volumes": 2, "secrets": 2, "configs": 2}
	if len(path) > 0 && len(path) >= depths[path[0]] {
		return path, cause
	}
	entries := mapping(value)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		tryEntry := func(part any) error { return try(map[string]any{key: part}) }
		if err := tryEntry(entries[key]); err != nil {
			return narrow(append(path, key), entries[key], tryEntry, err)
		}
	}
	return path, cause
}

func explain(path []string, err error) error {
	key := strings.Join(path, ".")
	if forbidden := (*loader.ForbiddenPropertiesError)(nil); errors.As(err, &forbidden) {
		return fmt.Errorf("%s is not supported in a stack. %s", key, forbidden.Properties[path[len(path)-1]])
	}
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s: %w", key, err)
	}
	text := strings.TrimPrefix(err.Error(), "decoding failed due to the following error(s):")
	text = withoutValues(text)
	switch {
	case strings.Contains(text, "map[interface {}]interface {}"):
		return fmt.Errorf("%s has a key that is not text; put it in quotes", key)
	case strings.HasPrefix(text, key):
		return errors.New(text)
	}
	return errors.New(key + ": " + strings.TrimPrefix(text, "(root) "))
}

func mapping(value any) map[string]any {
	entries, _ := value.(map[string]any)
	return entries
}
