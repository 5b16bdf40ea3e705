package data

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// These labels live in people's swarms, so they cannot change.
const (
	// versionLabel holds a version's number, as community.docker writes it.
	versionLabel = "ansible_version"
	// versionOfLabel holds the name that a stack's files give to an object, on each version after the first.
	versionOfLabel = "longshore.version_of"
)

// Series is the versions of one secret or config, which are named name_v1, name_v2 and so on.
type Series struct {
	Name string
	// Stack is the stack that owns them, if any. A stack's first version has the plain name.
	Stack string
}

// Prefix returns how the names of all versions start. A stack's leaves room for the number in Swarm's 64 characters.
func (s Series) Prefix() string {
	if s.Stack == "" {
		return s.Name
	}
	return s.Name[:min(len(s.Name), 56)]
}

// number returns N for name_vN, and 0 for an object that is not of the series, such as name_vault.
func (s Series) number(spec swarm.SecretSpec) int {
	if s.Stack != "" && (spec.Labels[swarmspec.StackLabel] != s.Stack || !strings.EqualFold(spec.Labels[versionOfLabel], s.Name)) {
		return 0
	}
	digits, ok := strings.CutPrefix(strings.ToLower(spec.Name), strings.ToLower(s.Prefix())+"_v")
	number, err := strconv.ParseUint(digits, 10, 31)
	if !ok || err != nil {
		return 0
	}
	return int(number)
}

// Among returns the objects that are numbered versions of the series, oldest first.
func (s Series) Among(objects []swarm.Secret) []swarm.Secret {
	versions := slices.DeleteFunc(slices.Clone(objects), func(o swarm.Secret) bool { return s.number(o.Spec) == 0 })
	slices.SortFunc(versions, func(a, b swarm.Secret) int { return cmp.Compare(s.number(a.Spec), s.number(b.Spec)) })
	return versions
}

// NextName returns the name of the version after those among objects, which is none of theirs and none of reserved.
func (s Series) NextName(objects []swarm.Secret, reserved ...string) string {
	last, taken := 0, slices.Clone(reserved)
	if s.Stack != "" {
		last = 1
	}
	for _, found := range objects {
		last, taken = max(last, s.number(found.Spec)), append(taken, found.Spec.Name)
	}
	for number := last + 1; ; number++ {
		name := fmt.Sprintf("%s_v%d", s.Prefix(), number)
		if !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) }) {
			return name
		}
	}
}

// Version returns spec as the version with this name.
func (s Series) Version(spec swarm.SecretSpec, name string) swarm.SecretSpec {
	labels := map[string]string{}
	maps.Copy(labels, spec.Labels)
	spec.Name, spec.Labels = name, labels
	if s.Stack == "" {
		labels[versionLabel] = strconv.Itoa(s.number(spec))
	} else {
		labels[versionOfLabel] = s.Name
	}
	return spec
}

// IsLaterVersion reports whether an object with these labels is a stack's second version, or a later one.
func IsLaterVersion(labels map[string]string) bool { return labels[versionOfLabel] != "" }
