package aws

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"os"
	"strconv"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go/middleware"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/wait"
)

// Throttling always passes, so it gets more tries than a fault that may not.
const (
	throttleAttempts = 10
	faultAttempts    = 5
)

// retrySettings is aws_config.retries.
type retrySettings struct {
	Retries  *int   `arg:"max_attempts"`
	Attempts *int   `arg:"total_max_attempts"`
	Mode     string `arg:"mode" choices:"legacy,standard,adaptive" env:"AWS_RETRY_MODE"`
}

// attempts returns the number of tries that the user chose, or 0.
func (r retrySettings) attempts() int {
	switch {
	case r.Attempts != nil:
		return max(*r.Attempts, 1)
	case r.Retries != nil:
		return max(*r.Retries, 0) + 1
	}
	attempts, _ := strconv.Atoi(os.Getenv("AWS_MAX_ATTEMPTS"))
	return max(attempts, 0)
}

func newRetryer(ctx context.Context, settings retrySettings, pacer *wait.Pacer) awssdk.Retryer {
	chosen := settings.attempts()
	standard := func(o *retry.StandardOptions) {
		o.MaxAttempts = cmp.Or(chosen, throttleAttempts)
		if chosen == 0 && pacer != nil { // The pacer says when to give up.
			o.MaxAttempts = math.MaxInt32
		}
		o.RateLimiter = ratelimit.None // The budget is for long-lived clients.
		o.Retryables = []retry.IsErrorRetryable{retry.IsErrorRetryableFunc(func(err error) awssdk.Ternary {
			return awssdk.BoolTernary(!errors.As(err, new(uncertainError)) && isTransient(err))
		})}
		backoff := retry.NewStandard()
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, err error) (time.Duration, error) {
			if chosen == 0 && attempt >= faultAttempts && !isThrottled(err) {
				return 0, err
			}
			if pacer != nil && isThrottled(err) && pacer.IsWorthRetrying(ctx) { // The next try waits its turn.
				return 0, nil
			}
			if pacer != nil && isThrottled(err) {
				return 0, err
			}
			pause, err := backoff.RetryDelay(attempt, err)
			if err != nil {
				return 0, err
			}
			return 0, wait.Sleep(ctx, pause) // On our clock, which tests replace.
		})
	}
	if settings.Mode == "adaptive" {
		return retry.NewAdaptiveMode(func(o *retry.AdaptiveModeOptions) { o.StandardOptions = append(o.StandardOptions, standard) })
	}
	return retry.NewStandard(standard)
}

// keepPace has each try wait its turn, before it is signed.
func keepPace(pacer *wait.Pacer) func(*middleware.Stack) error {
	return func(stack *middleware.Stack) error {
		if _, retries := stack.Finalize.Get("Retry"); pacer == nil || !retries {
			return nil
		}
		return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("LongshorePace", func(
			ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
		) (out middleware.FinalizeOutput, metadata middleware.Metadata, err error) {
			done, err := pacer.Turn(ctx)
			if err != nil {
				return out, metadata, err
			}
			out, metadata, err = next.HandleFinalize(ctx, in)
			done(err != nil && isThrottled(err))
			return out, metadata, err
		}), "Retry", middleware.After)
	}
}

func isThrottled(err error) bool {
	// The SDK counts LimitExceededException as throttling; in these services it is a quota.
	return retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool() && !Is(err, "LimitExceededException")
}

func isTransient(err error) bool {
	switch {
	case Is(err, "LimitExceededException"), Is(err, "ExpiredToken"), Is(err, "InvalidToken"):
		return false
	case errors.As(err, new(brokenReplyError)), errors.Is(err, io.ErrUnexpectedEOF):
		return true
	}
	return retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool()
}

// An uncertainError ends a call that may or may not have taken effect.
type uncertainError struct{ error }

func (e uncertainError) Unwrap() error { return e.error }

// guardAttempt sees one try of a write through, and stops a retry that could repeat its effect.
func guardAttempt(
	ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
) (middleware.DeserializeOutput, middleware.Metadata, error) {
	task := ctx
	writes := isWrite(middleware.GetOperationName(ctx)) && ctx.Err() == nil
	if writes { // Cut off by a signal, its outcome would be unknown.
		var cancel context.CancelFunc
		ctx, cancel = ansible.WithGracePeriod(ctx)
		defer cancel()
	}
	out, metadata, err := next.HandleDeserialize(ctx, in)
	var network *net.OpError
	neverSent := errors.As(err, &network) && network.Op == "dial"
	uncertain := err != nil && isTransient(err) && !isThrottled(err) && !neverSent
	if writes && uncertain && task.Err() != nil { // No retry will settle it, and it may have gone through.
		ansible.Wrote(task)
	}
	if call := exchangeOf(ctx); uncertain && call != nil && call.once {
		err = uncertainError{err}
	}
	return out, metadata, err
}
