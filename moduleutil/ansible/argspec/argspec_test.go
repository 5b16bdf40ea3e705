package argspec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

type port struct {
	Number   uint16 `arg:"number,required"`
	Protocol string `arg:"protocol" choices:"tcp,udp" default:"tcp"`
}

type login struct {
	User  string `arg:"user"`
	Token string `arg:"token,no_log" deprecated_aliases:"key=2.0.0"`
}

func (login) Rules() argspec.Rules {
	return argspec.Rules{MutuallyExclusive: [][]string{{"user", "token"}}}
}

type options struct {
	Name   string            `arg:"name,required"`
	Count  *int              `arg:"count"`
	Tries  int               `arg:"tries" default:"3"`
	Memory int64             `arg:"memory" type:"bytes"`
	Ports  []port            `arg:"ports"`
	Labels map[string]string `arg:"labels"`
	Extra  any               `arg:"extra"`
	login
}

func decode(text string, caller argspec.Caller) (options, error) {
	args, err := pyvalue.ParseJSON(text)
	dict, ok := args.(*pyvalue.Dict)
	if err != nil || !ok {
		return options{}, fmt.Errorf("not an object: %w", err)
	}
	spec := argspec.For[options]()
	result, err := spec.Validate(dict, caller)
	if err != nil {
		return options{}, err
	}
	return argspec.Bind[options](spec, result.Values)
}

func ExampleDecode() {
	bound, _ := argspec.Decode[port]("example", map[string]any{"number": "80"})
	fmt.Println(bound.Number, bound.Protocol)
	_, err := argspec.Decode[port]("example", map[string]any{"numbr": "80"})
	fmt.Println(err)
	// Output:
	// 80 tcp
	// missing required arguments: number. Did you mean 'number' for 'numbr'?
}

func TestBind(t *testing.T) {
	for text, want := range map[string]options{
		`{"name": 1.0, "count": null}`:                         {Name: "1.0", Tries: 3},
		`{"name": "a", "count": 0, "ports": [], "labels": {}}`: {Name: "a", Tries: 3, Count: new(0), Ports: []port{}, Labels: map[string]string{}},
		`{"name": "a", "tries": true, "memory": "1K", "ports": ["number=80"], "labels": {"a": true}, "extra": [1, 1.0], "key": "k"}`: {
			Name: "a", Tries: 1, Memory: 1024, Ports: []port{{80, "tcp"}}, Labels: map[string]string{"a": "True"},
			Extra: []any{int64(1), 1.0}, login: login{Token: "k"},
		},
	} {
		got, err := decode(text, argspec.Caller{})
		if mismatch := cmp.Diff(want, got, cmp.AllowUnexported(options{})); err != nil || mismatch != "" {
			t.Errorf("%s: %v\n%s", text, err, mismatch)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, ending := range map[string]string{
		`{"name": "a", "ports": [{"number": 70000}]}`:             "value of number is out of range: 70000",
		`{"name": "a", "user": "u", "token": "t"}`:                "parameters are mutually exclusive: user|token",
		`{"name": "a", "ports": [{"number": 1, "protcol": "x"}]}`: "Supported parameters include: number, protocol. Did you mean 'protocol' for 'ports.protcol'?",
		`{"name": "a", "zzz": 1}`:                                 "tries, user (key).",
	} {
		if _, err := decode(text, argspec.Caller{Module: "m"}); err == nil || !strings.HasSuffix(err.Error(), ending) {
			t.Errorf("%s: got %v, want the ending %q", text, err, ending)
		}
	}
}

func TestOlderCore(t *testing.T) {
	for _, text := range []string{
		`{"name": "a", "tries": null}`,
		`{"name": "a", "memory": "0K or so"}`,
		`{"name": "a", "ports": ["__omit_place_holder__0123"]}`,
	} {
		if _, err := decode(text, argspec.Caller{}); err == nil {
			t.Errorf("%s: 2.20 should refuse this", text)
		}
		if got, err := decode(text, argspec.Caller{OlderCore: true}); err != nil || got.Tries != 3 || len(got.Ports) > 0 {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func FuzzValidate(f *testing.F) {
	f.Add(`{"name": "a", "memory": "1.5M", "count": "1e3", "ports": "number=1", "labels": "{'a': (1, 'b\\n')}"}`, false)
	f.Add(`{"name": null, "ports": [null, {"number": true}], "labels": "a='b c',d=\\e"}`, true)
	f.Fuzz(func(t *testing.T, text string, older bool) {
		got, err := decode(text, argspec.Caller{OlderCore: older})
		for _, port := range got.Ports {
			if err == nil && port.Protocol != "tcp" && port.Protocol != "udp" {
				t.Errorf("accepted %+v", got)
			}
		}
	})
}
