package argspec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// maxHints bounds the search for likely names when the arguments are mostly junk.
const maxHints = 10

type unknownOption struct {
	path, name string
	level      *Spec
}

func (s *Spec) namesAndAliases() (names, aliases []string) {
	for i := range s.Options {
		names = append(names, s.Options[i].Name)
		aliases = append(aliases, s.Options[i].Aliases...)
	}
	return names, aliases
}

func (s *Spec) spellings() []string {
	names, aliases := s.namesAndAliases()
	return append(names, aliases...)
}

func (v *validation) noteUnknown(spec *Spec, values *pyvalue.Dict, at place) {
	known := spec.spellings()
	for name := range values.All() {
		if !slices.Contains(known, name) {
			v.unknown = append(v.unknown, unknownOption{strings.Join(append(slices.Clone(at.parents), name), "."), name, spec})
		}
	}
}

func (v *validation) unsupported() error {
	if len(v.unknown) == 0 {
		return nil
	}
	var paths []string
	for _, option := range v.unknown {
		paths = append(paths, option.path)
	}
	slices.Sort(paths)
	names, aliases := v.unknown[0].level.namesAndAliases()
	slices.Sort(names)
	slices.Sort(aliases)
	supported := join(names)
	if aliases != nil {
		supported += " (" + join(aliases) + ")"
	}
	return fmt.Errorf("Unsupported parameters for (%s) module: %s. Supported parameters include: %s.",
		v.Module, join(slices.Compact(paths)), supported)
}

// hint goes with any fault, because a misspelt required option is reported as missing.
func (v *validation) hint() string {
	var hints []string
	for _, option := range v.unknown[:min(len(v.unknown), maxHints)] {
		likely := Closest(option.name, option.level.spellings())
		if hint := fmt.Sprintf("Did you mean '%s' for '%s'?", likely, option.path); likely != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return strings.Join(hints, " ")
}

// Closest returns the candidate that word is most likely a misspelling of, or "" if none is near.
func Closest(word string, candidates []string) string {
	simplify := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	word = simplify(word)
	best, limit := "", min(len(word)/2, 3)
	for _, candidate := range candidates {
		if len(word) > len(candidate)+limit {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, simplify(candidate)); distance <= limit {
			best, limit = candidate, distance-1
		}
	}
	return best
}
