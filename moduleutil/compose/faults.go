package compose

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/docker/cli/cli/compose/loader"
)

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

// narrow finds the keys at fault, by loading ever smaller parts alone. It descends to
// an entry of a section or, since a service needs none of its keys, to one of those.
func narrow(path []string, value any, try func(any) error) (faults []error) {
	cause := try(value)
	if cause == nil {
		return nil
	}
	depths := map[string]int{"services": 3, "networks": 2, "volumes": 2, "secrets": 2, "configs": 2}
	if entries := mapping(value); len(path) == 0 || len(path) < depths[path[0]] {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			tryEntry := func(part any) error { return try(map[string]any{key: part}) }
			faults = append(faults, narrow(append(slices.Clone(path), key), entries[key], tryEntry)...)
		}
	}
	if faults == nil {
		return []error{explain(path, cause)}
	}
	return faults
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

// inFile puts a file's name before each of its faults.
func inFile(name string, faults []error) []error {
	named := make([]error, len(faults))
	for i, fault := range faults {
		named[i] = fmt.Errorf("%s: %w", name, fault)
	}
	return named
}

// reworded is an error under another message.
type reworded struct {
	message string
	cause   error
}

func (r reworded) Error() string { return r.message }
func (r reworded) Unwrap() error { return r.cause }

// withNamesForValues puts ${NAME} where a message quotes a variable's value, which may be a password.
func (p *Project) withNamesForValues(err error) error {
	const shortest = 4 // A shorter value would match the message's own words.
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(p.used), func(a, b string) int { return len(b) - len(a) }) {
		if len(value) >= shortest {
			pairs = append(pairs, value, "${"+p.used[value]+"}")
		}
	}
	return reworded{strings.NewReplacer(pairs...).Replace(err.Error()), err}
}
