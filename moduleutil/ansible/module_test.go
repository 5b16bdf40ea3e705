package ansible_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
)

type options struct {
	// Steps names what the plan does, in order.
	Steps    []string `arg:"steps"`
	Echo     any      `arg:"echo"`
	Secret   []string `arg:"secret,no_log"`
	Password string   `arg:"db_password" deprecated_aliases:"pw=2.0.0"`
}

var module = ansible.Module[options]{Name: "probe", Plan: plan}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	result := &struct {
		Echo any `json:"echo" failure:"keep"`
		Ran  int `json:"ran" failure:"keep"`
	}{Echo: opts.Echo}
	plan := &ansible.Plan{Before: map[string]any{"a": 1, "same": 1}, After: map[string]any{"a": opts.Echo, "same": 1}, Result: result}
	steps := map[string]func(context.Context) error{
		"write": func(ctx context.Context) error {
			result.Ran++
			return ansible.PermitWrite(ctx, "Put")
		},
		"fail":    func(context.Context) error { return fmt.Errorf("refused %q", opts.Echo) },
		"halfway": func(ctx context.Context) error { ansible.Wrote(ctx); return errors.New("then it broke") },
		"stale":   func(context.Context) error { return ansible.Conflict(errors.New("out of sequence")) },
		"panic": func(ctx context.Context) error {
			_, err := ansible.Map(ctx, []int{1}, 1, func(context.Context, int) (int, error) { panic(opts.Echo) })
			return err
		},
		"hang": func(ctx context.Context) error {
			fmt.Fprintln(os.Stderr, "hanging")
			<-ctx.Done()
			return ctx.Err()
		},
	}
	for _, name := range opts.Steps {
		switch name {
		case "write while planning":
			return plan, ansible.PermitWrite(ctx, "Put")
		case "write while waiting":
			plan.Await("waiting", steps["write"])
		case "rescue":
			plan.Rescue(func(ctx context.Context, cause error) error { return errors.Join(cause, steps["write"](ctx)) })
		case "hide":
			task.Hide(opts.Echo.(string))
		case "unprintable":
			plan.Result = func() {}
		default:
			plan.Do("doing "+name, steps[name])
		}
	}
	return plan, nil
}

func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_MODULE") != "" {
		ansible.Main(module)
	}
	m.Run()
}

func TestRunner(t *testing.T) {
	for _, test := range []struct{ args, path, want string }{
		{`{}`, "{changed,failed,diff}", `{changed: false}`},
		{`{steps: [write, write], echo: 2, _ansible_diff: true}`, "{changed,ran,diff}", `{changed: true, ran: 2, diff: {before: {a: 1}, after: {a: 2}}}`},
		{`{steps: [write], _ansible_check_mode: "yes", _ansible_anything: 1}`, "{changed,ran,diff}", `{changed: true, ran: 0}`},
		{`{steps: [fail, write], echo: x}`, "{changed,failed,msg,ran}", `{changed: false, failed: true, msg: 'doing fail: refused "x"', ran: 0}`},
		{`{steps: [write, fail]}`, "{changed,failed}", `{changed: true, failed: true}`},
		{`{steps: [halfway]}`, "{changed,failed}", `{changed: true, failed: true}`},
		{`{steps: [fail, rescue], echo: x}`, "{msg,ran}", `{msg: 'doing fail: refused "x"', ran: 1}`},
		{`{steps: [stale]}`, "msg", `"doing stale: out of sequence (planned 6 times)"`},
		{`{steps: [write while planning]}`, "msg", `refusing to call Put outside a step that may write`},
		{`{steps: [write while waiting]}`, "failed", `true`},
		{`{steps: [write, unprintable]}`, "{changed,failed}", `{changed: true, failed: true}`},
		{`{pw: x}`, "[warnings.0,deprecations.0.version]", `[Module did not set no_log for db_password, 2.0.0]`},
		{`{tries: 1, _ansible_ignore_unknown_opts: true}`, "failed", `null`},
		{`{ANSIBLE_MODULE_ARGS: {echo: 1}}`, "echo", `1`},
		{`{secret: [abc, abcdef, 12], echo: [abc, xabcdefx, 3124, true, {abc: 5}]}`, "echo",
			`[VALUE_SPECIFIED_IN_NO_LOG_PARAMETER, x********x, VALUE_SPECIFIED_IN_NO_LOG_PARAMETER, true, {abc: 5}]`},
		{`{steps: [hide, write], echo: token}`, "echo", `token`},
		{`{steps: [hide, write, fail], echo: token, _ansible_diff: true}`, "[echo,msg,diff.after.a]", `[VALUE_SPECIFIED_IN_NO_LOG_PARAMETER, 'doing fail: refused "********"', VALUE_SPECIFIED_IN_NO_LOG_PARAMETER]`},
	} {
		t.Run(test.args, func(t *testing.T) { moduletest.Run(t, module, test.args).Want(test.path, test.want) })
	}
}

func TestSecretsSurviveNoFailure(t *testing.T) {
	const canary = `{secret: ["can\nary"], echo: "can\nary"}`
	for _, args := range []string{`{steps: [panic]}`, `{steps: [fail]}`, `{steps: {a: b}}`, `{unknown: "can\nary"}`} {
		if result := moduletest.Run(t, module, canary, args).WantFailure(); strings.Contains(result.JSON, "nary") {
			t.Errorf("%s leaked: %s", args, result.JSON)
		}
	}
}

func TestOutputIsASCII(t *testing.T) {
	if result := moduletest.Run(t, module, `{echo: "\u0085\u2028é"}`); !strings.Contains(result.JSON, `"\u0085\u2028\u00e9"`) {
		t.Error(result.JSON)
	}
}

func process(args ...string) *exec.Cmd {
	command := exec.Command(os.Args[0], args...)
	command.Env = append(os.Environ(), "BE_THE_MODULE=1")
	return command
}

func wantOneFailure(t *testing.T, command *exec.Cmd, output, fragment string) {
	t.Helper()
	if !json.Valid([]byte(output)) || command.ProcessState.ExitCode() != 1 {
		t.Fatalf("exit status %d and output %q", command.ProcessState.ExitCode(), output)
	}
	moduletest.Result{Document: moduletest.Document{T: t, JSON: output}}.WantFailure(fragment)
}

func TestBadArgsFile(t *testing.T) {
	for want, content := range map[string]string{
		"no such file":                    "absent",
		"are empty":                       " \n",
		"as JSON":                         "name=x",
		"must be a JSON object, not list": "[]",
		"larger than the limit of 16 MiB": strings.Repeat(" ", ansible.MaxInputBytes+1),
		"internal error":                  "\ufeff" + `{"steps": ["panic"], "echo": 1}`,
	} {
		path := filepath.Join(t.TempDir(), "args")
		if content != "absent" {
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		command := process(path)
		output, _ := command.Output()
		wantOneFailure(t, command, string(output), want)
	}
}

func TestSIGTERM(t *testing.T) {
	var output strings.Builder
	command := process()
	command.Stdin, command.Stdout = strings.NewReader(`{"steps": ["write", "hang"]}`), &output
	stderr, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	bufio.NewScanner(stderr).Scan()
	if err := command.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	_ = command.Wait()
	wantOneFailure(t, command, output.String(), "terminated signal received")
	moduletest.Document{T: t, JSON: output.String()}.Want("changed", "true")
}

func TestAFailureReturnsNothingOfAMap(t *testing.T) {
	careless := ansible.Module[options]{Name: "probe", Plan: func(context.Context, *ansible.Task, options) (*ansible.Plan, error) {
		plan := &ansible.Plan{Result: map[string]any{"token": "plum-tree"}}
		plan.Await("waiting", func(context.Context) error { return errors.New("no") })
		return plan, nil
	}}
	moduletest.Run(t, careless, `{}`).WantFailure("waiting: no").Want("token", "null")
}
