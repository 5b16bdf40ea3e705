package argspec

import (
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

func join(names []string) string { return strings.Join(names, ", ") }

// absent returns the names that were not given. An explicit null counts as given.
func absent(values *pyvalue.Dict, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), values.Has)
}

func checkRequired(spec *Spec, values *pyvalue.Dict) error {
	var missing []string
	for i := range spec.Options {
		if option := &spec.Options[i]; option.Required && !values.Has(option.Name) {
			missing = append(missing, option.Name)
		}
	}
	if missing == nil {
		return nil
	}
	slices.Sort(missing)
	return fmt.Errorf("missing required arguments: %s", join(missing))
}

func (r *Rules) checkExclusive(values *pyvalue.Dict) error {
	var broken []string
	for _, group := range r.MutuallyExclusive {
		if len(group)-len(absent(values, group)) > 1 {
			broken = append(broken, strings.Join(group, "|"))
		}
	}
	if broken == nil {
		return nil
	}
	return fmt.Errorf("parameters are mutually exclusive: %s", join(broken))
}

func (r *Rules) checkRequirements(values *pyvalue.Dict) error {
	for _, group := range r.RequiredTogether {
		if missing := len(absent(values, group)); missing > 0 && missing < len(group) {
			return fmt.Errorf("parameters are required together: %s", join(group))
		}
	}
	for _, group := range r.RequiredOneOf {
		if len(absent(values, group)) == len(group) {
			return fmt.Errorf("one of the following is required: %s", join(group))
		}
	}
	for _, rule := range r.RequiredIf {
		if err := rule.check(values); err != nil {
			return err
		}
	}
	for _, rule := range r.RequiredBy {
		isSet := func(name string) bool { return values.Get(name) != nil }
		if missing := slices.DeleteFunc(slices.Clone(rule.Needs), isSet); isSet(rule.Option) && len(missing) > 0 {
			return fmt.Errorf("missing parameter(s) required by '%s': %s", rule.Option, join(missing))
		}
	}
	return nil
}

func (r RequiredIf) check(values *pyvalue.Dict) error {
	missing := absent(values, r.Needs)
	if !values.Has(r.Option) || !pyvalue.Equal(values.Get(r.Option), r.Value) ||
		len(missing) == 0 || r.Any && len(missing) < len(r.Needs) {
		return nil
	}
	quantity := "all"
	if r.Any {
		quantity = "any"
	}
	return fmt.Errorf("%s is %s but %s of the following are missing: %s", r.Option, pyvalue.Str(r.Value), quantity, join(missing))
}

func checkChoices(spec *Spec, values *pyvalue.Dict) error {
	for i := range spec.Options {
		option := &spec.Options[i]
		if option.Choices == nil || !values.Has(option.Name) {
			continue
		}
		value := values.Get(option.Name)
		if items, ok := value.([]any); ok {
			if strays := slices.DeleteFunc(slices.Clone(items), option.allows); len(strays) > 0 {
				return fmt.Errorf("value of %s must be one or more of: %s. Got no match for: %s",
					option.Name, joinValues(option.Choices), joinValues(strays))
			}
			continue
		}
		if value = option.undoYAMLBool(value); !option.allows(value) {
			return fmt.Errorf("value of %s must be one of: %s, got: %s", option.Name, joinValues(option.Choices), pyvalue.Str(value))
		}
		values.Set(option.Name, value)
	}
	return nil
}

func (o *Option) allows(value any) bool {
	return slices.ContainsFunc(o.Choices, func(choice any) bool { return pyvalue.Equal(choice, value) })
}

// undoYAMLBool maps "False", which an unquoted no becomes, back to the one choice that means false.
func (o *Option) undoYAMLBool(value any) any {
	text, _ := value.(string)
	if text != "True" && text != "False" || o.allows(value) {
		return value
	}
	words := falseWords
	if text == "True" {
		words = trueWords
	}
	matches := slices.DeleteFunc(slices.Clone(o.Choices), func(choice any) bool {
		word, _ := choice.(string)
		return !slices.Contains(words, word) && !pyvalue.Equal(choice, text == "True")
	})
	if len(matches) == 1 {
		return matches[0]
	}
	return value
}

func joinValues(values []any) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = pyvalue.Str(value)
	}
	return join(texts)
}
