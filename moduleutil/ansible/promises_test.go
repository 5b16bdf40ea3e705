package ansible_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
)

type named struct {
	Name string `arg:"name"`
	Env  any    `arg:"env"`
}

func (n named) Resource() string { return "thing " + n.Name }

func planning(build func(*ansible.Task, *ansible.Plan, named) error) ansible.Module[named] {
	return ansible.Module[named]{Name: "probe", Plan: func(_ context.Context, task *ansible.Task, opts named) (*ansible.Plan, error) {
		plan := &ansible.Plan{}
		return plan, build(task, plan, opts)
	}}
}

func succeed(context.Context) error { return nil }

func runUnder(ctx context.Context, t *testing.T, module ansible.Module[named]) moduletest.Result {
	payload := module.Run(ctx, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("{}")), nil })
	return moduletest.Result{Document: moduletest.Document{T: t, JSON: payload.String()}}
}

func TestASignalAtEachStep(t *testing.T) {
	for signalIn, want := range map[string]string{
		"first": "first", "remove": "first remove create", "create": "first remove create", "last": "first remove create last undo",
	} {
		ctx, signal := context.WithCancel(t.Context())
		var ran []string
		step := func(name string) func(context.Context) error {
			return func(ctx context.Context) error {
				if err := ansible.PermitWrite(ctx, name); err != nil {
					return err
				}
				if ran = append(ran, name); name == signalIn {
					signal()
				}
				if name == "last" {
					return ctx.Err()
				}
				return nil
			}
		}
		runUnder(ctx, t, planning(func(_ *ansible.Task, plan *ansible.Plan, _ named) error {
			plan.Do("first", step("first"))
			plan.Together(func() {
				plan.Do("remove", step("remove"))
				plan.Do("create", step("create"))
			})
			plan.Rescue(func(ctx context.Context, _ error) error { return step("put back")(ctx) })
			plan.Do("next", succeed)
			plan.Do("last", step("last"))
			plan.Rescue(func(ctx context.Context, _ error) error { return step("undo")(ctx) })
			return nil
		})).WantFailure("canceled").Want("changed", "true")
		signal()
		if got := strings.Join(ran, " "); got != want {
			t.Errorf("a signal in %s: ran %q, want %q", signalIn, got, want)
		}
	}
}

func TestASignalEndsAReadFromAFIFO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, signal := context.WithCancel(t.Context())
	defer signal()
	runUnder(ctx, t, planning(func(*ansible.Task, *ansible.Plan, named) error {
		signal()
		_, err := ansible.ReadFile(path)
		return err
	})).WantFailure("waiting for input")
}

func TestChecksReportEveryFaultAndWriteNothing(t *testing.T) {
	module := planning(func(_ *ansible.Task, plan *ansible.Plan, _ named) error {
		plan.Result = map[string]any{"predicted": true}
		plan.Do("writing", succeed)
		plan.Refuse(nil, errors.New("a"))
		plan.Check(func(context.Context) error { return errors.Join(errors.New("b"), errors.New("a")) })
		plan.Check(func(ctx context.Context) error { return ansible.PermitWrite(ctx, "Put") })
		return nil
	})
	for _, mode := range []string{`{}`, moduletest.CheckMode} {
		moduletest.Run(t, module, mode).Want("{changed,msg,predicted}",
			`{changed: false, msg: "checking the task: 3 faults: (1) a; (2) b; (3) refusing to call Put outside a step that may write"}`)
	}
}

func TestAFailureKeepsOnlyDeclaredFieldsAndNoVariable(t *testing.T) {
	module := planning(func(_ *ansible.Task, plan *ansible.Plan, opts named) error {
		spec := map[string]any{"id": "x", "tags": map[string]any{"env": "prod"}, "Env": opts.Env}
		plan.After, plan.Result = spec, &struct {
			Kept    any `json:"kept" failure:"keep"`
			Dropped any `json:"dropped"`
		}{spec, "text"}
		plan.Do("writing", succeed)
		plan.Do("writing", func(context.Context) error { return errors.New(`refused MODE=canary-1 and {"value":"canary-1"}`) })
		return nil
	})
	for _, env := range []string{`{MODE: canary-1}`, `[MODE=canary-1]`, `MODE=canary-1`, `[{name: MODE, value: canary-1}]`} {
		result := moduletest.Run(t, module, `{_ansible_diff: true, env: `+env+`}`).WantFailure("refused MODE=********")
		result.Want("{kept,dropped}", `{kept: {id: x, tags: {env: prod}}}`)
		if strings.Contains(result.JSON, "canary") {
			t.Errorf("%s leaked: %s", env, result.JSON)
		}
	}
}

func TestEveryFormOfASecretIsMasked(t *testing.T) {
	for secret, printed := range map[string][]string{
		"plum-tree\n":                    {"plum-tree", "cGx1bS10cmVl", "cGx1bS10cmVlCg"},
		"line one\r\n  line two\r\n":     {"line one", "line two", "line one line two"},
		"cGx1bS10cmVlCg==":               {"plum-tree"},
		"{\n \"key\": \"plum-tree\",\n}": {"plum-tree"},
		"db://app:p%40ssword@host":       {"p@ssword", "p%40ssword"},
		"pâte à choux":                   {`p\u00e2te \u00e0 choux`, "p%C3%A2te+%C3%A0+choux"},
	} {
		for _, text := range printed {
			moduletest.Run(t, planning(func(task *ansible.Task, _ *ansible.Plan, _ named) error {
				task.Hide(secret)
				return fmt.Errorf("saw <%s>", text)
			})).WantFailure("saw <********>")
		}
	}
}

func TestADiffHidesSecretValuesAndShowsThatTheyChange(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{`{DB_PASSWORD: a, MODE: a, API_KEY: same}`, `{DB_PASSWORD: b, MODE: b, API_KEY: same, KEY_FILE: /run/key}`,
			`[{DB_PASSWORD: "********", MODE: a}, {DB_PASSWORD: "******** (changed)", MODE: b, KEY_FILE: /run/key}]`},
		{`[TOKEN=one, PW=same]`, `[TOKEN=two, PW=same, A=1]`,
			`[["TOKEN=********", "PW=********"], ["TOKEN=******** (changed)", "PW=********", A=1]]`},
		{`[{name: URL, value: "pg://app:one@db"}]`, `[{name: URL, value: "pg://app:two@db"}]`,
			`[[{name: URL, value: "pg://app:********@db"}], [{name: URL, value: "pg://app:********@db (changed)"}]]`},
	} {
		moduletest.Run(t, planning(func(_ *ansible.Task, plan *ansible.Plan, _ named) error {
			plan.Before, plan.After = moduletest.Parse(t, `{env: `+test.before+`}`), moduletest.Parse(t, `{env: `+test.after+`}`)
			plan.Do("writing", succeed)
			return nil
		}), moduletest.CheckMode).Want("[diff.before.env,diff.after.env]", test.want)
	}
}

func TestCheckModeSaysWhatItCannotSee(t *testing.T) {
	module := planning(func(_ *ansible.Task, plan *ansible.Plan, opts named) error {
		if opts.Env != nil {
			plan.Do("writing", succeed)
		}
		return nil
	})
	first := moduletest.Run(t, module, moduletest.CheckMode, `{name: a, env: new, _ansible_longshore_predictions: {}}`)
	known := `{_ansible_longshore_predictions: ` + first.Get("longshore_predictions").Raw + `}`
	moduletest.Run(t, module, moduletest.CheckMode, known, `{name: a}`).Want("warnings.#", "1")
	moduletest.Run(t, module, moduletest.CheckMode, known, `{name: b}`).Want("warnings", "null")
	moduletest.Run(t, module, known, `{name: a}`).Want("[warnings,longshore_predictions.@values]", "[[null]]")
}

func TestExclusivePlansTakeTurnsByResource(t *testing.T) {
	var plans atomic.Int64
	inner, release := make(chan struct{}), make(chan struct{})
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		moduletest.Run(t, planning(func(_ *ansible.Task, plan *ansible.Plan, _ named) error {
			plan.Exclusive = true
			plan.Do("holding", func(context.Context) error { close(inner); <-release; return nil })
			return nil
		}), `{name: a}`)
	}()
	<-inner
	copied := planning(func(_ *ansible.Task, plan *ansible.Plan, opts named) error {
		plan.Exclusive, plan.Result = true, map[string]any{"plans": plans.Add(1)}
		if opts.Name == "a" && plans.Load() == 2 {
			close(release)
			<-finished
		}
		return nil
	})
	moduletest.Run(t, copied, `{name: b}`).Want("plans", "1")
	moduletest.Run(t, copied, `{name: a}`).Want("plans", "3")
}

func TestADiffHidesPasswordsInFreeTextOnBothSides(t *testing.T) {
	for _, test := range []struct{ before, after, wantAfter string }{
		{`{cmd: [run, -a, plum-old, x]}`, `{cmd: [run, -a, plum-new, y]}`, `{cmd: [run, -a, "******** (changed)", y]}`},
		{`{cmd: [run, -a, plum-old]}`, `{cmd: [run, -b, plum-new]}`, `{cmd: [run, -b, "******** (changed)"]}`},
		{`{cmd: "run -a plum-old -v"}`, `{cmd: "run -a plum-new -q"}`, `{cmd: "run -a ******** -q"}`},
		{`{labels: {hook: "https://h/plum-old/x"}}`, `{labels: {hook: "https://h/plum-new/x"}}`, `{labels: {hook: "https://h/********/x (changed)"}}`},
		{`{env: [A=1, "U=u/plum-old"]}`, `{env: [A=2, "U=u/plum-new"]}`, `{env: [A=2, "U=u/******** (changed)"]}`},
		{`{env: {U: "jdbc:pg://db?user=a&password=plum-1"}}`, `{env: {U: "jdbc:pg://db?user=b&password=plum-2"}}`, `{env: {U: "jdbc:pg://db?user=b&password=********"}}`},
		{`{env: ["C=Server=a;Password=plum-1;"]}`, `{env: ["C=Server=b;Password=plum-2;"]}`, `{env: ["C=Server=b;Password=********;"]}`},
		{`{env: ["C=a:1,ssl=no,password=plum-1"]}`, `{env: ["C=b:1,ssl=no,password=plum-2"]}`, `{env: ["C=b:1,ssl=no,password=********"]}`},
		{`{env: ["J=-Ddb.password=plum-1 -Xmx1g"]}`, `{env: ["J=-Ddb.password=plum-1 -Xmx2g"]}`, `{env: ["J=-Ddb.password=******** -Xmx2g"]}`},
		{`{cmd: [a, --token, plum-1]}`, `{cmd: [b, --token, plum-1]}`, `{cmd: [b, --token, "********"]}`},
		{`{labels: {db.password: plum-1}}`, `{labels: {db.password: plum-2}}`, `{labels: {db.password: "******** (changed)"}}`},
		{`{data: "port: 1\npassword: plum-1\n"}`, `{data: "port: 2\npassword: plum-1\n"}`, `{data: "port: 2\npassword: ********\n"}`},
		{`{cmd: "a key=value --ttl 60"}`, `{cmd: "b key=value --ttl 60"}`, `{cmd: "b key=value --ttl 60"}`},
	} {
		result := moduletest.Run(t, planning(func(_ *ansible.Task, plan *ansible.Plan, _ named) error {
			plan.Before, plan.After = moduletest.Parse(t, test.before), moduletest.Parse(t, test.after)
			plan.Do("writing", succeed)
			return nil
		}), moduletest.CheckMode, `{env: {PASSWORD: plum-new}, _ansible_verbosity: 3}`)
		if result.Want("diff.after", test.wantAfter); strings.Contains(result.JSON, "plum") {
			t.Errorf("leaked: %s", result.JSON)
		}
	}
}

func TestASecretOfOneItemIsMaskedInAll(t *testing.T) {
	module := planning(func(_ *ansible.Task, plan *ansible.Plan, opts named) error {
		plan.After = map[string]any{"command": "connect plum-tree"}
		plan.Do("writing", succeed)
		if opts.Name == "bad" {
			return errors.New("saw plum-tree")
		}
		return nil
	})
	for _, other := range []string{"good", "bad"} {
		result := moduletest.Run(t, module, moduletest.CheckMode, `{for_each: [{name: `+other+`}, {name: db, env: {TOKEN: plum-tree}}]}`)
		if !strings.Contains(result.JSON, "connect ********") || strings.Contains(result.JSON, "plum") {
			t.Errorf("leaked: %s", result.JSON)
		}
	}
}

func TestStrictCheckFailsWhereCheckModeWarns(t *testing.T) {
	module := planning(func(task *ansible.Task, _ *ansible.Plan, _ named) error { return task.Unmet(errors.New("no network")) })
	moduletest.Run(t, module, moduletest.CheckMode).WantOK().Want("warnings.#", "1")
	moduletest.Run(t, module, moduletest.CheckMode, `{strict_check: true}`).WantFailure("no network")
	moduletest.Run(t, module, moduletest.CheckMode, `{strict_check: true, for_each: [{name: a}]}`).WantFailure("no network")
}

func TestInvocationIsLeftOutWhereAnsibleWouldRegisterIt(t *testing.T) {
	module := planning(func(*ansible.Task, *ansible.Plan, named) error { return nil })
	moduletest.Run(t, module, `{name: a}`).Want("invocation.module_args.name", "a")
	moduletest.Run(t, module, `{name: a, _ansible_inject_invocation: true}`).Want("invocation.module_args.name", "a")
	moduletest.Run(t, module, `{name: a, _ansible_inject_invocation: false}`).Want("invocation", "null")
}

type inRegion struct {
	Name   string `arg:"name"`
	Region string `arg:"region"`
}

func (r inRegion) Resource() string { return "thing " + r.Name }
func (r inRegion) Place() string    { return r.Region }

func TestTheLockIsForOnePlaceAndEndsBeforeTheWait(t *testing.T) {
	plansOfACopy := func(region string) (plans int) {
		moduletest.Run(t, ansible.Module[inRegion]{Plan: func(context.Context, *ansible.Task, inRegion) (*ansible.Plan, error) {
			plans++ // A copy that finds the lock held plans again.
			return &ansible.Plan{Exclusive: true}, nil
		}}, `{name: locked, region: `+region+`}`)
		return plans
	}
	var got []int
	moduletest.Run(t, ansible.Module[inRegion]{Plan: func(context.Context, *ansible.Task, inRegion) (*ansible.Plan, error) {
		plan := &ansible.Plan{Exclusive: true}
		plan.Do("writing", func(context.Context) error { got = append(got, plansOfACopy("a"), plansOfACopy("b")); return nil })
		plan.Await("waiting", func(context.Context) error { got = append(got, plansOfACopy("a")); return nil })
		return plan, nil
	}}, `{name: locked, region: a}`).WantChanged()
	if !slices.Equal(got, []int{2, 1, 1}) {
		t.Errorf("plans of a copy in the same region, in another, and during the wait: %v", got)
	}
}

func TestAPlanThatFailsWhileACopyWritesIsMadeAgain(t *testing.T) {
	writing, release, finished := make(chan struct{}), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(finished)
		moduletest.Run(t, planning(func(_ *ansible.Task, plan *ansible.Plan, _ named) error {
			plan.Exclusive = true
			plan.Do("moving", func(context.Context) error { close(writing); <-release; return nil })
			return nil
		}), `{name: moved}`)
	}()
	<-writing
	plans := 0
	copied := planning(func(*ansible.Task, *ansible.Plan, named) error {
		if plans++; plans == 1 {
			close(release)
			<-finished
			return errors.New("it is in neither place")
		}
		return nil
	})
	moduletest.Run(t, copied, `{name: moved}`).WantOK()

	plans = 0
	moduletest.Run(t, planning(func(*ansible.Task, *ansible.Plan, named) error { plans++; return errors.New("no") }), `{name: moved}`).WantFailure("no")
	if plans != 1 {
		t.Errorf("with no copy at work, a plan that fails was made %d times", plans)
	}
}
