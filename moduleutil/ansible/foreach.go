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

// ForEachOptions are the options with which any module works on many items in one task. They are the runner's.
type ForEachOptions struct {
	// Items to work on, each a dict of this module's options that is laid over the task's others, so a required
	// option may be in the items. They run side by side in one process, and `results` has each one's own result.
	ForEach []map[string]any `arg:"for_each"`
	// How many items of `for_each` run at a time, waits included; 256 at most.
	Concurrency int `arg:"concurrency" default:"32"`
	// Whether an item's failure keeps further items of `for_each` from starting. Those under way finish.
	StopOnFailure bool `arg:"stop_on_failure" default:"false"`
}

var forEachKeys = []string{"for_each", "concurrency", "stop_on_failure"}

// Partial is an options struct whose task writes only a part of its [Targeted] resource, such as one revision of a family.
type Partial interface {
	Part() string
}

// item is one whole run of the module.
type item[O any] struct {
	task    *Task
	options O
	// name says which item it is, in messages and diffs.
	name  string
	noLog bool
}

// splitForEach takes the runner's options out of args. ForEach stays nil: the items keep the form in which they came.
func splitForEach(name string, args *pyvalue.Dict) (rest *pyvalue.Dict, forEach ForEachOptions, items any, err error) {
	if !slices.ContainsFunc(forEachKeys, args.Has) {
		return args, forEach, nil, nil
	}
	rest, given := &pyvalue.Dict{}, map[string]any{}
	for key, value := range args.All() {
		switch {
		case !slices.Contains(forEachKeys, key):
			rest.Set(key, value)
		case key != "for_each" && value != nil:
			given[key] = pyvalue.Plain(value)
		}
	}
	forEach, err = argspec.Decode[ForEachOptions](name, given)
	switch {
	case err != nil:
	case forEach.Concurrency < 1 || forEach.Concurrency > maxConcurrency:
		err = fmt.Errorf("concurrency must be from 1 to %d, not %d", maxConcurrency, forEach.Concurrency)
	case args.Has("for_each") && args.Get("for_each") == nil: // An unset variable must not make the task act on its own options.
		err = errors.New("for_each must be a list of dicts, not null; an empty list does nothing")
	}
	return rest, forEach, args.Get("for_each"), err
}

func (m Module[O]) runForEach(ctx context.Context, spec *argspec.Spec, base *pyvalue.Dict, forEach ForEachOptions, given any) (Payload, error) {
	items, err := m.validateItems(ctx, spec, base, given, forEach.Concurrency)
	if err != nil {
		return nil, err
	}
	results, restricted := make([]Payload, len(items)), make([]Payload, len(items))
	var next atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range min(forEach.Concurrency, len(items)) {
		workers.Go(func() {
			for ctx.Err() == nil && (!forEach.StopOnFailure || !failed.Load()) {
				i := int(next.Add(1)) - 1
				if i >= len(items) {
					return
				}
				results[i], restricted[i] = m.performItem(ctx, items[i])
				items[i].task = nil
				if results[i].Failed() {
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	if failed.Load() || int(next.Load()) < len(items) {
		results = restricted
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.name
		if item.noLog && results[i] != nil { // Ansible hides an entry of results only if that says so itself.
			results[i]["_ansible_no_log"] = true
		}
	}
	return combineResults(names, results, context.Cause(ctx)), nil
}

// performItem returns the item's result, and what of it a task that fails may show.
func (m Module[O]) performItem(ctx context.Context, it item[O]) (result, restricted Payload) {
	result, plan := m.perform(ctx, it.task, it.options)
	delete(result, "invocation") // Nearly the same for all, and most of each.
	if result.Failed() {
		return result, result
	}
	restricted = it.task.restrictedPayload(plan, result)
	if news, found := result[predictionsKey]; found {
		restricted[predictionsKey] = news
	}
	return result, restricted
}

// validateItems returns the items, or the faults of all of them.
func (m Module[O]) validateItems(ctx context.Context, spec *argspec.Spec, base *pyvalue.Dict, given any, concurrency int) ([]item[O], error) {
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
	shared := &sharedState{pacer: wait.NewPacer(), concurrency: min(concurrency, len(list))}
	items, writers := make([]item[O], len(list)), map[[3]string]int{}
	var faults refusals
	for i, entry := range list {
		task := m.newTask()
		task.shared = shared
		args, err := itemArgs(spec, base, entry)
		var options O
		if err == nil {
			options, err = m.options(ctx, task, spec, args)
		}
		if err == nil {
			err = joinFaults(task.refusals()...)
		}
		items[i] = item[O]{task, options, fmt.Sprintf("for_each[%d]", i), task.noLog}
		if err != nil {
			faults.add(task.payload(nil, err)["msg"].(string), items[i].name)
			continue
		}
		if task.resource == "" {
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
		if slices.Contains(forEachKeys, key) || strings.HasPrefix(key, "_ansible_") {
			return nil, fmt.Errorf("%s belongs to the task, not to an item", key)
		}
		args.Set(key, value)
	}
	return args, nil
}
