package ansible

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// stopGrace is how long work that must not be left half done may go on after a signal.
	stopGrace = 30 * time.Second
	// abandonDelay is how long work that can be abandoned gets to say what it was doing.
	abandonDelay = 500 * time.Millisecond
	// heartbeat is how often a task finds out whether Ansible is still there.
	heartbeat = 200 * time.Millisecond
)

// WithGracePeriod returns a context that a signal ends only after a grace period. The runner gives one
// to [Plan.Together] and [Plan.Rescue]; API clients use one for a write that is on its way.
func WithGracePeriod(ctx context.Context) (context.Context, context.CancelFunc) {
	unbroken, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-time.After(stopGrace):
			cancel(context.Cause(ctx))
		case <-unbroken.Done():
		}
	})
	return unbroken, func() {
		stop()
		cancel(nil)
	}
}

// runUntilCancelled runs work that does not write, and gives up on it soon after ctx ends.
// A read from a pipe, or a program that waits for a passphrase, cannot be cancelled.
func runUntilCancelled[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		done <- recoverPanic(func() (err error) {
			result, err = work()
			return err
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(abandonDelay):
		return none, abandonedError{context.Cause(ctx)}
	}
}

type abandonedError struct{ error }

func (e abandonedError) Error() string { return "waiting for input: " + e.error.Error() }
func (e abandonedError) Unwrap() error { return e.error }

var errControllerLost = errors.New("interrupted: the connection to Ansible was lost")

// watchController returns a context that ends when nobody reads the output any more. Over SSH no signal
// arrives when Ansible is interrupted or the connection drops; only a write shows it. Ansible ignores the spaces.
func watchController(ctx context.Context, output io.Writer) (_ context.Context, finished func()) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // Or Go would exit at the write, with work half done.
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for beats := time.Tick(heartbeat); ; {
			select {
			case <-ctx.Done():
				return
			case <-beats:
			}
			if _, err := io.WriteString(output, " "); err != nil {
				cancel(errControllerLost)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
