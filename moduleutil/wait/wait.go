// Package wait is the one poll loop: it starts fast, backs off, and has a deadline.
//
//	err := wait.Poll{Timeout: time.Minute}.Until(ctx, func(ctx context.Context) (bool, error) {
//		service, err := findService(ctx)
//		return service == nil, err
//	})
//
// Time comes from the context's [Clock], so a test can run a long wait at once.
package wait

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// ErrTimeout is in the error of a wait that reached its deadline.
var ErrTimeout = errors.New("timed out")

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 5 * time.Second
)

// Poll says how long to wait and how often to look.
type Poll struct {
	Timeout time.Duration
	// MaxPause caps the back-off. It defaults to five seconds.
	MaxPause time.Duration
}

// An outageError is a failure of the service or the network that is likely to pass.
type outageError struct{ error }

func (e outageError) Unwrap() error { return e.error }

// Outage marks a call's error as one that is likely to pass, such as HTTP 500 or a refused connection.
// API clients mark it when their own retries are used up, and [Poll.Until] then looks again.
func Outage(err error) error { return outageError{err} }

// IsOutage reports whether err was marked by [Outage].
func IsOutage(err error) bool { return errors.As(err, new(outageError)) }

// Until calls look until it reports done or fails. It looks at once, and a last time at the deadline.
// An [Outage] is no failure before the deadline. One that lasts until then is returned
// in place of [ErrTimeout], since the outcome is unknown.
func (p Poll) Until(ctx context.Context, look func(context.Context) (done bool, err error)) error {
	deadline := Now(ctx).Add(p.Timeout)
	maxPause := cmp.Or(max(p.MaxPause, 0), longestPause)
	for pause := min(firstPause, maxPause); ; pause = min(pause*3/2, maxPause) {
		done, err := look(ctx)
		if !IsOutage(err) && (done || err != nil) {
			return err
		}
		left := deadline.Sub(Now(ctx))
		switch {
		case left <= 0 && err != nil:
			return fmt.Errorf("%w (still so at the deadline of %s)", err, p.Timeout)
		case left <= 0:
			return fmt.Errorf("%w after %s", ErrTimeout, p.Timeout)
		}
		if err := Sleep(ctx, min(pause, left)); err != nil {
			return err
		}
	}
}

// Retry calls try until it succeeds or fails in a way that will not pass.
// At the deadline it returns the last error, since that may be a lasting mistake.
func (p Poll) Retry(ctx context.Context, willPass func(error) bool, try func(context.Context) error) error {
	var last error
	err := p.Until(ctx, func(ctx context.Context) (bool, error) {
		last = try(ctx)
		return last == nil || !willPass(last), nil
	})
	if errors.Is(err, ErrTimeout) {
		return fmt.Errorf("%w (kept trying for %s)", last, p.Timeout)
	}
	return cmp.Or(err, last)
}

// Seconds converts an option's value to a duration.
func Seconds(count int) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60
	return time.Duration(min(int64(count), century)) * time.Second
}
