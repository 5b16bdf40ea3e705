// Package ansible speaks Ansible's module protocol and runs a module's plan.
//
// A module looks and decides; the runner acts:
//
//	var Module = ansible.Module[options]{Name: "greeting", Plan: plan}
//
//	func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
//		current, err := read(ctx, opts.Name)
//		if err != nil {
//			return nil, fmt.Errorf("reading greeting %s: %w", opts.Name, err)
//		}
//		plan := &ansible.Plan{Before: current, After: opts.wanted(), Result: &result{}}
//		if !diff.Equal(plan.Before, plan.After) {
//			plan.Do("updating greeting "+opts.Name, func(ctx context.Context) error { return write(ctx, opts) })
//		}
//		return plan, nil
//	}
//
// Check mode, --diff and changed all come from the plan, so they cannot
// disagree with a real run.
package ansible

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

// Module is an Ansible module whose options are declared by the struct O.
type Module[O any] struct {
	Name string
	// OldNames are other names under which playbooks call the module.
	OldNames []string
	// Validate, if set, refuses what is wrong with the options whatever the state of the service. It makes no
	// call and reads only files that the options name. Every run calls it first, and a for_each does
	// so for all its items before any runs. It may keep what it has parsed in unexported fields of the options.
	// An error ends the task at once; after a fault given to [Task.Refuse], Plan still runs to find others.
	Validate func(task *Task, options *O) error
	// Plan reads the world and says how to change it. It must not write.
	Plan func(ctx context.Context, task *Task, options O) (*Plan, error)
}

// Run runs the module on the arguments that open yields. Whatever happens, a
// panic or the end of ctx included, it returns a valid and masked payload.
func (m Module[O]) Run(ctx context.Context, open func() (io.ReadCloser, error)) (payload Payload) {
	task := m.newTask()
	err := recoverPanic(func() error {
		args, err := readArgs(ctx, open)
		if err != nil {
			return err
		}
		spec := argspec.For[O]()
		task.files = controllerFilesOf(args)
		args, runner, items, err := splitRunnerOptions(m.Name, args)
		if err != nil {
			return err
		}
		if task.files.listing { // The real run reports whatever is wrong.
			if items != nil {
				_, _ = m.validateItems(ctx, task, args, items, runner)
			} else {
				_, _ = m.options(ctx, task, spec, args)
			}
			payload = Payload{filesResultKey: task.files.read}
			return context.Cause(ctx)
		}
		if items != nil {
			payload, err = m.runForEach(ctx, task, args, runner, items)
			return err
		}
		task.strictCheck = runner.StrictCheck
		options, err := m.options(ctx, task, spec, args)
		if err != nil {
			return err
		}
		plan, err := m.perform(ctx, task, options)
		task.runLast(ctx, plan)
		payload = task.finish(ctx, plan, err)
		return nil
	})
	if err != nil {
		return task.finish(ctx, nil, err)
	}
	return payload
}

func (m Module[O]) newTask() *Task {
	return &Task{name: m.Name, fields: map[string]func() any{}, predictions: predictions{added: map[string]any{}}}
}

// options returns the task's options, checked against the spec and by the module.
func (m Module[O]) options(ctx context.Context, task *Task, spec *argspec.Spec, args *pyvalue.Dict) (O, error) {
	var options O
	err := task.validate(spec, args)
	if err == nil {
		options, err = argspec.Bind[O](spec, task.validated.Values)
	}
	if err != nil {
		return options, err
	}
	task.identify(options)
	validated, err := runUntilCancelled(ctx, func() (O, error) { return m.validated(task, options) })
	if err != nil {
		err = joinFaults(append(task.refusals(), err)...)
	}
	return validated, err
}

func (m Module[O]) validated(task *Task, options O) (_ O, err error) {
	if m.Validate != nil {
		err = m.Validate(task, &options)
	}
	if connection, ok := any(options).(ConnectionValidator); ok && err == nil {
		err = connection.ValidateConnection(task)
	}
	return options, err
}

// ConnectionValidator is an options struct that embeds a family's connection options, which check themselves.
type ConnectionValidator interface {
	ValidateConnection(*Task) error
}

func (m Module[O]) perform(ctx context.Context, task *Task, options O) (plan *Plan, err error) {
	err = recoverPanic(func() (err error) {
		plan, err = m.converge(ctx, task, options)
		return err
	})
	return plan, err
}

func (t *Task) finish(ctx context.Context, plan *Plan, err error) (payload Payload) {
	if err != nil && ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)) {
		err = fmt.Errorf("%w (%w)", err, context.Cause(ctx))
	}
	if unprintable := recoverPanic(func() error { payload = t.payload(plan, err); return nil }); unprintable != nil {
		t.documents, t.changes, t.mask, t.maskerOfAllItems = nil, nil, nil, nil // One of them may be what has no JSON form.
		return t.payload(nil, errors.Join(err, unprintable))
	}
	return payload
}

// converge plans, checks and applies, and starts over after a [Conflict].
func (m Module[O]) converge(ctx context.Context, task *Task, options O) (plan *Plan, err error) {
	err = RetryOnConflict(ctx, func(ctx context.Context) (err error) {
		var release func()
		plan, release, err = m.planUnderLock(ctx, task, options)
		defer release()
		if plan == nil {
			return joinFaults(append(task.refusals(), err)...)
		}
		task.notePlan(plan)
		if refusal := plan.check(ctx, task.refusals(), err); refusal != nil {
			if err == nil && plan.Failed == nil {
				plan.Result = nil // It is only a prediction.
			}
			return refusal
		}
		task.warnOfPredictedChange(plan)
		return task.apply(ctx, plan, release)
	})
	return plan, err
}

func (m Module[O]) plan(ctx context.Context, task *Task, options O) (*Plan, error) {
	return runUntilCancelled(ctx, func() (*Plan, error) { return m.Plan(ctx, task, options) })
}

type panicError struct {
	value any
	stack []byte
}

func (e *panicError) Error() string {
	return fmt.Sprintf("internal error, please report it: %v", e.value)
}

// recoverPanic turns a panic into an error. Left alone, its trace would reach the user unmasked.
func recoverPanic(run func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &panicError{value, debug.Stack()}
		}
	}()
	return run()
}
