package argspec_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the differential test")
	cases = flag.Int("cases", 20000, "number of cases in the differential test")
)

// outcome is what a validator made of a case.
type outcome struct {
	Error, Values                   string
	Secrets, Warnings, Deprecations []string
	Crashed                         bool
}

func TestAgainstAnsible(t *testing.T) {
	if err := exec.Command("python", "-c", "import sys, ansible.release as r; sys.exit(not r.__version__.startswith('2.20.'))").Run(); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal("ansible-core 2.20 is not installed for the python on PATH")
		}
		t.Skip("needs ansible-core 2.20; `make test` provides it with micromamba or Python 3.12")
	}
	t.Setenv("SET_TO_ONE", "1")
	t.Setenv("SET_EMPTY", "")
	random := generator{rand.New(rand.NewPCG(*seed, 0))}
	var inputs []string
	var ours []outcome
	for range *cases {
		spec := random.spec(0)
		args := random.args(spec)
		inputs = append(inputs, fmt.Sprintf(`{"spec": %s, "args": %s}`, pyvalue.JSON(declaration(spec)), pyvalue.JSON(args)))
		ours = append(ours, validate(spec, args))
	}
	python := exec.Command("python", "testdata/validate.py")
	python.Stdin, python.Stderr = strings.NewReader(strings.Join(inputs, "\n")), os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(strings.NewReader(string(output)))
	valid, crashes, mismatches := 0, 0, 0
	for i, got := range ours {
		var want outcome
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if want.Crashed {
			crashes++
		} else if want.Error == "" {
			valid++
		}
		if mismatch := compare(want, got); mismatch != "" {
			t.Errorf("%s\n(-ansible +ours)\n%s", inputs[i], mismatch)
			if mismatches++; mismatches == 5 {
				t.FailNow()
			}
		}
	}
	t.Logf("%d of %d cases were valid; Ansible crashed on %d", valid, *cases, crashes)
	if valid < *cases/10 || valid > *cases*9/10 || crashes > *cases/20 {
		t.Error("the cases must exercise both values and messages")
	}
}

var (
	booleans  = regexp.MustCompile(`Valid booleans include: .*`)
	supported = regexp.MustCompile(`Supported parameters include: .*`)
	oneLevel  = regexp.MustCompile(`^[\w.]+\. Supported`)
)

func compare(want, got outcome) string {
	if want.Crashed && got.Error != "" {
		return ""
	}
	if want.Error != "" || got.Error != "" {
		// Python lists the booleans, and picks among several levels, in hash order.
		stable := func(message string) string {
			if !oneLevel.MatchString(message) {
				message = supported.ReplaceAllString(message, "")
			}
			return booleans.ReplaceAllString(message, "")
		}
		return cmp.Diff(stable(want.Error), stable(got.Error))
	}
	// We may mask more than Ansible does: a value's coerced form too.
	got.Secrets = slices.DeleteFunc(got.Secrets, func(secret string) bool { return !slices.Contains(want.Secrets, secret) })
	slices.Sort(got.Secrets)
	got.Secrets = slices.Compact(got.Secrets)
	slices.Sort(want.Deprecations)
	slices.Sort(got.Deprecations)
	want.Deprecations, got.Deprecations = slices.Compact(want.Deprecations), slices.Compact(got.Deprecations)
	return cmp.Diff(want, got, cmpopts.EquateEmpty())
}

func validate(spec *argspec.Spec, args *pyvalue.Dict) outcome {
	result, err := spec.Validate(args, argspec.Caller{Module: "m"})
	if fault := new(argspec.Error); errors.As(err, &fault) {
		// AnsibleModule, not the validator, adds this opening.
		return outcome{Error: strings.TrimPrefix(fault.Message, "Unsupported parameters for (m) module: ")}
	}
	got := outcome{Values: pyvalue.JSON(sorted(result.Values, spec)), Secrets: result.Secrets, Warnings: result.Warnings}
	for _, notice := range result.Deprecations {
		got.Deprecations = append(got.Deprecations, notice.Message+" "+notice.Version)
	}
	return got
}

// sorted orders the keys, and drops the aliases of options that have nested ones.
func sorted(value any, spec *argspec.Spec) any {
	switch value := value.(type) {
	case *pyvalue.Dict:
		object := maps.Collect(value.All())
		if spec == nil {
			spec = &argspec.Spec{}
		}
		nested := map[string]*argspec.Spec{}
		for _, option := range spec.Options {
			if nested[option.Name] = option.Nested; option.Nested != nil {
				maps.DeleteFunc(object, func(key string, _ any) bool { return slices.Contains(option.Aliases, key) })
			}
		}
		for key, item := range object {
			object[key] = sorted(item, nested[key])
		}
		return object
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = sorted(item, spec)
		}
		return list
	}
	return value
}

func list[T any](items []T) []any {
	out := []any{}
	for _, item := range items {
		out = append(out, item)
	}
	return out
}

// declaration spells a spec as Python would.
func declaration(spec *argspec.Spec) map[string]any {
	options := &pyvalue.Dict{}
	for _, option := range spec.Options {
		entry := map[string]any{}
		if option.Nested != nil {
			entry = declaration(option.Nested)
		}
		var deprecated []any
		for alias, version := range option.DeprecatedAliases {
			deprecated = append(deprecated, map[string]any{"name": alias, "version": version})
		}
		for key, value := range map[string]any{
			"type": string(option.Type), "elements": string(option.Elements), "required": option.Required, "choices": option.Choices,
			"aliases": list(option.Aliases), "env": list(option.Env), "no_log": option.NoLog, "apply_defaults": option.ApplyDefaults,
			"removed_in_version": option.RemovedIn, "deprecated_aliases": deprecated,
		} {
			if pyvalue.Truthy(value) {
				entry[key] = value
			}
		}
		if option.Default != nil {
			entry["default"] = option.Default
		}
		options.Set(option.Name, entry)
	}
	declared := map[string]any{"options": options}
	for key, groups := range map[string][][]string{
		"mutually_exclusive": spec.Rules.MutuallyExclusive, "required_together": spec.Rules.RequiredTogether, "required_one_of": spec.Rules.RequiredOneOf,
	} {
		lists := []any{}
		for _, group := range groups {
			lists = append(lists, list(group))
		}
		declared[key] = lists
	}
	for _, rule := range spec.Rules.RequiredIf {
		declared["required_if"] = []any{[]any{rule.Option, rule.Value, list(rule.Needs), rule.Any}}
	}
	for _, rule := range spec.Rules.RequiredBy {
		declared["required_by"] = map[string]any{rule.Option: list(rule.Needs)}
	}
	return declared
}
