package ansible

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

func readArgs(ctx context.Context, open func() (io.ReadCloser, error)) (*pyvalue.Dict, error) {
	data, err := runUntilCancelled(ctx, func() ([]byte, error) { return readLimited("the input", open) })
	if err != nil {
		return nil, fmt.Errorf("reading the module's arguments: %w", err)
	}
	return parseArgs(data)
}

func parseArgs(data []byte) (*pyvalue.Dict, error) {
	text := Text(data)
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the module's arguments are empty: give a JSON object in a file or on stdin")
	}
	value, err := pyvalue.ParseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("reading the module's arguments as JSON: %w", err)
	}
	args, ok := value.(*pyvalue.Dict)
	if !ok {
		return nil, fmt.Errorf("the module's arguments must be a JSON object, not %s", pyvalue.TypeName(value))
	}
	// Args files written for debugging a Python module have this wrapper.
	if wrapped, ok := args.Get("ANSIBLE_MODULE_ARGS").(*pyvalue.Dict); ok {
		return wrapped, nil
	}
	return args, nil
}

// validate takes Ansible's own keys out of args and checks the rest against spec.
func (t *Task) validate(spec *argspec.Spec, args *pyvalue.Dict) (err error) {
	var caller argspec.Caller
	t.invocation.wanted = true // A core that does not say takes it out of what it registers.
	switches := map[string]*bool{
		"_ansible_check_mode":          &t.checkMode,
		"_ansible_diff":                &t.showDiff,
		"_ansible_no_log":              &t.noLog,
		"_ansible_longshore_async":     &t.async,
		"_ansible_longshore_register":  &t.isRegistered,
		"_ansible_inject_invocation":   &t.invocation.wanted,
		"_ansible_ignore_unknown_opts": &caller.IgnoreUnknown,
	}
	options := &pyvalue.Dict{}
	for key, value := range args.All() {
		text, _ := value.(string)
		switch {
		case switches[key] != nil && value != nil:
			on, err := argspec.Coerce(argspec.Bool, value)
			if err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
			*switches[key] = on.(bool)
		case key == "_ansible_module_name" && text != "":
			t.name = text
		case key == "_ansible_verbosity":
			level, _ := strconv.Atoi(pyvalue.Str(value))
			t.invocation.printed = level >= 3
		case key == "_ansible_version":
			caller.OlderCore = isOlderCore(text)
		case key == "_ansible_longshore_progress":
			t.progressPath = text
		case key == "_ansible_longshore_predictions":
			t.predictions.known, _ = value.(*pyvalue.Dict)
		case !strings.HasPrefix(key, "_ansible_"):
			options.Set(key, value)
		}
	}
	caller.Module, t.given, t.spec = t.name, options, spec
	t.validated, err = spec.Validate(options, caller)
	if err == nil && !t.noLog {
		t.warnOfUnmaskedPasswords(spec)
	}
	return err
}

func isOlderCore(version string) bool {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	return err == nil && major == 2 && minor < 20
}

func (t *Task) warnOfUnmaskedPasswords(spec *argspec.Spec) {
	isPassword := func(word string) bool {
		return slices.Contains([]string{"pass", "password", "passphrase", "passwrd", "passwd"}, word)
	}
	for i := range spec.Options {
		option := &spec.Options[i]
		for _, name := range append([]string{option.Name}, option.Aliases...) {
			words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_ ", r) })
			if !option.NoLog && !option.NotSecret && t.validated.Values.Has(name) && slices.ContainsFunc(words, isPassword) {
				t.Warn("Module did not set no_log for %s", name)
			}
		}
	}
}
