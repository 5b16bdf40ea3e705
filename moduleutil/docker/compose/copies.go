package compose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/types"
	"go.yaml.in/yaml/v3"
)

// copies are the included and extended files, read as any other and saved for compose-go with absolute paths.
// By itself it would read one of any size, give a date a time of day, and seek a nested env_file in the working directory.
type copies struct {
	*Project
	// temporary is a private folder, made with the first copy.
	temporary string
	// originals holds each copy's source.
	originals map[string]string
}

// scope is what the paths and variables of a file are read against.
type scope struct {
	folder    string
	variables map[string]string
	// through are the files that include this one.
	through []string
	// bases holds the copy of each file that is extended with these variables.
	bases map[string]string
	// isBase marks an extended file, of which only a part may be used.
	isBase bool
}

// Accept, Load and Dir let compose-go read an extended file's copy as if it lay where the original does.
func (c *copies) Accept(path string) bool                           { return c.originals[path] != "" }
func (*copies) Load(_ context.Context, path string) (string, error) { return path, nil }
func (c *copies) Dir(path string) string                            { return filepath.Dir(c.originals[path]) }

func (c *copies) remove() { _ = os.RemoveAll(c.temporary) }

func (c *copies) withOriginalNames(message string) string {
	for saved, original := range c.originals {
		message = strings.ReplaceAll(message, saved, original)
	}
	return message
}

// ofTheFiles copies all that the project's own files name, and returns those.
func (c *copies) ofTheFiles() (texts []types.ConfigFile, err error) {
	at := scope{folder: c.folder, variables: c.variables, bases: map[string]string{}}
	for _, file := range c.files {
		text, err := c.rewritten(file, at)
		if err != nil {
			return nil, err
		}
		texts = append(texts, types.ConfigFile{Filename: file.Filename, Content: text})
	}
	return texts, nil
}

// reserve returns the name for a new copy.
func (c *copies) reserve(original string) (saved string, err error) {
	if c.temporary == "" {
		c.temporary, err = os.MkdirTemp("", "longshore-compose-")
	}
	saved = filepath.Join(c.temporary, fmt.Sprintf("%d.yml", len(c.originals)))
	c.originals[saved] = original
	return saved, err
}

func (c *copies) save(saved string, file file, at scope) error {
	text, err := c.rewritten(file, at)
	if err != nil {
		return err
	}
	return os.WriteFile(saved, text, 0o600)
}

// rewritten returns a file's text, naming copies in place of other files.
func (c *copies) rewritten(file file, at scope) ([]byte, error) {
	if file.Config == nil {
		return []byte("{}"), nil
	}
	root := file.document.Content[0]
	pinScalars(root)
	if err := c.copyBases(file.Filename, root, at); err != nil {
		return nil, err
	}
	if entries := valueOf(root, "include"); entries != nil && !at.isBase {
		included, err := c.copyIncluded(file, at)
		anchor := entries.Anchor
		if err = cmp.Or(err, entries.Encode(included)); err != nil {
			return nil, err
		}
		entries.Anchor = anchor
	}
	return yaml.Marshal(root)
}

// valueOf returns what a mapping has under a key, or nil.
func valueOf(node *yaml.Node, key string) *yaml.Node {
	if node == nil || node.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == key && pair[1].Alias != nil {
			return pair[1].Alias
		} else if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

// copyBases looks at every node, since `extends` may stand under an anchor.
func (c *copies) copyBases(name string, node *yaml.Node, at scope) error {
	if named := valueOf(valueOf(node, "extends"), "file"); named != nil && named.Tag == "!!str" && !c.Accept(named.Value) {
		switch saved, err := c.copyBase(named.Value, at); {
		case err == nil:
			named.Value = saved
		case !at.isBase || !errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s: extends: %w", name, err)
		}
	}
	for _, part := range node.Content {
		if err := c.copyBases(name, part, at); err != nil {
			return err
		}
	}
	return nil
}

func (c *copies) copyBase(written string, at scope) (saved string, err error) {
	path, err := c.locate(written, at)
	if err != nil || at.bases[path] != "" {
		return at.bases[path], err
	}
	base, err := readNamed(path)
	if err == nil {
		saved, err = c.reserve(path)
	}
	if err != nil {
		return "", err
	}
	at.bases[path], at.folder, at.isBase = saved, filepath.Dir(path), true
	return saved, c.save(saved, base, at)
}

func (p *Project) locate(written string, at scope) (string, error) {
	path, err := p.expand(written, lookupIn(at.variables))
	if err != nil {
		return "", errors.New(explainTemplate(err))
	}
	return resolve(at.folder, path), nil
}
