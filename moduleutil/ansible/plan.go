package ansible

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Plan is what a module found and what it wants done.
type Plan struct {
	// Before and After are the normalised states that --diff compares; nil means absent.
	// They must hold no secret but in environment variables, which the runner masks.
	Before, After any
	// DiffKeys, if not nil, makes the result have a diff even when nothing changed,
	// and holds the keys that it has beside before and after. [Task.Diff] tells when to set it.
	// Fields under its own before and after are shown even if they do not differ.
	DiffKeys map[string]any
	// Result points to the struct whose JSON fields are the module's return values.
	// It starts as a prediction, which check mode reports, and the steps correct it.
	// A failure returns only the fields with the tag failure:"keep", and no environment.
	Result any
	// Failed, if set, corrects Result when the task has failed, for whatever cause.
	// Without it, a task that its checks refuse returns no Result.
	Failed func(cause error)
	// Exclusive is for a write that the service would happily do twice, such as
	// registering a revision. The runner then plans and applies under a lock on the
	// resource (see [Targeted]), so that copies of the task on one machine do it once between them.
	Exclusive bool
	// Serial is for a plan that also writes to what other resources share, such as a service
	// that uses two secrets. The items of a for_each make and apply such plans one at a time.
	Serial bool
	// Last, if set, tidies up once the steps have run or failed, and under for_each once those of all items have.
	// It may write, and cannot fail the task. Check mode, a refusal and a signal skip it.
	Last func(context.Context)
	// Reversal, if set, is how the item goes back under rollback_together.
	Reversal *Reversal

	isApplied bool
	checks    []func(context.Context) error
	steps     []step
}

type step struct {
	doing    string
	writes   bool
	mayWrite bool
	run      func(context.Context) error
	rescue   func(context.Context, error) error
	// parts are the steps of [Plan.Together].
	parts []step
}

// Do adds a step that changes something. A plan without one reports no change.
// A failure is reported as "doing: cause", so doing names the action and its
// object: "updating ECS service web in cluster prod".
func (p *Plan) Do(doing string, run func(context.Context) error) {
	p.steps = append(p.steps, step{doing: doing, writes: true, run: run})
}

// Await adds a step that only waits or reads. It is no change, and check mode skips it.
func (p *Plan) Await(doing string, run func(context.Context) error) {
	p.steps = append(p.steps, step{doing: doing, run: run})
}

// Supervise adds a step that waits, and may have to write to keep going what it waits for.
// It is a change only if it does write, and check mode skips it.
func (p *Plan) Supervise(doing string, run func(context.Context) error) {
	p.steps = append(p.steps, step{doing: doing, mayWrite: true, run: run})
}

// Together makes one step of those that add adds. A signal does not come between them:
// once the first has begun, they go on for a grace period, and a failure is rescued as usual.
// After a kill, the next plan must be able to see what is left to do.
func (p *Plan) Together(add func()) {
	first := len(p.steps)
	add()
	parts := slices.Clone(p.steps[first:])
	p.steps = append(p.steps[:first], step{parts: parts, writes: slices.ContainsFunc(parts, func(s step) bool { return s.writes })})
}

// Rescue says what to do if the step added last fails, such as putting the old
// resource back. It may write, also after a signal. The task still fails, with the error that rescue
// returns, which should wrap cause and say what became of the resource.
func (p *Plan) Rescue(rescue func(ctx context.Context, cause error) error) {
	p.steps[len(p.steps)-1].rescue = rescue
}

// Changes reports whether the plan has a step that changes something.
func (p *Plan) Changes() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.writes })
}

// apply runs the steps. It calls unlock after the last that writes, so that no lock is held through the wait.
func (t *Task) apply(ctx context.Context, plan *Plan, unlock func()) error {
	if t.checkMode {
		t.changed.Store(plan.Changes())
		return nil
	}
	plan.isApplied = true
	waits := len(plan.steps)
	for waits > 0 && !plan.steps[waits-1].writes {
		waits--
	}
	if err := t.runAll(ctx, plan.steps[:waits]); err != nil {
		return err
	}
	unlock()
	return t.runAll(ctx, plan.steps[waits:])
}

func (t *Task) runLast(ctx context.Context, plan *Plan) {
	if plan == nil || plan.Last == nil || !plan.isApplied || ctx.Err() != nil {
		return
	}
	if err := recoverPanic(func() error { plan.Last(context.WithValue(ctx, writerKey{}, t)); return nil }); err != nil {
		t.Warn("%v", err)
	}
}

func (t *Task) runAll(ctx context.Context, steps []step) error {
	for _, step := range steps {
		if len(step.parts) > 0 && ctx.Err() != nil { // Nothing has begun, so there is nothing to rescue.
			return fmt.Errorf("%s: %w", step.parts[0].doing, context.Cause(ctx))
		}
		err := t.run(ctx, step)
		if err == nil {
			continue
		}
		if step.rescue != nil {
			unbroken, cancel := WithGracePeriod(context.WithValue(ctx, writerKey{}, t))
			err = cmp.Or(step.rescue(unbroken, err), err)
			cancel()
		}
		if step.run == nil {
			return err
		}
		return fmt.Errorf("%s: %w", step.doing, err)
	}
	return nil
}

func (t *Task) run(ctx context.Context, step step) error {
	switch {
	case step.run == nil:
		unbroken, cancel := WithGracePeriod(ctx)
		defer cancel()
		return t.runAll(unbroken, step.parts)
	case step.mayWrite:
		return step.run(context.WithValue(ctx, writerKey{}, t))
	case !step.writes:
		return step.run(ctx)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	err := step.run(context.WithValue(ctx, writerKey{}, t))
	if err == nil {
		t.changed.Store(true)
	}
	return err
}

type writerKey struct{}

// Bookkeeping returns a context whose writes are no change, such as one to the record of a release.
// It permits no write that ctx does not.
func Bookkeeping(ctx context.Context) context.Context {
	if ctx.Value(writerKey{}) == nil {
		return ctx
	}
	return context.WithValue(ctx, writerKey{}, "no task is changed by it")
}

// PermitWrite fails unless ctx belongs to a [Plan.Do] step. API clients ask
// before every writing call, so nothing can write while planning or in check mode, nor after a signal.
func PermitWrite(ctx context.Context, call string) error {
	if ctx.Value(writerKey{}) == nil {
		return fmt.Errorf("refusing to call %s outside a step that may write", call)
	}
	return context.Cause(ctx)
}

// Wrote records that a writing call went through. API clients call it, so that
// a step that fails halfway still reports changed.
func Wrote(ctx context.Context) {
	if task, ok := ctx.Value(writerKey{}).(*Task); ok {
		task.changed.Store(true)
	}
}
