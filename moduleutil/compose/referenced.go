package compose

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/compose-spec/compose-go/v2/template"
	"go.yaml.in/yaml/v3"

	"longshore.containers/moduleutil/ansible"
)

// A survey visits the files that others include or extend before compose-go does, which would read one
// of any size and give a date a time of day. Every other fault is left for compose-go to name.
type survey struct {
	visited map[string]bool
	faults  []error
}

// place is what the paths in a file are read against.
type place struct {
	folder    string
	variables map[string]string
}

func (p *Project) checkReferenced() []error {
	s := survey{visited: map[string]bool{}}
	for _, file := range p.files {
		s.follow(file.Config, place{p.folder, p.variables})
	}
	return s.faults
}

// paths resolves a path, or a list of them.
func (at place) paths(written any) (paths []string) {
	for _, item := range append([]any{written}, sequence(written)...) {
		text, _ := item.(string)
		path, _ := template.SubstituteWithOptions(text, lookupIn(at.variables), template.WithoutLogging)
		if path != "" {
			paths = append(paths, resolve(at.folder, path))
		}
	}
	return paths
}

func (s *survey) follow(config map[string]any, at place) {
	for _, entry := range sequence(config["include"]) {
		if mapping(entry) == nil {
			entry = map[string]any{"path": entry}
		}
		s.include(mapping(entry), at)
	}
	services := mapping(config["services"])
	for _, name := range slices.Sorted(maps.Keys(services)) {
		for _, path := range at.paths(mapping(mapping(services[name])["extends"])["file"]) {
			s.visit(path, place{filepath.Dir(path), at.variables})
		}
	}
}

func (s *survey) include(entry map[string]any, at place) {
	paths := at.paths(entry["path"])
	if paths == nil {
		return
	}
	inner := place{append(at.paths(entry["project_directory"]), filepath.Dir(paths[0]))[0], map[string]string{}}
	envFiles := at.paths(entry["env_file"])
	if beside := filepath.Join(inner.folder, ".env"); envFiles == nil && !isFolder(beside) {
		envFiles = []string{beside}
	}
	for _, path := range envFiles {
		known := maps.Clone(inner.variables)
		maps.Copy(known, at.variables)
		read, err := readVariables(path, known)
		s.note(err)
		maps.Copy(inner.variables, read)
	}
	maps.Copy(inner.variables, at.variables)
	for _, path := range paths {
		s.visit(path, inner)
	}
}

func (s *survey) visit(path string, at place) {
	if s.visited[path] {
		return
	}
	s.visited[path] = true
	text, err := ansible.ReadFile(path)
	s.note(err)
	var document yaml.Node
	var config map[string]any
	if cmp.Or(err, yaml.Unmarshal(text, &document)) != nil || document.Decode(&config) != nil {
		return
	}
	s.refuseDates(path, &document)
	s.follow(config, at)
}

func (s *survey) refuseDates(path string, node *yaml.Node) {
	if node.Tag == "!!timestamp" {
		s.note(fmt.Errorf("%s: line %d: in an included or extended file, a date must be in quotes", path, node.Line))
	}
	for _, part := range node.Content {
		s.refuseDates(path, part)
	}
}

func (s *survey) note(err error) {
	isSame := func(other error) bool { return other.Error() == err.Error() }
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !slices.ContainsFunc(s.faults, isSame) {
		s.faults = append(s.faults, err)
	}
}

// isFolder matters for .env, which is also a common name for a Python environment.
func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
