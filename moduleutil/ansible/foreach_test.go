package ansible_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
)

type member struct {
	Name  string `arg:"name,required" aliases:"service"`
	Size  int    `arg:"size" default:"1"`
	Token string `arg:"token,no_log"`
}

func (m member) Resource() string { return "thing " + m.Name }

func validateMember(task *ansible.Task, opts *member) error {
	if opts.Size < 0 {
		return errors.New("size must not be negative, " + opts.Token)
	}
	if opts.Size > 99 {
		task.Refuse(errors.New("size is too large"))
	}
	return nil
}

// resizer changes a thing whose size is not 1. Its step is write.
func resizer(write func(context.Context, member) error) ansible.Module[member] {
	return ansible.Module[member]{Name: "probe", Validate: validateMember, Plan: func(_ context.Context, task *ansible.Task, opts member) (*ansible.Plan, error) {
		if _, err := ansible.Shared(task, "connection", func() (any, error) { return "open", nil }); err != nil {
			return nil, err
		}
		task.Warn("the same for all")
		plan := &ansible.Plan{Before: map[string]any{"size": 1}, After: map[string]any{"size": opts.Size}, Result: map[string]any{"name": opts.Name}}
		if opts.Size != 1 {
			plan.Do("writing "+opts.Name, func(ctx context.Context) error { return write(ctx, opts) })
		}
		return plan, nil
	}}
}

func failB(_ context.Context, opts member) error {
	if opts.Name == "b" {
		return errors.New("no, " + opts.Token)
	}
	return nil
}

func TestItems(t *testing.T) {
	const three = `size: 2, for_each: [{name: a}, {name: b, token: plum-tree}, {name: c}]`
	for _, test := range []struct{ args, path, want string }{
		{`{for_each: []}`, "{changed,failed,results}", `{changed: false, results: []}`},
		{`{service: x, size: 2, for_each: [{name: a, size: 1}, {}]}`, "[changed,results.#.name,results.#.changed,warnings]", `[true, [a, x], [false, true], [the same for all]]`},
		{`{` + three + `}`, "[changed,results.#.changed,msg]", `[true, [true, false, true], "1 of 3 items failed: for_each[1] (thing b): writing b: no, ********"]`},
		{`{` + three + `, concurrency: "1", stop_on_failure: true}`, "[results.#.changed,results.2.skipped]", `[[true, false, false], true]`},
		{`{` + three + `, _ansible_check_mode: true, _ansible_diff: true}`, "[failed,diff.1]",
			`[{before: {size: 1}, after: {size: 2}, before_header: "for_each[1] (thing b)", after_header: "for_each[1] (thing b)"}]`},
		{`{for_each: '[{"name": "a"}]'}`, "results.#.name", `[a]`},
		{`{name: a, concurrency: 4}`, "[name,results]", `[a]`},
	} {
		t.Run(test.args, func(t *testing.T) { moduletest.Run(t, resizer(failB), test.args).Want(test.path, test.want) })
	}
}

func TestNoItemRunsUnlessAllAreValid(t *testing.T) {
	module := resizer(func(context.Context, member) error { t.Error("an item ran"); return nil })
	for args, causes := range map[string][]string{
		`{size: 2, for_each: [{name: a}, {size: 2}, {name: c, size: plum-tree, token: plum-tree}, x]}`: {
			"for_each[1]: missing required arguments: name", "for_each[2]: argument 'size'", "for_each[3]: an item must be a dict",
		},
		`{size: 2, for_each: [{name: a}, {name: b, size: -1, token: plum-tree}]}`: {"for_each[1]: size must not be negative"},
		`{size: 2, for_each: [{name: a}, {name: b, size: 100}]}`:                  {"for_each[1]: size is too large"},
		`{name: a, size: 100}`: {"size is too large"},
		`{name: a, size: -1}`:  {"size must not be negative"},
		`{size: 2, for_each: [{name: a}, {name: b}, {service: a}]}`: {"for_each[0] and for_each[2] would both write thing a"},
		`{size: big, for_each: [{name: a}, {name: b}, {name: c}]}`:  {"for_each[0], for_each[1], for_each[2]: argument 'size'"},
		`{size: 2, for_each: [{name: a, for_each: []}]}`:            {"belongs to the task"},
		`{size: 2, name: a, for_each: {name: a}}`:                   {"must be a list of dicts"},
		`{size: 2, for_each: [{name: a}], concurrency: 0}`:          {"concurrency must be from 1 to 256"},
	} {
		if result := moduletest.Run(t, module, args).WantFailure(causes...); strings.Contains(result.JSON, "plum") {
			t.Errorf("%s leaked: %s", args, result.JSON)
		}
	}
}

func TestItemsRunSideBySideUpToTheLimit(t *testing.T) {
	var started, running atomic.Int64
	var three sync.WaitGroup
	three.Add(3)
	moduletest.Run(t, resizer(func(context.Context, member) error {
		defer running.Add(-1)
		if running.Add(1) > 3 {
			return errors.New("too many at once")
		}
		if started.Add(1) <= 3 { // None of the first goes on until all three have begun.
			three.Done()
			three.Wait()
		}
		return nil
	}), `{size: 2, concurrency: 3, for_each: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}]}`).WantChanged()
}

func TestASignalStartsNoFurtherItem(t *testing.T) {
	ctx, signal := context.WithCancel(t.Context())
	defer signal()
	payload := resizer(func(context.Context, member) error { signal(); return nil }).Run(ctx, func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(`{"size": 2, "concurrency": 1, "for_each": [{"name": "a"}, {"name": "b"}]}`)), nil
	})
	moduletest.Document{T: t, JSON: payload.String()}.Want("[changed,failed,results.#.changed,msg]",
		`[true, true, [true, false], "0 of 2 items failed, and 1 did not start (context canceled)"]`)
}

func TestAFailedTaskShowsOnlyWhatIsSafeOfItsOtherItems(t *testing.T) {
	type result struct {
		Name     string `json:"name" failure:"keep"`
		Password string `json:"password"`
	}
	module := ansible.Module[member]{Name: "probe", Plan: func(_ context.Context, _ *ansible.Task, opts member) (*ansible.Plan, error) {
		plan := &ansible.Plan{Result: result{opts.Name, "plum-tree"}}
		plan.Await("waiting", func(ctx context.Context) error { return failB(ctx, opts) })
		return plan, nil
	}}
	moduletest.Run(t, module, `{for_each: [{name: a}]}`).Want("results.0.password", "plum-tree")
	failed := moduletest.Run(t, module, `{for_each: [{name: a}, {name: b}]}`)
	failed.Want("results.0", "{name: a, changed: false}")
	if strings.Contains(failed.JSON, "plum") {
		t.Error(failed.JSON)
	}
}
