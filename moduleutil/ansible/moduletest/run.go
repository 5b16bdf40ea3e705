// Package moduletest runs a module inside a Go test.
//
//	result := moduletest.Run(t, module, `{name: web, state: present}`)
//	result.WantChanged()
//	result.Want("service.desiredCount", `2`)
//
// Arguments and expectations are YAML. Waits run on a clock that jumps ahead.
package moduletest

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

// CheckMode is one more argument for [Run] that turns on --check and --diff.
const CheckMode = `{_ansible_check_mode: true, _ansible_diff: true}`

// Run runs the module on the arguments, each later one laid over those before it.
func Run[O any](t testing.TB, module ansible.Module[O], args ...string) Result {
	t.Helper()
	return RunOn(context.Background(), t, NewClock(), module, args...)
}

// RunOn is [Run] on a clock that the test shares, and under a context that it can cancel.
func RunOn[O any](ctx context.Context, t testing.TB, clock wait.Clock, module ansible.Module[O], args ...string) Result {
	t.Helper()
	merged := map[string]any{}
	for _, layer := range args {
		merged = diff.Overlay(merged, Parse(t, layer))
	}
	started := clock.Now()
	payload := module.Run(wait.WithClock(ctx, clock), func() (io.ReadCloser, error) {
		text, err := json.Marshal(merged)
		return io.NopCloser(strings.NewReader(string(text))), err
	})
	return Result{Document{t, payload.String()}, clock.Now().Sub(started)}
}

// Parse reads YAML into plain values.
func Parse(t testing.TB, text string) any {
	t.Helper()
	var value any
	// Go source is indented with tabs, which YAML forbids.
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", "  ")), &value); err != nil {
		t.Fatalf("bad YAML in the test: %v\n%s", err, text)
	}
	return diff.Plain(value)
}

// Document is JSON on which a test makes assertions.
type Document struct {
	T    testing.TB
	JSON string
}

// Get returns the value at a gjson path.
func (d Document) Get(path string) gjson.Result { return gjson.Get(d.JSON, path) }

// Want asserts the value at a gjson path; "@this" is the whole, and `null` is absent.
func (d Document) Want(path, wantYAML string) {
	d.T.Helper()
	if mismatch := cmp.Diff(Parse(d.T, wantYAML), diff.Plain(d.Get(path).Value())); mismatch != "" {
		d.T.Errorf("%s (-want +got):\n%s\nin %s", path, mismatch, d.JSON)
	}
}

// Result is a module's payload.
type Result struct {
	Document
	// Waited is how far the clock moved.
	Waited time.Duration
}

// WantOK asserts a success with no change.
func (r Result) WantOK() Result {
	r.T.Helper()
	return r.wantSuccess(false)
}

// WantChanged asserts a success with a change.
func (r Result) WantChanged() Result {
	r.T.Helper()
	return r.wantSuccess(true)
}

func (r Result) wantSuccess(changed bool) Result {
	r.T.Helper()
	if r.Get("failed").Bool() || r.Get("changed").Bool() != changed {
		r.T.Fatalf("want a success with changed=%t, got %s", changed, r.JSON)
	}
	return r
}

// WantFailure asserts a failure whose message holds every fragment.
func (r Result) WantFailure(fragments ...string) Result {
	r.T.Helper()
	if !r.Get("failed").Bool() {
		r.T.Fatalf("want a failure, got %s", r.JSON)
	}
	for _, fragment := range fragments {
		if message := r.Get("msg").Str; !strings.Contains(message, fragment) {
			r.T.Errorf("want %q in the message, got %q", fragment, message)
		}
	}
	return r
}

// Clock is a [wait.Clock] on which sleeping takes no time.
type Clock struct {
	mu  sync.Mutex
	now time.Time
}

// NewClock returns a clock that stands at the present.
func NewClock() *Clock { return &Clock{now: time.Now()} }

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// After moves the clock on and returns a channel that is ready.
func (c *Clock) After(pause time.Duration) <-chan time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(pause)
	ready := make(chan time.Time, 1)
	ready <- c.now
	return ready
}
