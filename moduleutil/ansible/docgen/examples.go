package docgen

import (
	"slices"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

func checkExamples(t *testing.T, doc moduleDoc) {
	t.Helper()
	tasks, _ := moduletest.Parse(t, doc.examples).([]any)
	checked := 0
	for _, task := range tasks {
		given, calls := task.(map[string]any)[ansible.Collection+"."+doc.name]
		if !calls {
			continue
		}
		checked++
		for _, args := range itemsOf(given) {
			if err := validateExample(doc.spec, doc.name, args); err != nil {
				t.Errorf("examples.yml: %v", err)
			}
		}
	}
	if checked == 0 {
		t.Errorf("examples.yml never calls %s", doc.name)
	}
}

// itemsOf returns the options of each item of a for_each, or else the task's own.
func itemsOf(given any) (all []any) {
	args, _ := given.(map[string]any)
	items, hasItems := args["for_each"].([]any)
	if !hasItems {
		return []any{given}
	}
	for _, option := range argspec.For[ansible.RunnerOptions]().Options {
		delete(args, option.Name)
	}
	for _, item := range items {
		all = append(all, diff.Overlay(args, item))
	}
	return all
}

func validateExample(spec *argspec.Spec, module string, given any) error {
	fillTemplates(spec, given)
	parsed, _ := pyvalue.ParseJSON(pyvalue.JSON(given))
	args, isDict := parsed.(*pyvalue.Dict)
	if !isDict {
		args = &pyvalue.Dict{}
	}
	_, err := spec.Validate(args, argspec.Caller{Module: module})
	return err
}

// fillTemplates puts a valid value in the place of each option that is a template, so that all the rest is still checked.
func fillTemplates(spec *argspec.Spec, given any) {
	items, _ := given.([]any)
	for _, item := range items {
		fillTemplates(spec, item)
	}
	args, _ := given.(map[string]any)
	for name, value := range args {
		at := slices.IndexFunc(spec.Options, func(o argspec.Option) bool { return o.Name == name || slices.Contains(o.Aliases, name) })
		text, _ := value.(string)
		switch {
		case at < 0:
		case strings.Contains(text, "{{"):
			args[name] = sampleOf(spec.Options[at])
		case spec.Options[at].Nested != nil:
			fillTemplates(spec.Options[at].Nested, value)
		}
	}
}

func sampleOf(option argspec.Option) any {
	switch {
	case option.Type == argspec.List:
		return []any{}
	case option.Type == argspec.Dict:
		return map[string]any{}
	case option.Choices != nil:
		return pyvalue.Plain(option.Choices[0])
	}
	return "1" // Text, a number, a size and a boolean alike.
}
