package ansible

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/mask"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

// Collection is the name of the collection that the modules belong to.
const Collection = "longshore.containers"

// longestMessage bounds a message that quotes a reply, such as a proxy's error page.
const longestMessage = 8 << 10

// hiddenResultKey tells the action plugin of [Task.HideResult]. The plugin takes it out of the result.
const hiddenResultKey = "longshore_no_log"

// invocationRule says whether Ansible wants the task's options in the result, and whether it will print them.
type invocationRule struct{ wanted, printed bool }

// Payload is what a module prints: the argument of exit_json or fail_json.
type Payload map[string]any

// Failed reports whether the task failed.
func (p Payload) Failed() bool { return p["failed"] == true }

// String returns the payload as one line of ASCII JSON.
// Ansible would cut the line at a raw U+0085, which encoding/json lets through.
func (p Payload) String() string { return pyvalue.JSON(map[string]any(p)) }

func (t *Task) payload(plan *Plan, failure error) Payload {
	if plan == nil {
		plan = &Plan{}
	}
	if failure != nil && plan.Failed != nil {
		plan.Failed(failure)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	values, _ := diff.Plain(plan.Result).(map[string]any)
	payload := map[string]any{}
	if failure != nil {
		values = safeInFailure(values, plan.Result)
	}
	maps.Copy(payload, values)
	for key, value := range t.fields {
		payload[key] = diff.Plain(value())
	}
	if t.validated.Values != nil && t.invocation.wanted {
		payload["invocation"] = map[string]any{"module_args": t.shownArgs(failure != nil)}
	}
	notes := t.notices(failure)
	if failure == nil {
		mask.Exact(t.validated.Secrets).Value(payload)
		mask.Exact(t.hidden).Value(payload["invocation"])
		if t.invocation.printed && t.invocation.wanted {
			t.masker().Value(payload["invocation"])
		}
		maps.Copy(payload, t.masked(notes))
	} else {
		delete(payload, hiddenResultKey)
		maps.Copy(payload, notes)
		t.maskFailure(payload)
	}
	if shown := t.diff(plan, failure != nil); shown != nil {
		payload["diff"] = shown
	}
	if news := t.predictions.added; len(news) > 0 && failure == nil {
		payload[predictionsKey] = diff.Plain(news)
	}
	payload["changed"] = t.changed.Load()
	return payload
}

// restrictedPayload is the payload of an item that succeeded in a task that fails, which Ansible prints in full.
func (t *Task) restrictedPayload(plan *Plan) Payload {
	t.mu.Lock()
	defer t.mu.Unlock()
	payload := t.notices(nil)
	values, _ := diff.Plain(plan.Result).(map[string]any)
	maps.Copy(payload, safeInFailure(values, plan.Result))
	if mask.HasContent(payload) { // Finding what to mask takes longer than the rest of an unchanged item.
		t.maskFailure(payload)
	}
	if shown := t.diff(plan, true); shown != nil {
		payload["diff"] = shown
	}
	if added := t.predictions.added; len(added) > 0 {
		payload[predictionsKey] = diff.Plain(added)
	}
	payload["changed"] = t.changed.Load()
	return payload
}

// safeInFailure keeps the values whose fields have the tag failure:"keep". A map declares nothing, so none of it stays.
func safeInFailure(values map[string]any, result any) map[string]any {
	declared := reflect.ValueOf(result)
	for declared.Kind() == reflect.Pointer {
		declared = declared.Elem()
	}
	if declared.Kind() != reflect.Struct {
		return nil
	}
	safe := map[string]any{}
	for _, field := range reflect.VisibleFields(declared.Type()) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value, returned := values[key]; returned && field.Tag.Get("failure") == "keep" {
			safe[key] = value
		}
	}
	return safe
}

// shownArgs returns the validated options. A failure shows only the plain ones: any other may hold variables, in any shape.
func (t *Task) shownArgs(failed bool) any {
	args, _ := pyvalue.Plain(t.validated.Values).(map[string]any)
	if !failed {
		return args
	}
	shown := map[string]any{}
	for _, option := range t.spec.Options {
		value, given := args[option.Name]
		text, _ := value.(string)
		plain := slices.Contains([]argspec.Type{argspec.Str, argspec.Path, argspec.Bool, argspec.Int, argspec.Float}, option.Type)
		if kind := reflect.ValueOf(value).Kind(); given && plain && kind != reflect.Map && kind != reflect.Slice && !strings.ContainsAny(text, "{[=") {
			shown[option.Name] = value
		}
	}
	return shown
}

// maskFailure takes secrets and variables out of a failed payload. Ansible prints one in full.
func (t *Task) maskFailure(payload map[string]any) {
	t.masker().Failure(payload)
	if message, _ := payload["msg"].(string); len(message) > longestMessage {
		payload["msg"] = strings.ToValidUTF8(message[:longestMessage], "") + "..."
	}
}

func (t *Task) masked(values map[string]any) map[string]any {
	if len(values) > 0 {
		t.masker().Value(values)
	}
	return values
}

// notices returns the keys that Ansible shows to the user.
func (t *Task) notices(failure error) map[string]any {
	notes := map[string]any{}
	if failure != nil {
		notes["failed"], notes["msg"] = true, failure.Error()
	}
	if crash := (*panicError)(nil); errors.As(failure, &crash) {
		notes["exception"] = string(crash.stack)
	}
	if warnings := slices.Concat(t.validated.Warnings, t.warnings); len(warnings) > 0 {
		notes["warnings"] = diff.Plain(warnings)
	}
	var deprecations []any
	for _, notice := range t.validated.Deprecations {
		deprecations = append(deprecations, map[string]any{"msg": notice.Message, "version": notice.Version, "collection_name": Collection})
	}
	if deprecations != nil {
		notes["deprecations"] = deprecations
	}
	return notes
}
