package docgen

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"longshore.containers/moduleutil/ansible"
)

const fragmentLayout = `# %s
# Longshore contributors; Apache-2.0.
from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
%s"""
`

// familyMember is a struct of connection options, or the options of a module, which embed one.
type familyMember interface{ ModuleFamily() string }

func familyOf[O any](t *testing.T) string {
	t.Helper()
	member, declared := any(new(O)).(familyMember)
	if !declared {
		t.Fatal("the module has no family: embed aws.Connection or docker.Connection in its options")
	}
	return member.ModuleFamily()
}

// fragmentOf names the doc fragment for the options that a struct declares, or is empty if they are a module's own.
func fragmentOf(owner reflect.Type) string {
	if owner.PkgPath() == ansible.Collection+"/moduleutil/rollout" { // Not imported, since its tests may import this package.
		return "rollout"
	}
	if owner == reflect.TypeFor[ansible.RunnerOptions]() {
		return "runner"
	}
	member, declared := reflect.New(owner).Interface().(familyMember)
	embeds := slices.ContainsFunc(reflect.VisibleFields(owner), func(field reflect.StructField) bool { return field.Anonymous })
	if declared && !embeds { // One that embeds the connection has only inherited the method.
		return member.ModuleFamily()
	}
	return ""
}

// byFragment parts the module's own options from those that it shares.
func (d moduleDoc) byFragment() (own []optionDoc, shared map[string][]optionDoc) {
	shared = map[string][]optionDoc{}
	for _, option := range d.options {
		name := fragmentOf(option.Owner)
		if name == "" {
			own = append(own, option)
		} else {
			shared[name] = append(shared[name], option)
		}
	}
	return own, shared
}

// fragment returns a file of plugins/doc_fragments.
func fragment(t *testing.T, options []optionDoc) string {
	t.Helper()
	return fmt.Sprintf(fragmentLayout, generated, toYAML(t, map[string]any{"options": optionsYAML(options)}))
}
