package compose

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compose-spec/compose-go/v2/dotenv"
	specification "github.com/compose-spec/compose-go/v2/template"
	"github.com/docker/cli/cli/compose/template"

	"longshore.containers/moduleutil/ansible"
)

var (
	// onlyInSpecification matches a nested default and ${A:+b}. Any other text means what it does to `docker stack deploy`.
	onlyInSpecification = regexp.MustCompile(`\$\{[^}$]*\$[{A-Za-z_]|\$\{\w+:?\+`)
	withoutDefault      = regexp.MustCompile(`\$(?:\$|([A-Za-z_]\w*)|\{(\w+)\})`)
	lineNumber          = regexp.MustCompile(`^line \d+`)
)

// variables returns the values of ${VARIABLE}: those of the option over the process's, and those over the files'.
func (s Sources) variables() (map[string]string, error) {
	given := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		given[name] = value
	}
	maps.Copy(given, s.Variables)
	values, err := withEnvFiles(given, s.EnvFiles)
	if err != nil {
		return nil, fmt.Errorf("env_files: %w", err)
	}
	return values, nil
}

// withEnvFiles adds the variables of some files to those given, which win.
func withEnvFiles(given map[string]string, paths []string) (map[string]string, error) {
	values := maps.Clone(given)
	for _, path := range paths {
		read, err := readVariables(path, values)
		if err != nil {
			return nil, err
		}
		maps.Copy(values, read)
		maps.Copy(values, given)
	}
	return values, nil
}

func readVariables(path string, known map[string]string) (read map[string]string, err error) {
	text, err := ansible.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(text) || bytes.ContainsRune(text, 0) {
		return nil, fmt.Errorf("%s is not UTF-8 text; save it as that", path)
	}
	if err := checkLineEnds(path, text); err != nil {
		return nil, err
	}
	read, err = dotenv.ParseWithLookup(bytes.NewReader(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))), lookupIn(known))
	if err != nil { // The parser's message quotes the file.
		return nil, errors.New(strings.TrimSuffix(path+" is not a list of NAME=value: "+lineNumber.FindString(err.Error()), ": "))
	}
	return read, nil
}

func lookupIn(values map[string]string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		value, found := values[name]
		return value, found
	}
}

// expand replaces the variables in a text, and warns of those that are not set.
func (p *Project) expand(text string, values func(string) (string, bool)) (string, error) {
	lookup := func(name string) (string, bool) {
		value, isSet := values(name)
		p.used[value] = name
		return value, isSet
	}
	if onlyInSpecification.MatchString(text) {
		return specification.Substitute(text, lookup)
	}
	for _, used := range withoutDefault.FindAllStringSubmatch(text, -1) {
		name := used[1] + used[2]
		if _, isSet := lookup(name); name != "" && !isSet {
			p.warn("the variable %s is not set, so it is taken as empty", name)
		}
	}
	return template.Substitute(text, lookup)
}

// withTexts returns a copy of a tree in which every text has been changed, and the errors, each with its key.
func withTexts(tree any, key string, change func(string) (string, error)) (changed any, faults []error) {
	within := func(part any, key string) any {
		changed, more := withTexts(part, key, change)
		faults = append(faults, more...)
		return changed
	}
	switch tree := tree.(type) {
	case string:
		text, err := change(tree)
		if err != nil {
			return tree, []error{fmt.Errorf("%s: %s", key, withoutValues(explainTemplate(err)))}
		}
		return text, nil
	case []any:
		items := make([]any, len(tree))
		for i, item := range tree {
			items[i] = within(item, key)
		}
		return items, faults
	case map[string]any:
		entries := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			entries[name] = within(tree[name], strings.TrimPrefix(key+"."+name, "."))
		}
		return entries, faults
	}
	return tree, nil
}

// explainTemplate leaves out the text, which may be a password.
func explainTemplate(err error) string {
	if _, missing, found := strings.Cut(err.Error(), "required variable "); found {
		return "required variable " + strings.TrimSuffix(missing, `"`)
	}
	return "invalid interpolation format; you may need to escape any $ with another $"
}
