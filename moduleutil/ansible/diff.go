package ansible

import (
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible/mask"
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
		t.maskSides(before, after, failed)
	}
	return shown
}

// maskSides hides secrets, and in a failure every variable's value. A hidden value that changes says so.
func (t *Task) maskSides(before, after map[string]any, failed bool) {
	// Each value is first wrapped rather than hidden, so that one pass can tell which have changed.
	const fence = "\x00hidden\x00"
	for _, side := range []map[string]any{before, after} {
		mask.RewriteVariables(side, func(v mask.Variable) string {
			if v.Value != "" && (failed || v.LooksSecret()) {
				return fence + v.Value
			}
			return v.Value
		})
	}
	masker := t.masker()
	hide := func(text string) string {
		if name, _, hidden := strings.Cut(text, fence); hidden {
			return masker.Text(name) + mask.Partial
		}
		return masker.Text(text)
	}
	was := map[string][]string{}
	mask.RewriteLeaves("", before, func(place string, leaf any) any {
		text, isText := leaf.(string)
		if !isText {
			return masker.Value(leaf)
		}
		hidden := hide(text)
		was[place+hidden] = append(was[place+hidden], text)
		return hidden
	})
	mask.RewriteLeaves("", after, func(place string, leaf any) any {
		text, isText := leaf.(string)
		if !isText {
			return masker.Value(leaf)
		}
		hidden := hide(text)
		if old := was[place+hidden]; len(old) > 0 && !slices.Contains(old, text) {
			return hidden + " (changed)"
		}
		return hidden
	})
}
