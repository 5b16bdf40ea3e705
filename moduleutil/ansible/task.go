package ansible

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/mask"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

// Task is one run of a module. Its methods are safe for concurrent use.
type Task struct {
	name         string
	checkMode    bool
	showDiff     bool
	noLog        bool
	async        bool
	isRegistered bool
	strictCheck  bool
	invocation   invocationRule
	progressPath string
	spec         *argspec.Spec
	files        *controllerFiles
	given        *pyvalue.Dict
	// shared is nil unless the task is an item of a for_each.
	shared *sharedState
	// place and resource come from [Placed] and [Targeted].
	place, resource string
	validated       argspec.Result
	changed         atomic.Bool

	mu       sync.Mutex
	warnings []string
	faults   []error
	hidden   []string
	// vaulted is the part of hidden that came from Ansible Vault.
	vaulted      []string
	fields       map[string]func() any
	lastProgress string
	predictions  predictions
	// documents hold environment variables. They are searched only when something must be masked.
	documents []any
	changes   [][2]any
	mask      *mask.Masker
	// maskerOfAllItems takes the place of mask once all the items of a for_each have ended.
	maskerOfAllItems func() *mask.Masker
}

// Name returns the module's name as the task spelt it.
func (t *Task) Name() string { return t.name }

// CheckMode reports whether the task runs under --check.
func (t *Task) CheckMode() bool { return t.checkMode }

// Diff reports whether the task runs under --diff.
func (t *Task) Diff() bool { return t.showDiff }

// Given reports whether the task itself sets an option, under any of these
// names. It tells a default that was spelt out from one that was filled in.
func (t *Task) Given(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return t.given.Get(name) != nil })
}

// GivenAsNull reports whether the task has any of the options with a null, as an unset variable leaves it.
func (t *Task) GivenAsNull(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return t.given.Has(name) && t.given.Get(name) == nil })
}

// Warn adds a warning to the result, once.
func (t *Task) Warn(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if warning := fmt.Sprintf(format, args...); !slices.Contains(t.warnings, warning) {
		t.warnings = append(t.warnings, warning)
	}
}

// Unmet handles something that the task needs and that is not so yet, such as
// a network that it names. A real run gets err back. In check mode an earlier
// task may have been about to see to it, so Unmet warns and returns nil, and
// the module goes on to predict a change. Under strict_check it returns err there too.
func (t *Task) Unmet(err error) error {
	if !t.checkMode || t.strictCheck {
		return err
	}
	t.Warn("%v; a real run fails here unless an earlier task changes that", err)
	return nil
}

// Hide keeps secrets that came from a file or a service, in any form, out of messages,
// warnings, diffs, progress and failures. The return values of a success may hold them.
func (t *Task) Hide(secrets ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hidden, t.mask = append(t.hidden, secrets...), nil
}

// HideVaulted is [Task.Hide] for what came from a file under Ansible Vault.
func (t *Task) HideVaulted(secrets ...string) {
	t.Hide(secrets...)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.vaulted = append(t.vaulted, secrets...)
}

// VaultedIn returns the texts of a document that hold something vaulted. A later task that reads no files can hide them in turn.
func (t *Task) VaultedIn(document any) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.vaulted) == 0 {
		return nil
	}
	return mask.Thorough(mask.Sources{Secrets: t.vaulted}).TextsWithSecrets(diff.Plain(document))
}

// WithoutVaulted returns a copy of a document in which what came from Ansible Vault is masked.
func (t *Task) WithoutVaulted(document any) any {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.vaulted) == 0 {
		return document
	}
	return mask.Thorough(mask.Sources{Secrets: t.vaulted}).Value(diff.Plain(document))
}

// NoteVariables gives the runner documents, such as a spec, whose env and environment keys hold
// variables to mask. It finds those in the options and in the plan's Before, After and Result by itself.
func (t *Task) NoteVariables(documents ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.documents, t.mask = append(t.documents, documents...), nil
}

// Mask hides secrets in what a container printed. Call it before cutting the text: half a secret is not found.
func (t *Task) Mask(text string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.masker().Text(text)
}

// maskSources returns all that the task knows of secrets.
func (t *Task) maskSources() mask.Sources {
	sources := mask.Sources{Secrets: slices.Concat(t.validated.Secrets, t.hidden), Documents: slices.Clip(t.documents), Changes: t.changes}
	for _, options := range []*pyvalue.Dict{t.given, t.validated.Values} {
		if options != nil {
			sources.Documents = append(sources.Documents, pyvalue.Plain(options))
		}
	}
	return sources
}

func (t *Task) masker() *mask.Masker {
	if t.maskerOfAllItems != nil {
		return t.maskerOfAllItems()
	}
	if t.mask == nil {
		t.mask = mask.Thorough(t.maskSources())
	}
	return t.mask
}

// notePlan gives the masker what a plan holds.
func (t *Task) notePlan(plan *Plan) {
	t.NoteVariables(plan.Before, plan.After, plan.Result)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.changes = [][2]any{{plan.Before, plan.After}}
}

// HideResult keeps Ansible from printing the result of a success, as no_log does, because it holds a secret
// that the task asked for. The result can still be registered. It fails where that cannot be had.
func (t *Task) HideResult() error {
	if t.async && !t.noLog {
		return errors.New("the result holds a secret, which async would print: give the task no_log: true")
	}
	t.Report(hiddenResultKey, func() any { return true })
	return nil
}

// Output is [Task.Mask] for what a command that succeeded has printed. A playbook that registers
// it may save it, so that gets it unchanged, and the result is hidden if it holds a secret.
func (t *Task) Output(text string) string {
	masked := t.Mask(text)
	if masked != text && t.isRegistered && t.HideResult() == nil {
		return text
	}
	return masked
}

// Report adds a return value that is read when the task ends, however it ends.
func (t *Task) Report(key string, value func() any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fields[key] = value
}

// Progress shows a line to the user during a long wait, if the action plugin
// is listening and the line is new.
func (t *Task) Progress(line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.progressPath == "" || line == t.lastProgress {
		return
	}
	t.lastProgress = line
	// Progress is a courtesy: failing to show it must not fail the task.
	file, err := os.OpenFile(t.progressPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	_, _ = fmt.Fprintln(file, t.masker().Text(line))
	_ = file.Close()
}
