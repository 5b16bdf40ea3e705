package ansible

import (
	"maps"

	"longshore.containers/moduleutil/diff"
)

// diff returns the value of the diff key, masked, or nil if there is none.
func (t *Task) diff(plan *Plan, failed bool) map[string]any {
	shown, _ := diff.Plain(plan.DiffKeys).(map[string]any)
	if shown == nil && (!t.showDiff || !t.changed.Load()) {
		return nil
	}
	before, after := diff.Fields(plan.Before, plan.After)
	for side, fields := range map[string]map[string]any{"before": before, "after": after} {
		always, _ := shown[side].(map[string]any)
		maps.Copy(fields, always)
		delete(shown, side)
	}
	if shown = t.masked(shown); shown == nil {
		shown = map[string]any{}
	}
	shown["before"], shown["after"] = before, after
	if len(before)+len(after) > 0 {
		t.masker().Sides(before, after, failed)
	}
	return shown
}
