package ansible

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/mask"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/wait"
)

const maxConcurrency = 256

// RunnerOptions are the options that every module takes. The runner carries them out.
type RunnerOptions struct {
	// Items to work on, each a dict of this module's options that is laid over the task's others, so a required
	// option may be in the items. They run side by side in one process, and `results` has each one's own result.
	ForEach []map[string]any `arg:"for_each"`
	// How many items of `for_each` run at a time, waits included; 256 at most.
	Concurrency int `arg:"concurrency" default:"32"`
	// Whether an item's failure keeps further items of `for_each` from starting. Those under way finish.
	StopOnFailure bool `arg:"stop_on_failure" default:"false"`
	// Whether all items of `for_each` go back if one fails. It needs `on_failure: rollback`, and implies `stop_on_failure`.
	RollbackTogether bool `arg:"rollback_together" default:"false"`
	// Whether check mode fails where it would otherwise warn that a real run fails, so that a pipeline can gate on it.
	StrictCheck bool `arg:"strict_check" default:"false"`
}

var runnerKeys = []string{"for_each", "concurrency", "stop_on_failure", "rollback_together", "strict_check"}

// Partial is an options struct whose task writes only a part of its [Targeted] resource, such as one revision of a family.
type Partial interface {
	Part() string
}

// item is one whole run of the module.
type item[O any] struct {
	task    *Task
	options O
	// name says which item it is, in messages and diffs.
	name    string
	started bool
	plan    *Plan
	err     error
}

// splitRunnerOptions takes the runner's options out of args. ForEach stays nil: the items keep the form in which they came.
func splitRunnerOptions(name string, args *pyvalue.Dict) (rest *pyvalue.Dict, runner RunnerOptions, items any, err error) {
	if !slices.ContainsFunc(runnerKeys, args.Has) {
		return args, runner, nil, nil
	}
	rest, given := &pyvalue.Dict{}, map[string]any{}
	for key, value := range args.All() {
		switch {
		case !slices.Contains(runnerKeys, key):
			rest.Set(key, value)
		case key != "for_each" && value != nil:
			given[key] = pyvalue.Plain(value)
		}
	}
	runner, err = argspec.Decode[RunnerOptions](name, given)
	switch {
	case err != nil:
	case runner.Concurrency < 1 || runner.Concurrency > maxConcurrency:
		err = fmt.Errorf("concurrency must be from 1 to %d, not %d", maxConcurrency, runner.Concurrency)
	case args.Has("for_each") && args.Get("for_each") == nil: // An unset variable must not make the task act on its own options.
		err = errors.New("for_each must be a list of dicts, not null; an empty list does nothing")
	case runner.RollbackTogether && !args.Has("for_each"):
		err = errors.New("rollback_together needs for_each")
	}
	runner.StopOnFailure = runner.StopOnFailure || runner.RollbackTogether
	return rest, runner, args.Get("for_each"), err
}

func (m Module[O]) runForEach(ctx context.Context, whole *Task, base *pyvalue.Dict, runner RunnerOptions, given any) (Payload, error) {
	items, err := m.validateItems(ctx, whole, base, given, runner)
	if err != nil {
		return nil, err
	}
	var failed atomic.Bool
	sideBySide(items, runner.Concurrency, func(it *item[O]) {
		if it.started = ctx.Err() == nil && (!runner.StopOnFailure || !failed.Load()); !it.started {
			return
		}
		if it.plan, it.err = m.perform(ctx, it.task, it.options); it.err != nil {
			failed.Store(true)
		}
	})
	if runner.RollbackTogether && ctx.Err() == nil {
		settleTogether(ctx, items, runner.Concurrency)
	}
	sideBySide(items, runner.Concurrency, func(it *item[O]) { it.task.runLast(ctx, it.plan) })
	return resultsOf(ctx, items), nil
}

// sideBySide starts on the items in order, so many at a time.
func sideBySide[O any](items []item[O], concurrency int, work func(*item[O])) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(concurrency, len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				work(&items[i])
			}
		})
	}
	workers.Wait()
}

// resultsOf makes the payload once all items have ended, so that a secret of one is masked in the results of all.
func resultsOf[O any](ctx context.Context, items []item[O]) Payload {
	maskTogether(items)
	taskFails := slices.ContainsFunc(items, func(it item[O]) bool { return !it.started || it.err != nil })
	names, results := make([]string, len(items)), make([]Payload, len(items))
	for i, it := range items {
		names[i] = it.name
		it.task.invocation.wanted = false // Nearly the same for all, and most of each.
		switch {
		case !it.started:
			continue
		case taskFails && it.err == nil:
			results[i] = it.task.restrictedPayload(it.plan)
		default:
			results[i] = it.task.finish(ctx, it.plan, it.err)
		}
		if it.task.noLog { // Ansible hides an entry of results only if that says so itself.
			results[i]["_ansible_no_log"] = true
		}
	}
	return combineResults(names, results, context.Cause(ctx))
}

// maskTogether has each item mask the secrets of all. A very short one would only garble the others' text, and stays its item's own.
func maskTogether[O any](items []item[O]) {
	isShort := func(secret string) bool { return len(secret) < mask.ShortestValue }
	maskers := map[string]*mask.Masker{}
	for _, it := range items {
		it.task.maskerOfAllItems = func() *mask.Masker {
			own := slices.DeleteFunc(slices.Concat(it.task.validated.Secrets, it.task.hidden), func(secret string) bool { return !isShort(secret) })
			key := strings.Join(own, "\x00")
			if maskers[key] == nil {
				var all mask.Sources
				for _, other := range items {
					all.Add(other.task.maskSources())
				}
				all.Secrets = append(slices.DeleteFunc(all.Secrets, isShort), own...)
				maskers[key] = mask.Thorough(all)
			}
			return maskers[key]
		}
	}
}

// validateItems returns the items, or the faults of all of them.
func (m Module[O]) validateItems(ctx context.Context, whole *Task, base *pyvalue.Dict, given any, runner RunnerOptions) ([]item[O], error) {
	if text, isText := given.(string); isText && strings.HasPrefix(text, "[") { // As `ansible -a` gives it.
		var err error
		if given, err = pyvalue.ParseJSON(text); err != nil {
			return nil, fmt.Errorf("reading for_each as JSON: %w", err)
		}
	}
	list, isList := given.([]any)
	if !isList {
		return nil, fmt.Errorf("for_each must be a list of dicts, not %s", pyvalue.TypeName(given))
	}
	spec := argspec.For[O]()
	shared := &sharedState{pacer: wait.NewPacer(), concurrency: min(runner.Concurrency, len(list)), rollsBackTogether: runner.RollbackTogether}
	items, writers := make([]item[O], len(list)), map[[3]string]int{}
	var faults refusals
	for i, entry := range list {
		task := m.newTask()
		task.shared, task.files, task.strictCheck = shared, whole.files, runner.StrictCheck
		args, err := itemArgs(spec, base, entry)
		var options O
		if err == nil {
			options, err = m.options(ctx, task, spec, args)
		}
		if err == nil {
			err = joinFaults(append(task.refusals(), checkReversible(task, options))...)
		}
		items[i] = item[O]{task: task, options: options, name: fmt.Sprintf("for_each[%d]", i), err: err}
		if err != nil || task.resource == "" {
			continue
		}
		resource := mask.Exact(task.validated.Secrets).Text(task.resource)
		items[i].name += " (" + resource + ")"
		target := [3]string{task.place, task.resource, partOf(options)}
		if first, taken := writers[target]; taken {
			faults.add(fmt.Sprintf("for_each[%d] and for_each[%d] would both write %s", first, i, resource))
		}
		writers[target] = i
	}
	if slices.ContainsFunc(items, func(it item[O]) bool { return it.err != nil }) {
		maskTogether(items)
	}
	for _, it := range items {
		if it.err != nil {
			faults.add(it.task.payload(nil, it.err)["msg"].(string), it.name)
		}
	}
	if faults != nil {
		return nil, errors.New("no item was run: " + faults.String())
	}
	return items, nil
}

func partOf(options any) string {
	if partial, ok := options.(Partial); ok {
		return partial.Part()
	}
	return ""
}

// itemArgs returns an item's options with those of the task that it does not give, under any of their names.
func itemArgs(spec *argspec.Spec, base *pyvalue.Dict, entry any) (*pyvalue.Dict, error) {
	own, isDict := entry.(*pyvalue.Dict)
	if !isDict {
		return nil, fmt.Errorf("an item must be a dict of options, not %s", pyvalue.TypeName(entry))
	}
	var replaced []string
	for _, option := range spec.Options {
		if own.Has(option.Name) || slices.ContainsFunc(option.Aliases, own.Has) {
			replaced = append(append(replaced, option.Name), option.Aliases...)
		}
	}
	args := &pyvalue.Dict{}
	for key, value := range base.All() {
		if !slices.Contains(replaced, key) {
			args.Set(key, value)
		}
	}
	for key, value := range own.All() {
		if slices.Contains(runnerKeys, key) || strings.HasPrefix(key, "_ansible_") {
			return nil, fmt.Errorf("%s belongs to the task, not to an item", key)
		}
		args.Set(key, value)
	}
	return args, nil
}
