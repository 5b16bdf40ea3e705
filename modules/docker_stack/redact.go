package main

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"longshore.containers/moduleutil/rollout"
)

// shortestLine is the length from which one line of a longer secret is hidden on its own.
const shortestLine = 8

// redactor keeps the data of secrets out of return values, where the runner leaves it:
// a container may print its secret to the log, and so may a health check.
type redactor []string

// add returns the forms in which data could show.
func (r *redactor) add(data []byte) []string {
	forms := []string{strings.TrimSpace(string(data)), base64.StdEncoding.EncodeToString(data)}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			forms = append(forms, line)
		}
	}
	forms = slices.DeleteFunc(forms, func(form string) bool { return form == "" })
	*r = append(*r, forms...)
	slices.SortFunc(*r, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return forms
}

func (r redactor) redact(text string) string {
	for _, secret := range r {
		text = strings.ReplaceAll(text, secret, "********")
	}
	return text
}

func (r redactor) redactAll(lines []string) []string {
	for i := range lines {
		lines[i] = r.redact(lines[i])
	}
	return lines
}

// guard returns target with everything that it reports redacted.
func (r redactor) guard(target rollout.Target) rollout.Target {
	observe, logs := target.Observe, target.Logs
	target.Observe = func(ctx context.Context) (rollout.Verdict, error) {
		verdict, err := observe(ctx)
		verdict.Cause, verdict.Events = r.redact(verdict.Cause), r.redactAll(verdict.Events)
		for i, task := range verdict.FailedTasks {
			verdict.FailedTasks[i].Reason = r.redact(task.Reason)
		}
		return verdict, err
	}
	target.Logs = func(ctx context.Context, failed rollout.FailedTask) ([]string, error) {
		lines, err := logs(ctx, failed)
		return r.redactAll(lines), err
	}
	return target
}
