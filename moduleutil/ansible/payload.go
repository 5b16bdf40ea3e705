package ansible

import (
	"errors"
	"maps"
	"slices"

	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/pyvalue"
)

// Collection is the name of the collection that the modules belong to.
const Collection = "longshore.containers"

// Payload is what a module prints: the argument of exit_json or fail_json.
type Payload map[string]any

// Failed reports whether the task failed.
func (p Payload) Failed() bool { return p["failed"] == true }

// String returns the payload as one line of ASCII JSON.
// Ansible would cut the line at a raw U+0085, which encoding/json lets through.
func (p Payload) String() string { return pyvalue.JSON(map[string]any(p)) }

func (t *Task) payload(plan *Plan, failure error) Payload {
	t.mu.Lock()
	defer t.mu.Unlock()
	values := map[string]any{}
	if plan != nil {
		result, _ := diff.Plain(plan.Result).(map[string]any)
		maps.Copy(values, result)
	}
	for key, value := range t.fields {
		values[key] = diff.Plain(value())
	}
	payload := newMasker(t.validated.Secrets).object(values)
	maps.Copy(payload, newMasker(t.validated.Secrets, t.hidden).object(t.commentary(plan, failure)))
	payload["changed"] = t.changed.Load()
	return payload
}

// commentary returns the keys that Ansible itself reads.
func (t *Task) commentary(plan *Plan, failure error) map[string]any {
	notes := map[string]any{}
	if failure != nil {
		notes["failed"], notes["msg"] = true, failure.Error()
	}
	if crash := (*panicError)(nil); errors.As(failure, &crash) {
		notes["exception"] = string(crash.stack)
	}
	if shown := t.diff(plan); shown != nil {
		notes["diff"] = shown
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
	if t.validated.Values != nil {
		notes["invocation"] = map[string]any{"module_args": pyvalue.Plain(t.validated.Values)}
	}
	return notes
}

// diff returns the value of the diff key, or nil if there is none.
func (t *Task) diff(plan *Plan) map[string]any {
	if plan == nil {
		return nil
	}
	shown, _ := diff.Plain(plan.DiffKeys).(map[string]any)
	if shown == nil && t.showDiff && t.changed.Load() {
		shown = map[string]any{}
	}
	if shown != nil {
		before, after := diff.Fields(plan.Before, plan.After)
		for side, fields := range map[string]map[string]any{"before": before, "after": after} {
			always, _ := shown[side].(map[string]any)
			maps.Copy(fields, always)
			shown[side] = fields
		}
	}
	return shown
}
