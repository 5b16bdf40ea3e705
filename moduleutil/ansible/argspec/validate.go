package argspec

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// Caller says who is asking for a validation.
type Caller struct {
	// Module is the module's name as the task spelt it.
	Module string
	// OlderCore also accepts what only cores before 2.20 accept.
	OlderCore bool
	// IgnoreUnknown forgives options that the spec does not have.
	IgnoreUnknown bool
}

// Result is the outcome of a validation. Its Secrets hold even when validation failed.
type Result struct {
	// Values has every option, coerced or nil, beside the aliases as they were given.
	Values *pyvalue.Dict
	// Secrets are the texts that no output may contain.
	Secrets      []string
	Warnings     []string
	Deprecations []Deprecation
}

// Deprecation tells of an option or alias that Version will remove.
type Deprecation struct {
	Message string
	Version string
}

// Error is the first fault in a set of arguments.
type Error struct {
	// Message is what Ansible's own validator would say.
	Message string
	// Hint names the options that unknown ones resemble. It may be empty.
	Hint string
}

func (e *Error) Error() string {
	if e.Hint == "" {
		return e.Message
	}
	return strings.TrimSuffix(e.Message, ".") + ". " + e.Hint
}

// Validate checks and coerces args, which it leaves unchanged. Any error is an [*Error].
func (s *Spec) Validate(args *pyvalue.Dict, caller Caller) (Result, error) {
	v := &validation{Caller: caller}
	v.Values = args.Clone()
	err := v.level(s, v.Values, place{})
	if err == nil && !caller.IgnoreUnknown {
		err = v.unsupported()
	}
	if err != nil {
		return v.Result, &Error{Message: err.Error(), Hint: v.hint()}
	}
	return v.Result, nil
}

type validation struct {
	Caller
	Result
	unknown []unknownOption
}

// A place is where a level of options sits among the arguments.
type place struct {
	parents []string
	prefix  string // With list indexes, as in "mounts[0].".
}

// suffix returns the words that end a message about a nested level.
func (p place) suffix(quote string) string {
	if len(p.parents) == 0 {
		return ""
	}
	return " found in " + quote + strings.Join(p.parents, " -> ") + quote
}

// level validates one dict in place. The order of the steps decides which of
// several faults is reported, so it is Ansible's.
func (v *validation) level(spec *Spec, values *pyvalue.Dict, at place) error {
	applyFallbacks(spec, values)
	v.resolveAliases(spec, values, at)
	v.noteUnknown(spec, values, at)
	if err := v.collectSecrets(spec, values); err != nil {
		return err
	}
	if len(at.parents) == 0 {
		v.noteDeprecated(spec, values, "")
	}
	if err := spec.Rules.checkExclusive(values); err != nil {
		return fmt.Errorf("%w%s", err, at.suffix(""))
	}
	v.applyDefaults(spec, values)
	if err := checkRequired(spec, values); err != nil {
		return fmt.Errorf("%w%s", err, at.suffix(""))
	}
	for i := range spec.Options {
		if err := v.coerceOption(&spec.Options[i], values, at); err != nil {
			return err
		}
	}
	if err := checkChoices(spec, values); err != nil {
		return fmt.Errorf("%w%s", err, at.suffix(""))
	}
	if err := spec.Rules.checkRequirements(values); err != nil {
		return fmt.Errorf("%w%s", err, at.suffix(""))
	}
	for i := range spec.Options {
		option := &spec.Options[i]
		value, err := v.nested(option, values.Get(option.Name), at)
		if err != nil {
			return err
		}
		values.Set(option.Name, value)
	}
	return nil
}

func applyFallbacks(spec *Spec, values *pyvalue.Dict) {
	for i := range spec.Options {
		option := &spec.Options[i]
		for _, variable := range option.Env {
			if text, ok := os.LookupEnv(variable); ok && !values.Has(option.Name) {
				values.Set(option.Name, text)
			}
		}
	}
}

func (v *validation) resolveAliases(spec *Spec, values *pyvalue.Dict, at place) {
	for i := range spec.Options {
		option := &spec.Options[i]
		for _, alias := range option.Aliases {
			if !values.Has(alias) {
				continue
			}
			if version, ok := option.DeprecatedAliases[alias]; ok {
				v.deprecate("Alias", at.prefix+alias, version)
			}
			if values.Has(option.Name) {
				v.Warnings = append(v.Warnings,
					fmt.Sprintf("Both option %s and its alias %s are set.", at.prefix+option.Name, at.prefix+alias))
			}
			if option.NoLog { // The value that the alias displaces is a secret too.
				v.addSecrets(values.Get(option.Name))
			}
			values.Set(option.Name, values.Get(alias))
		}
	}
}

func (v *validation) deprecate(kind, name, version string) {
	message := fmt.Sprintf("%s '%s' is deprecated. See the module docs for more information", kind, name)
	v.Deprecations = append(v.Deprecations, Deprecation{message, version})
}

func (v *validation) noteDeprecated(spec *Spec, values *pyvalue.Dict, parent string) {
	for i := range spec.Options {
		option := &spec.Options[i]
		if !values.Has(option.Name) {
			continue
		}
		name := option.Name
		if parent != "" {
			name = fmt.Sprintf(`%s["%s"]`, parent, name)
		}
		if option.RemovedIn != "" {
			v.deprecate("Param", name, option.RemovedIn)
		}
		for _, item := range asList(values.Get(option.Name)) {
			if dict, ok := item.(*pyvalue.Dict); ok && option.Nested != nil {
				v.noteDeprecated(option.Nested, dict, name)
			}
		}
	}
}

func (v *validation) applyDefaults(spec *Spec, values *pyvalue.Dict) {
	for i := range spec.Options {
		option := &spec.Options[i]
		// Older cores let a null pass where 2.20 fails to coerce it.
		forgiven := v.OlderCore && values.Get(option.Name) == nil
		if option.Default != nil && (!values.Has(option.Name) || forgiven) {
			values.Set(option.Name, option.Default)
		}
	}
}

func (v *validation) coerceOption(option *Option, values *pyvalue.Dict, at place) error {
	given := values.Get(option.Name)
	if given == nil && (v.OlderCore || !option.Required && option.Default == nil) {
		return nil
	}
	if v.OlderCore {
		given = forgiveOlderCore(option.Type, given)
	}
	value, err := Coerce(option.Type, given)
	if err != nil {
		where := at.suffix("'")
		if where != "" {
			where += "."
		}
		return fmt.Errorf("argument '%s' is of type %s%s and we were unable to convert to %s: %w",
			option.Name, pyvalue.TypeName(given), where, option.Type, err)
	}
	if items, ok := value.([]any); ok && option.Elements != "" {
		coerced := make([]any, len(items))
		for i, item := range items {
			if coerced[i], err = Coerce(option.Elements, item); err != nil {
				return fmt.Errorf("Elements value for option '%s'%s is of type %s and we were unable to convert to %s: %w",
					option.Name, at.suffix("'"), pyvalue.TypeName(item), option.Elements, err)
			}
		}
		value = coerced
	}
	if option.NoLog {
		v.addSecrets(value)
	}
	values.Set(option.Name, value)
	return nil
}

// forgiveOlderCore drops words after a size, and the marks that omit leaves in a list.
func forgiveOlderCore(kind Type, value any) any {
	switch value := value.(type) {
	case string:
		if kind == Bytes || kind == Bits {
			if size := sizePattern().FindString(strings.TrimSpace(value)); size != "" {
				return size
			}
		}
	case []any:
		return slices.DeleteFunc(slices.Clone(value), func(item any) bool {
			text, _ := item.(string)
			return strings.HasPrefix(text, "__omit_place_holder__")
		})
	}
	return value
}

// nested returns the coerced value with its own options validated.
func (v *validation) nested(option *Option, value any, at place) (any, error) {
	if option.Nested == nil || value == nil && !option.ApplyDefaults {
		return value, nil
	}
	if value == nil {
		value = &pyvalue.Dict{}
	}
	items := slices.Clone(asList(value))
	for i, item := range items {
		inner := place{append(slices.Clone(at.parents), option.Name), at.prefix + option.Name + "."}
		if option.Type == List {
			inner.prefix = fmt.Sprintf("%s%s[%d].", at.prefix, option.Name, i)
		}
		dict := item.(*pyvalue.Dict).Clone()
		if err := v.level(option.Nested, dict, inner); err != nil {
			return nil, err
		}
		items[i] = dict
	}
	if option.Type == List {
		return items, nil
	}
	return items[0], nil
}

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
