package diff_test

import (
	"fmt"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/diff"
)

func ExampleRules() {
	rules := diff.Rules{Defaults: map[string]any{"ports.protocol": "tcp"}, Sets: []string{"ports"}}
	fmt.Println(rules.Normalize(map[string]any{
		"ports":   []map[string]any{{"port": 80, "protocol": "tcp"}, {"port": 53, "protocol": "udp"}},
		"command": []string{"b", "a"},
		"mounts":  []string{},
		"limits":  map[string]any{"cpu": nil},
	}))
	// Output: map[command:[b a] ports:[map[port:53 protocol:udp] map[port:80]]]
}

func ExampleOverlay() {
	base := map[string]any{"breaker": map[string]bool{"enable": true, "rollback": true}, "alarms": []string{"a"}}
	fmt.Println(diff.Overlay(base, map[string]any{"breaker": map[string]bool{"rollback": false}, "alarms": []string{}}))
	// Output: map[alarms:[] breaker:map[enable:true rollback:false]]
}

func TestFields(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{`null`, `{a: 1}`, `[{}, {a: 1}]`},
		{`{a: 1, b: {c: 1, d: 2}}`, `{a: 1.0, b: {c: 1, d: false}}`, `[{b: {d: 2}}, {b: {d: false}}]`},
		{`{l: [1, 2]}`, `{l: [2, 1]}`, `[{l: [1, 2]}, {l: [2, 1]}]`},
		{`{l: [{name: a, x: 1, y: 1}, {name: b}]}`, `{l: [{name: a, x: 2, y: 1}, {name: b}, {name: c}]}`, `[{l: [{name: a, x: 1}]}, {l: [{name: a, x: 2}, {name: c}]}]`},
		{`{l: [{name: a}, {name: b}]}`, `{l: [{name: b}, {name: a}]}`, `[{l: [{name: a}, {name: b}]}, {l: [{name: b}, {name: a}]}]`},
	} {
		was, now := diff.Fields(moduletest.Parse(t, test.before), moduletest.Parse(t, test.after))
		if !diff.Equal([]any{was, now}, moduletest.Parse(t, test.want)) {
			t.Errorf("%s to %s: got %v and %v", test.before, test.after, was, now)
		}
	}
}
