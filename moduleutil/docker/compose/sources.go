package compose

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v3"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

// Sources is all that a [Project] is made of.
type Sources struct {
	// Stack is the stack's name.
	Stack string
	// Src, if set, is the absolute path of the project's folder or file on the controller.
	Src string
	// Items are paths, and dicts that stand for a file.
	Items []any
	// Given are variables that override the process's environment, which overrides EnvFiles.
	Given map[string]string
	// EnvFiles is nil if the task names none, and empty if it passes over a .env.
	EnvFiles []string
	// Profiles are those of COMPOSE_PROFILES if nil.
	Profiles []string
	// Read returns a file's content.
	Read func(path string) ([]byte, error)
	// NoteValue, if set, is told each value that a file turns out to hold.
	NoteValue func(path, value string)
}

// A scope is what a file is read with. An included file has its own.
type scope struct {
	// folder is where relative paths start.
	folder    string
	variables map[string]string
	// through are the files that led here.
	through []string
}

// The names that Compose looks for, in its order.
var (
	usualNames    = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}
	usualOverride = []string{"compose.override.yaml", "compose.override.yml", "docker-compose.override.yaml", "docker-compose.override.yml"}
)

// locate returns the items to read, and their scope.
func (l *loader) locate() (items []any, at scope, err error) {
	given := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		given[name] = value
	}
	if l.Src != "" { // ${PWD}/data means the project's folder, not the one in which the module happens to run.
		given["PWD"] = "."
	}
	maps.Copy(given, l.Given)
	base, err := l.base()
	if err != nil {
		return nil, at, err
	}
	if l.Src != "" && base != l.Src {
		items = []any{l.Src}
	}
	for _, item := range l.Items {
		if path, isPath := item.(string); isPath && path != "" && !strings.Contains(path, "\n") {
			item = resolve(base, path, given)
		}
		items = append(items, item)
	}
	if len(items) == 0 && l.Src == "" {
		return nil, at, errors.New("compose parameter must be a list containing at least one element, unless src names the project")
	}
	envFiles, err := l.envFiles(base, l.folderOf(items, base), given)
	if err == nil {
		at.variables, err = l.withEnvFiles(given, envFiles)
	}
	if err != nil {
		return nil, at, fmt.Errorf("env_files: %w", err)
	}
	if len(items) == 0 {
		items, err = l.usualFiles(base, at.variables)
	}
	at.folder = l.folderOf(items, base)
	return items, at, err
}

// base returns the folder in which the task's own paths start: that of src, or else the working folder.
func (l *loader) base() (string, error) {
	if l.Src == "" {
		return "", nil
	}
	switch _, err := l.Read(l.Src); {
	case errors.Is(err, syscall.EISDIR):
		return l.Src, nil
	case err != nil:
		return "", fmt.Errorf("src: %w", err)
	}
	return filepath.Dir(l.Src), nil
}

// folderOf returns where the paths in the files start. community.docker writes a dict to a temporary
// file; any other folder would give a stack that it deployed different bind mounts.
func (l *loader) folderOf(items []any, base string) string {
	if len(items) > 0 {
		if path, isPath := items[0].(string); isPath {
			folder, _ := filepath.Abs(filepath.Dir(path))
			return folder
		}
	}
	if l.Src != "" {
		return base
	}
	return os.TempDir()
}

// envFiles returns those that the task names, or else the .env of a project on the controller.
func (l *loader) envFiles(base, folder string, variables map[string]string) (paths []string, err error) {
	for _, path := range l.EnvFiles {
		paths = append(paths, resolve(base, path, variables))
	}
	if l.EnvFiles != nil || l.Src == "" {
		return paths, nil
	}
	for _, folder := range slices.Compact([]string{base, folder}) {
		found, err := l.firstOf(folder, ".env")
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	return paths, nil
}

func (l *loader) usualFiles(folder string, variables map[string]string) (items []any, err error) {
	if listed := variables["COMPOSE_FILE"]; listed != "" {
		for _, path := range filepath.SplitList(listed) {
			items = append(items, resolve(folder, path, variables))
		}
		return items, nil
	}
	for _, names := range [][]string{usualNames, usualOverride} {
		found, err := l.firstOf(folder, names...)
		switch {
		case err != nil:
			return nil, err
		case found != nil:
			items = append(items, found[0])
		case items == nil:
			return nil, fmt.Errorf("src: %s has none of %s; name its files in compose", folder, strings.Join(usualNames, ", "))
		}
	}
	return items, nil
}

// firstOf returns the path of the first of some files that exists, if any. On the controller it may be a template.
func (l *loader) firstOf(folder string, names ...string) (found []string, err error) {
	for _, name := range names {
		path := filepath.Join(folder, name)
		if l.exists(path) {
			found = append(found, path)
		}
		if l.Src != "" && l.exists(path+".j2") {
			found = append(found, path+".j2")
		}
		if len(found) > 1 {
			return nil, fmt.Errorf("both %s and its template %s.j2 exist; remove one, or name the one to read", path, name)
		}
		if found != nil {
			break
		}
	}
	return found, nil
}

func (l *loader) exists(path string) bool {
	_, err := l.Read(path)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EISDIR)
}

// resolve returns a path that starts at folder unless it is absolute or starts at the home folder.
func resolve(folder, path string, variables map[string]string) string {
	if home, isSet := variables["HOME"]; isSet && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	if filepath.IsAbs(path) || folder == "" {
		return path
	}
	return filepath.Join(folder, path)
}

// readItem parses one item of the compose option.
func (l *loader) readItem(item any) (*yaml.Node, error) {
	switch item := item.(type) {
	case string:
		if item == "" || strings.Contains(item, "\n") {
			return nil, errors.New("must be a path or a dictionary; pass YAML text through from_yaml")
		}
		document, err := l.readYAML(item)
		if failed := (*fs.PathError)(nil); errors.As(err, &failed) {
			err = failed.Err
		}
		if err == nil && document == nil { // Most likely a file that was cut short; with prune it would remove every service.
			err = errors.New("top-level object must be a mapping, but the file is empty or has only comments")
		}
		return document, err
	case map[string]any:
		return nodeOf(item), nil
	case []any: // It may hold variables.
		return nil, errors.New("compose element '[...]' must be a string or a dictionary")
	}
	return nil, fmt.Errorf("compose element '%s' must be a string or a dictionary", pyvalue.Str(item))
}

// nodeOf returns a dict of the task as if it had been read from a file.
func nodeOf(value any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str"}
	switch value := value.(type) {
	case map[string]any:
		node.Kind, node.Tag = yaml.MappingNode, "!!map"
		for _, key := range sortedKeys(value) {
			node.Content = append(node.Content, nodeOf(key), nodeOf(value[key]))
		}
	case []any:
		node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
		for _, item := range value {
			node.Content = append(node.Content, nodeOf(item))
		}
	case string:
		node.Value = value
	case nil:
		node.Tag = "!!null"
	case float64: // A division in Jinja gives 2.0, where 2 is meant.
		node.Tag, node.Value = "", strconv.FormatFloat(value, 'f', -1, 64)
	default:
		node.Tag, node.Value = "", fmt.Sprint(value)
	}
	return node
}

// readYAML returns the one document of a file, or nil if it is empty.
func (l *loader) readYAML(path string) (document *yaml.Node, err error) {
	data, err := l.Read(path)
	if err != nil {
		return nil, err
	}
	for decoder := yaml.NewDecoder(bytes.NewBufferString(ansible.Text(data))); ; {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return document, nil
		case err != nil:
			return nil, errors.New(anchorName.ReplaceAllString(err.Error(), "$1"))
		case next.Content[0].Tag == "!!null":
		case document != nil: // `docker stack deploy` skips the others; with prune, their services would be removed.
			return nil, errors.New("it holds more than one YAML document; remove the --- between them, or list them as separate files")
		default:
			document = next.Content[0]
		}
	}
}
