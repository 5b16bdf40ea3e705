package ansible

import (
	"context"
	"errors"
	"fmt"
	"time"

	"longshore.containers/moduleutil/wait"
)

// maxPlans bounds how often work starts over because someone else wrote first.
const maxPlans = 6

type staleError struct{ error }

func (e staleError) Unwrap() error { return e.error }

// Stale marks a step's error as caused by someone else's write since the plan
// was made. The runner then plans again, a few times at most.
func Stale(err error) error { return staleError{err} }

// finalError holds an error that starting over has not mended, so that nothing further out starts over again.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

func isStale(err error) bool {
	return errors.As(err, new(staleError)) && !errors.As(err, new(finalError))
}

// Afresh calls try, which reads and then writes, and calls it again while its error is [Stale].
// The runner does so with a whole plan. A step does so itself where a new plan would forget the steps before it.
func Afresh(ctx context.Context, try func(context.Context) error) error {
	for attempt := 1; ; attempt++ {
		err := try(ctx)
		if !isStale(err) {
			return err
		}
		if attempt == maxPlans {
			return finalError{fmt.Errorf("%w (planned %d times)", err, attempt)}
		}
		if err := wait.Sleep(ctx, 100*time.Millisecond<<attempt); err != nil {
			return err
		}
	}
}
