// Package compose reads Compose files for a stack, and adds to every fault the file and the key.
//
// compose-go combines files as the Compose Specification says. The outcome is lowered to the 3.x
// format and read by Docker's own loader, so a service gets the spec that `docker stack deploy` gives it.
package compose

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docker/cli/cli/compose/loader"
	"github.com/docker/cli/cli/compose/template"
	"github.com/docker/cli/cli/compose/types"
)

// Project is several Compose files, merged.
type Project struct {
	*types.Config
	// Warnings name what the files ask for and a swarm does not do.
	Warnings []string

	files []file
	// folder is where relative paths start.
	folder    string
	variables map[string]string
	// includedWith are the variables of what included files define, by section and key.
	includedWith map[[2]string]map[string]string
	// used are the values that the files have asked for, each with its variable's name.
	used     map[string]string
	profiles []string
	contents map[[2]string]string
}

// Sources is all that a [Project] is made of.
type Sources struct {
	// Items are paths, and dicts that stand for a file.
	Items []any
	// Variables override the process's environment, which overrides EnvFiles.
	Variables map[string]string
	EnvFiles  []string
	// Profiles are those of COMPOSE_PROFILES if nil.
	Profiles []string
}

// Load reads and merges the files. Its error joins all their faults.
func (s Sources) Load() (p *Project, err error) {
	if len(s.Items) == 0 {
		return nil, errors.New("compose parameter must be a list containing at least one element")
	}
	p = &Project{profiles: s.Profiles, used: map[string]string{}, includedWith: map[[2]string]map[string]string{}}
	var faults []error
	for i, item := range s.Items {
		file, err := read(item, fmt.Sprintf("compose[%d]", i))
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", file.Filename, err))
		}
		p.files = append(p.files, file)
	}
	if p.folder, err = baseFolder(s.Items[0]); err == nil {
		captureLog(func() { p.variables, err = s.variables() })
	}
	if err := errors.Join(append(faults, err)...); err != nil {
		return nil, err
	}
	if p.profiles == nil {
		p.profiles = strings.Split(strings.ReplaceAll(p.variables["COMPOSE_PROFILES"], " ", ""), ",")
	}
	logged := captureLog(func() { faults = p.load() })
	if faults != nil {
		return nil, p.withNamesForValues(errors.Join(faults...))
	}
	slices.SortFunc(p.Services, func(a, b types.ServiceConfig) int { return strings.Compare(a.Name, b.Name) })
	p.Warnings = append(slices.Compact(logged), p.Warnings...)
	return p, nil
}

// Content returns the data of a secret or config that comes from no file.
func (p *Project) Content(section, key string) (content []byte, found bool) {
	text, found := p.contents[[2]string{section, key}]
	return []byte(text), found
}

func (p *Project) load() []error {
	if len(p.files) == 1 && p.files[0].standsAlone() {
		return p.loadAlone(p.files[0])
	}
	var names []string
	for _, file := range p.files {
		names = append(names, file.Filename)
	}
	all := strings.Join(names, ", ")
	copies := &copies{Project: p, originals: map[string]string{}}
	defer copies.remove()
	texts, err := copies.ofTheFiles()
	if err != nil {
		return []error{err}
	}
	combined, err := p.combine(texts, copies)
	var faults []error
	if err != nil {
		faults = []error{fmt.Errorf("%s: %s", all, withoutValues(copies.withOriginalNames(err.Error())))}
	} else if faults = p.loadExpanded(all, combined); faults == nil {
		return nil
	}
	var located []error
	for _, file := range p.files {
		if !hasMergeTags(&file.document) {
			located = append(located, p.loadAlone(file)...)
		}
	}
	if located != nil {
		return located
	}
	return faults
}

func (p *Project) loadAlone(file file) []error {
	expand := func(text string) (string, error) { return p.expand(text, lookupIn(p.variables)) }
	expanded, faults := withTexts(file.Config, "", expand)
	if faults != nil { // The rest of the file may have faults of its own.
		expanded, _ = withTexts(withoutFaulty(nil, file.Config, func(part any) bool {
			_, faults := withTexts(part, "", expand)
			return faults != nil
		}), "", expand)
	}
	return slices.Concat(inFile(file.Filename, faults), p.loadExpanded(file.Filename, mapping(expanded)))
}

// loadExpanded loads one file whose variables have been replaced.
func (p *Project) loadExpanded(name string, config map[string]any) []error {
	lowered := p.lower(config)
	unread := p.checkEnvFiles(config)
	faults := narrow(nil, config, func(part any) (err error) {
		p.Config, err = p.loadLowered(mapping(part))
		return err
	})
	faults = slices.Concat(lowered.faults, faults)
	if len(faults) > 0 && len(unread) > 0 { // No longer a mere missing file, which check mode lets pass.
		unread = []error{errors.New(errors.Join(unread...).Error())}
	}
	if faults = slices.Concat(unread, faults); len(faults) > 0 {
		return inFile(name, faults)
	}
	p.contents = lowered.contents
	p.warnOfIgnored(name, config, lowered.dropped)
	return nil
}

// loadLowered turns the loader's panics, which some malformed files cause, into errors.
func (p *Project) loadLowered(config map[string]any) (loaded *types.Config, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("Docker's Compose loader cannot read this: %v", value)
		}
	}()
	// The loader makes a number or a boolean only of a text that its substitution has changed.
	marked, _ := withTexts(config, "", func(text string) (string, error) { return "$" + text, nil })
	details := types.ConfigDetails{WorkingDir: p.folder, ConfigFiles: []types.ConfigFile{{Config: mapping(marked)}}, Environment: p.variables}
	return loader.Load(details, func(options *loader.Options) {
		options.Interpolate.Substitute = func(text string, _ template.Mapping) (string, error) { return text[1:], nil }
	})
}

// baseFolder returns where relative paths start. community.docker writes a dict to a temporary
// file; any other folder would give a stack that it deployed different bind mounts.
func baseFolder(first any) (string, error) {
	if path, isPath := first.(string); isPath {
		return filepath.Abs(filepath.Dir(path))
	}
	return os.TempDir(), nil
}

func resolve(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

func mapping(value any) map[string]any {
	entries, _ := value.(map[string]any)
	return entries
}

func sequence(value any) []any {
	items, _ := value.([]any)
	return items
}
