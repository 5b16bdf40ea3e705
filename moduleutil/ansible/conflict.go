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

type conflictError struct{ error }

func (e conflictError) Unwrap() error { return e.error }

// Conflict marks a step's error as caused by someone else's write since the plan
// was made. The runner then plans again, a few times at most.
func Conflict(err error) error { return conflictError{err} }

// finalError holds an error that starting over has not mended, so that nothing further out starts over again.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// IsConflict reports whether starting over may mend an error.
func IsConflict(err error) bool {
	return errors.As(err, new(conflictError)) && !errors.As(err, new(finalError))
}

// RetryOnConflict calls try, which reads and then writes, and calls it again while its error is [Conflict].
// The runner does so with a whole plan. A step does so itself where a new plan would forget the steps before it.
func RetryOnConflict(ctx context.Context, try func(context.Context) error) error {
	for attempt := 1; ; attempt++ {
		err := try(ctx)
		if !IsConflict(err) {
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
