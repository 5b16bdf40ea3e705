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

// comesApart reports whether what is at a path can be loaded entry by entry: a file, a
// section or, since it needs none of its keys, a service.
func comesApart(path []string) bool {
	depths := map[string]int{"services": 3, "networks": 2, "volumes": 2, "secrets": 2, "configs": 2}
	return len(path) == 0 || len(path) < depths[path[0]]
}

// withoutFaulty returns a copy of a file that lacks the smallest parts which are faulty.
func withoutFaulty(path []string, entries map[string]any, isFaulty func(any) bool) map[string]any {
	kept := map[string]any{}
	for key, part := range entries {
		within := append(slices.Clone(path), key)
		switch {
		case comesApart(within) && mapping(part) != nil:
			kept[key] = withoutFaulty(within, mapping(part), isFaulty)
		case !isFaulty(part):
			kept[key] = part
		}
	}
	return kept
}

// narrow finds the keys at fault, by loading ever smaller parts alone.
func narrow(path []string, value any, try func(any) error) (faults []error) {
	cause := try(value)
	if cause == nil {
		return nil
	}
	if entries := mapping(value); comesApart(path) {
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
