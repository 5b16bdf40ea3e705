package docgen

import (
	"fmt"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/moduletest"
)

func TestATemplateExcusesOnlyItself(t *testing.T) {
	spec := argspec.For[struct {
		Count int    `arg:"count"`
		Wait  bool   `arg:"wait"`
		Mode  string `arg:"mode" choices:"fast,slow"`
	}]()
	for example, want := range map[string]string{
		`{count: "{{ n }}", wait: "{{ w }}", mode: "{{ m }}"}`: "<nil>",
		`{count: "{{ n }}", mode: medium}`:                     "medium",
		`{count: "{{ n }}", colour: "{{ c }}"}`:                "colour",
		`{count: ["{{ n }}"]}`:                                 "count",
	} {
		got := fmt.Sprint(validateExample(spec, "example", moduletest.Parse(t, example)))
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q in %q", example, want, got)
		}
	}
}
