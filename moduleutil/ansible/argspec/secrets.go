package argspec

import (
	"cmp"
	"fmt"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// collectSecrets gathers the no_log values at every depth before anything can
// fail. It goes on after a fault, so that the failure's output is masked too.
func (v *validation) collectSecrets(spec *Spec, values *pyvalue.Dict) (first error) {
	for i := range spec.Options {
		option := &spec.Options[i]
		if option.NoLog && !values.Has(option.Name) {
			v.addSecrets(option.Default)
		}
		for _, name := range option.spellings() {
			value := values.Get(name)
			if option.NoLog {
				v.addSecrets(value)
			}
			if option.Nested == nil || value == nil {
				continue
			}
			// Ansible looks under the main name only, so only a fault there is its first.
			if err := v.collectNestedSecrets(option, value); name == option.Name {
				first = cmp.Or(first, err)
			}
		}
	}
	return first
}

func (v *validation) collectNestedSecrets(option *Option, value any) (first error) {
	if v.OlderCore {
		value = forgiveOlderCore(option.Type, value)
	}
	for _, item := range asList(value) {
		dict, err := toDict(item)
		if _, isText := item.(string); err != nil && !isText {
			err = fmt.Errorf("Value '%s' in the sub parameter field '%s' must be a %s, not '%s'",
				pyvalue.Str(item), option.Name, option.Type, pyvalue.TypeName(item))
		}
		if err == nil {
			err = v.collectSecrets(option.Nested, dict.(*pyvalue.Dict))
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (v *validation) addSecrets(value any) {
	if pyvalue.Truthy(value) {
		v.addLeaves(value)
	}
}

func (v *validation) addLeaves(value any) {
	switch value := value.(type) {
	case nil, bool:
	case []any:
		for _, item := range value {
			v.addLeaves(item)
		}
	case *pyvalue.Dict:
		for _, item := range value.All() {
			v.addLeaves(item)
		}
	default:
		if text := pyvalue.Str(value); text != "" {
			v.Secrets = append(v.Secrets, text)
		}
	}
}
