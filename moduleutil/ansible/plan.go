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
	// They must hold no secret.
	Before, After any
	// DiffKeys, if not nil, makes the result have a diff even when nothing changed,
	// and holds the keys that it has beside before and after. [Task.Diff] tells when to set it.
	// Fields under its own before and after are shown even if they do not differ.
	DiffKeys map[string]any
	// Result points to the struct whose JSON fields are the module's return values.
	// It starts as a prediction, which check mode reports, and the steps correct it.
	Result any
	// Exclusive is for a write that the service would happily do twice, such as
	// registering a revision. The runner then plans and applies under a lock,
	// so that copies of the task on one machine do it once between them.
	Exclusive bool

	steps []step
}

type step struct {
	doing  string
	writes bool
	run    func(context.Context) error
	rescue func(context.Context, error) error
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

// Rescue says what to do if the step added last fails, such as putting the old
// resource back. It may write. The task still fails, with the error that rescue
// returns, which should wrap cause and say what became of the resource.
func (p *Plan) Rescue(rescue func(ctx context.Context, cause error) error) {
	p.steps[len(p.steps)-1].rescue = rescue
}

// Changes reports whether the plan has a step that changes something.
func (p *Plan) Changes() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.writes })
}

func (t *Task) apply(ctx context.Context, plan *Plan) error {
	if t.checkMode {
		t.changed.Store(plan.Changes())
		return nil
	}
	writing := context.WithValue(ctx, writerKey{}, t)
	for _, step := range plan.steps {
		stepCtx := ctx
		if step.writes {
			stepCtx = writing
		}
		if err := step.run(stepCtx); err != nil {
			if step.rescue != nil {
				err = cmp.Or(step.rescue(writing, err), err)
			}
			return fmt.Errorf("%s: %w", step.doing, err)
		}
		if step.writes {
			t.changed.Store(true)
		}
	}
	return nil
}

type writerKey struct{}

// PermitWrite fails unless ctx belongs to a [Plan.Do] step. API clients ask
// before every writing call, so nothing can write while planning or in check mode.
func PermitWrite(ctx context.Context, call string) error {
	if ctx.Value(writerKey{}) == nil {
		return fmt.Errorf("refusing to call %s outside a step that may write", call)
	}
	return nil
}

// Wrote records that a writing call went through. API clients call it, so that
// a step that fails halfway still reports changed.
func Wrote(ctx context.Context) {
	if task, ok := ctx.Value(writerKey{}).(*Task); ok {
		task.changed.Store(true)
	}
}

type staleError struct{ error }

func (e staleError) Unwrap() error { return e.error }

// Stale marks a step's error as caused by someone else's write since the plan
// was made. The runner then plans again, a few times at most.
func Stale(err error) error { return staleError{err} }
