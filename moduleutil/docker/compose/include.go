package compose

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// copyIncluded returns a file's `include`, naming copies and absolute paths.
func (c *copies) copyIncluded(file file, at scope) (entries []any, err error) {
	written, isList := file.Config["include"].([]any)
	if !isList && file.Config["include"] != nil {
		return nil, fmt.Errorf("%s: include must be a list", file.Filename)
	}
	for _, entry := range written {
		if mapping(entry) == nil {
			entry = map[string]any{"path": entry}
		}
		if entry, err = c.include(mapping(entry), at); err != nil {
			return nil, fmt.Errorf("%s: include: %w", file.Filename, err)
		}
		entry, _ = withTexts(entry, "", func(text string) (string, error) { return strings.ReplaceAll(text, "$", "$$"), nil })
		entries = append(entries, entry)
	}
	return entries, nil
}

func (c *copies) include(entry map[string]any, at scope) (map[string]any, error) {
	paths, err := c.locateAll(entry, at)
	if err != nil {
		return nil, err
	}
	inner, envFiles, err := at.within(paths)
	if err != nil {
		return nil, err
	}
	var all []any
	for _, path := range paths["path"] {
		if slices.Contains(at.through, path) {
			return nil, fmt.Errorf("%s includes itself, in a cycle", path)
		}
		file, err := readNamed(path)
		if err != nil {
			return nil, err
		}
		c.noteVariables(file, inner.variables)
		saved, err := c.reserve(path)
		if err == nil {
			err = c.save(saved, file, inner)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, saved)
	}
	return map[string]any{"path": all, "project_directory": inner.folder, "env_file": envFiles}, nil
}

// locateAll returns the absolute paths under each key of an entry of `include`.
func (p *Project) locateAll(entry map[string]any, at scope) (map[string][]string, error) {
	paths := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		if isExtension(key, nil) || entry[key] == nil {
			continue
		}
		if !slices.Contains([]string{"path", "project_directory", "env_file"}, key) {
			return nil, fmt.Errorf("%s is none of path, project_directory and env_file", key)
		}
		items, isList := entry[key].([]any)
		if !isList {
			items = []any{entry[key]}
		}
		for _, item := range items {
			written, isText := item.(string)
			if !isText {
				return nil, fmt.Errorf("%s must be a path or a list of paths", key)
			}
			path, err := p.locate(written, at)
			if err != nil {
				return nil, err
			}
			paths[key] = append(paths[key], path)
		}
	}
	if paths["path"] == nil {
		return nil, errors.New("path is missing")
	}
	return paths, nil
}

// within returns the scope of the files that an entry includes, and the env files that add to its variables.
func (at scope) within(paths map[string][]string) (inner scope, envFiles []any, err error) {
	inner = scope{folder: filepath.Dir(paths["path"][0]), through: slices.Concat(at.through, paths["path"]), bases: map[string]string{}}
	for _, inner.folder = range paths["project_directory"] {
		if _, err := os.Stat(inner.folder); err != nil {
			return inner, nil, fmt.Errorf("project_directory: %w", err)
		}
	}
	named, beside := paths["env_file"], filepath.Join(inner.folder, ".env")
	if info, err := os.Stat(beside); named == nil && err == nil && !info.IsDir() {
		named = []string{beside}
	}
	for _, path := range named {
		envFiles = append(envFiles, path)
	}
	inner.variables, err = withEnvFiles(at.variables, named)
	return inner, envFiles, err
}

// noteVariables remembers them for what a file defines, which may name one without a $.
func (p *Project) noteVariables(file file, variables map[string]string) {
	for _, section := range []string{"services", "secrets", "configs"} {
		for key := range mapping(file.Config[section]) {
			p.includedWith[[2]string{section, key}] = variables
		}
	}
}
