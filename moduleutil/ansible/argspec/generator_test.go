package argspec_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

// samples holds, as JSON, values on both sides of what each type accepts.
var samples = map[argspec.Type]string{
	argspec.Str:     `["a", "b", "no", "True", "", "it's", "é\u0085\n", true, false, 1, 1.0, 1e16, 1e-5, 0.1, [1, "a'\"", null, "\u0007é"], {"b": true, "a": 1.5}]`,
	argspec.Bool:    `[true, false, "yes", " Off ", "T", "n", "1", "1.0", 1, 0, 1.0, 2, ""]`,
	argspec.Int:     `[0, 1, -7, 123456789012345678901234567890, " 5 ", "+5", "1_000", "010", 5.0, "5.0", "1e3", "50e-1", 5.5, "0x10", true, "5.", ".0", "nan"]`,
	argspec.Float:   `[1, 1.5, true, "1e3", " 1_0 ", "1__0", "nan", "-inf", "Infinity", ".5", "5.", "0x1p2", "1e999"]`,
	argspec.List:    `[[], ["a"], ["a", "b"], [1, "2"], [null], [true, "no"], "a, b", "a,b", "", 5, 1.5, true, "[1]"]`,
	argspec.Path:    `["~", "~/x", "~root/x", "~nobody-at-all/x", "a/~", "$SET_TO_ONE/${SET_TO_ONE}x", "$UNSET/${UNSET}", "$SET_EMPTY", "$", "${}", 5]`,
	argspec.Raw:     `["a", 1, 0, [1], {"a": "b"}]`,
	argspec.JSON:    `[" {\"a\": 1} ", "x", {"b": 1, "a": ["é", null, 1.0, "😀"]}, [], 5]`,
	argspec.JSONArg: `["x", [true]]`,
	argspec.Bytes:   `[10, 2.5, 3.5, "1K", "1k", "1KB", "1.5 M", "1kilobyte", "10b", "10B", "1byte", "1kb", "1Kb", "1MiB", "-1", "1Y", ".5G", "1 X", "1K more", " 1K", "1K ", "1BB"]`,
	argspec.Bits:    `["1Kb", "1KB", "2megabit", "8b", 8]`,
	argspec.Dict: `[{}, {"a": 1}, "{\"a\": [1, NaN]}", "{'a': True, 'b': [None, -1.5,], 'c': 'it\\'s'}", "{bad", "{\"a\": 1} x", " {\"a\": 1}", "a=1 b=2,c=x=y",
		"a='x y' b=\"1,2\" c=d\\ e", "a=1 b", "", "plain", []]`,
}

// A generator makes random specs, and arguments that are mostly of the right kind.
type generator struct{ *rand.Rand }

func pick[T any](g generator, items []T) T { return items[g.IntN(len(items))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g generator) kind() argspec.Type { return pick(g, slices.Sorted(maps.Keys(samples))) }

func (g generator) sample(kind argspec.Type) any {
	values, err := pyvalue.ParseJSON(samples[kind])
	if err != nil {
		panic(err)
	}
	return pick(g, values.([]any))
}

func (g generator) spec(depth int) *argspec.Spec {
	spec := &argspec.Spec{}
	names := []string{"zeta", "alpha", "mid", "beta"}[:1+g.IntN(4)]
	for _, name := range names {
		spec.Options = append(spec.Options, g.option(name, depth))
	}
	some := func() []string {
		shuffled := slices.Clone(names)
		g.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		return shuffled[:min(len(names), 2+g.IntN(2))]
	}
	for _, groups := range []*[][]string{&spec.Rules.MutuallyExclusive, &spec.Rules.RequiredTogether, &spec.Rules.RequiredOneOf} {
		for g.oneIn(9) {
			*groups = append(*groups, some())
		}
	}
	if g.oneIn(4) {
		spec.Rules.RequiredIf = []argspec.RequiredIf{{Option: pick(g, names), Value: pick(g, []any{"a", true, false}), Needs: some(), Any: g.oneIn(2)}}
	}
	if g.oneIn(8) {
		spec.Rules.RequiredBy = []argspec.RequiredBy{{Option: pick(g, names), Needs: some()}}
	}
	return spec
}

func (g generator) option(name string, depth int) argspec.Option {
	option := argspec.Option{Name: name, Type: g.kind(), Required: g.oneIn(8), NoLog: g.oneIn(6)}
	switch {
	case depth < 2 && g.oneIn(4):
		option.Type, option.Nested, option.ApplyDefaults = argspec.Dict, g.spec(depth+1), g.oneIn(3)
		if g.oneIn(2) {
			option.Type, option.Elements, option.ApplyDefaults = argspec.List, argspec.Dict, false
		}
	case g.oneIn(8):
		option.Type = pick(g, []argspec.Type{argspec.Str, argspec.List})
		option.Choices = pick(g, [][]any{{"a", "b"}, {"no", "a", "yes"}, {"no", "off", "a"}})
	case option.Type == argspec.List && g.oneIn(2):
		option.Elements = g.kind()
	}
	if !option.Required && option.Nested == nil && g.oneIn(5) {
		option.Default = g.sample(option.Type)
		// Ansible crashes on a secret default that is a list or a dict.
		option.NoLog = option.NoLog && !slices.Contains([]string{"list", "dict"}, pyvalue.TypeName(option.Default))
	}
	if g.oneIn(4) {
		option.Aliases = []string{name + "_old", strings.ToUpper(name)}
		if g.oneIn(2) {
			option.DeprecatedAliases = map[string]string{name + "_old": "2.0.0"}
		}
	}
	if g.oneIn(10) {
		option.Env = []string{"UNSET", pick(g, []string{"SET_TO_ONE", "SET_EMPTY", "UNSET"})}
	}
	if g.oneIn(10) {
		option.RemovedIn = "3.0.0"
	}
	return option
}

func (g generator) args(spec *argspec.Spec) *pyvalue.Dict {
	args := &pyvalue.Dict{}
	for _, option := range spec.Options {
		if !g.oneIn(3) {
			args.Set(option.Name, g.value(option))
		}
		for _, alias := range option.Aliases {
			if g.oneIn(4) {
				args.Set(alias, g.value(option))
			}
		}
	}
	if g.oneIn(20) {
		args.Set(pick(g, []string{"alpah", "other"}), "x")
	}
	return args
}

func (g generator) value(option argspec.Option) any {
	switch {
	case g.oneIn(20):
		return nil
	case g.oneIn(10):
		return g.sample(g.kind())
	case option.Nested != nil && option.Type == argspec.List:
		return []any{g.args(option.Nested), g.args(option.Nested)}[:g.IntN(3)]
	case option.Nested != nil && g.oneIn(8):
		return pyvalue.JSON(g.args(option.Nested))
	case option.Nested != nil:
		return g.args(option.Nested)
	case option.Elements != "" && g.oneIn(2):
		return []any{g.sample(option.Elements)}
	}
	return g.sample(option.Type)
}
