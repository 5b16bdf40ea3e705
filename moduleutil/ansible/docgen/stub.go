package docgen

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

const generated = "Generated from the Go source by `make docs`. Do not edit."

const actionLayout = `# %s
from ..plugin_utils.action import BinaryAction


class ActionModule(BinaryAction):
    module = %q
    family = %q


def main() -> None:
    """ansible-lint looks here for the options, once a module has an action plugin."""
    from ..modules.%[2]s import main as declare_options

    declare_options()
`

const stubLayout = `#!/usr/bin/python
# %s
# Longshore contributors; Apache-2.0.
from __future__ import annotations

DOCUMENTATION = r"""
%s"""

EXAMPLES = r"""
%s"""

RETURN = r"""
%s"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        %q,
        argument_spec={
%s        },
%s    )


if __name__ == "__main__":
    main()
`

// stub returns plugins/modules/<name>.py, where name is the module's or an old one.
func (d moduleDoc) stub(t *testing.T, name string) string {
	t.Helper()
	description := append([]string{d.summary}, d.description...)
	if name != d.name {
		description = append(description, "An older name of `"+d.name+"`.")
	}
	for i := range description {
		description[i] = ansibleMarkup(description[i])
	}
	full := func(text string) map[string]string { return map[string]string{"description": text, "support": "full"} }
	own, shared := d.byFragment()
	var fragments []string
	for _, name := range slices.Sorted(maps.Keys(shared)) {
		fragments = append(fragments, ansible.Collection+"."+name)
	}
	documentation := map[string]any{
		"module":                         name,
		"short_description":              strings.TrimSuffix(d.summary, "."),
		"description":                    description,
		"author":                         []string{"Longshore contributors (!UNKNOWN)"},
		"options":                        optionsYAML(own),
		"extends_documentation_fragment": fragments,
		"attributes": map[string]any{
			"check_mode": full("Predicts the result and changes nothing."),
			"diff_mode":  full("Shows the fields that change."),
		},
	}
	var options, rules strings.Builder
	for _, option := range d.options {
		options.WriteString(pythonItem("            ", fmt.Sprintf("%q: ", option.Name), diff.Plain(declaration(option.Option))))
	}
	declared := rulesDeclaration(d.spec.Rules)
	for _, kind := range diff.Keys(nil, declared) {
		rules.WriteString(pythonItem("        ", kind+"=", declared[kind]))
	}
	return fmt.Sprintf(stubLayout, generated, toYAML(t, documentation), d.examples, toYAML(t, returnsYAML(d.returns)), d.name, &options, &rules)
}

var codeSpan = regexp.MustCompile("`([^`]*)`")

func ansibleMarkup(text string) string { return codeSpan.ReplaceAllString(text, "C($1)") }

func toYAML(t *testing.T, value any) string {
	t.Helper()
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(value); err != nil {
		t.Fatal(err)
	}
	return foldYAML(out.String())
}

// traits are the keys that an option has both in the docs and in an argument spec.
func traits(option argspec.Option) map[string]any {
	entry := map[string]any{"type": option.Type}
	if option.Elements != "" {
		entry["elements"] = option.Elements
	}
	if option.Required {
		entry["required"] = true
	}
	if option.Default != nil {
		entry["default"] = pyvalue.Plain(option.Default)
	}
	if option.Choices != nil {
		entry["choices"] = pyvalue.Plain(option.Choices)
	}
	if option.Aliases != nil {
		entry["aliases"] = option.Aliases
	}
	return entry
}

func optionsYAML(options []optionDoc) map[string]any {
	entries := map[string]any{}
	for _, option := range options {
		entry := traits(option.Option)
		entry["description"] = []string{ansibleMarkup(option.description)}
		if option.nested != nil {
			entry["suboptions"] = optionsYAML(option.nested)
		}
		entries[option.Name] = entry
	}
	return entries
}

func returnsYAML(returns []returnDoc) map[string]any {
	entries := map[string]any{}
	for _, value := range returns {
		entry := map[string]any{"description": ansibleMarkup(value.description), "returned": value.when(), "type": value.kind}
		if value.elements != "" {
			entry["elements"] = value.elements
		}
		if value.nested != nil {
			entry["contains"] = returnsYAML(value.nested)
		}
		entries[value.name] = entry
	}
	return entries
}

func declaration(option argspec.Option) map[string]any {
	entry := traits(option)
	if option.NoLog || option.NotSecret {
		entry["no_log"] = option.NoLog
	}
	if option.ApplyDefaults {
		entry["apply_defaults"] = true
	}
	if option.Nested != nil {
		nested := map[string]any{}
		for _, inner := range option.Nested.Options {
			nested[inner.Name] = declaration(inner)
		}
		entry = diff.Overlay(entry, rulesDeclaration(option.Nested.Rules))
		entry["options"] = nested
	}
	return entry
}

func rulesDeclaration(rules argspec.Rules) map[string]any {
	var requiredIf []any
	for _, rule := range rules.RequiredIf {
		requiredIf = append(requiredIf, []any{rule.Option, rule.Value, rule.Needs, rule.Any})
	}
	requiredBy := map[string][]string{}
	for _, rule := range rules.RequiredBy {
		requiredBy[rule.Option] = rule.Needs
	}
	return diff.Rules{}.Normalize(map[string]any{
		"mutually_exclusive": rules.MutuallyExclusive, "required_together": rules.RequiredTogether,
		"required_one_of": rules.RequiredOneOf, "required_if": requiredIf, "required_by": requiredBy,
	})
}
