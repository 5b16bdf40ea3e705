package dockerstack

import (
	"testing"

	"github.com/docker/docker/api/types/swarm"
	"github.com/google/go-cmp/cmp"

	"longshore.containers/moduleutil/ansible"
)

func TestGoingBackShowsWhichVariablesChangeButNoValue(t *testing.T) {
	spec := func(env ...string) *swarm.ServiceSpec {
		return &swarm.ServiceSpec{TaskTemplate: swarm.TaskSpec{ContainerSpec: &swarm.ContainerSpec{Env: env}}}
	}
	env := func(side map[string]map[string]any) (found any) {
		found = side["services"]
		for _, key := range []string{"web", "TaskTemplate", "ContainerSpec", "Env"} {
			found = found.(map[string]any)[key]
		}
		return found
	}
	for _, test := range []struct {
		opts          options
		before, after map[string]any
	}{
		{options{}, map[string]any{"SAME": "a", "OTHER": "b", "GONE": "c"}, map[string]any{"SAME": "a", "OTHER": "x", "NEW": "y"}},
		{
			options{RollbackTo: new(1)},
			map[string]any{"SAME": "********", "OTHER": "********", "GONE": "********"},
			map[string]any{"SAME": "********", "OTHER": "******** (changed)", "NEW": "********"},
		},
	} {
		p := planner{options: test.opts, task: &ansible.Task{}, before: map[string]map[string]any{}, after: map[string]map[string]any{}}
		p.showService("web", spec("SAME=a", "OTHER=b", "GONE=c"), spec("SAME=a", "OTHER=x", "NEW=y"))
		if difference := cmp.Diff([]any{test.before, test.after}, []any{env(p.before), env(p.after)}); difference != "" {
			t.Errorf("going back is %t: %s", test.opts.goesBack(), difference)
		}
	}
}
