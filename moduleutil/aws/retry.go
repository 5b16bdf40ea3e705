package aws

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go/middleware"

	"github.com/aws/aws-sdk-go-v2/config"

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

// A retryRule says when a call is tried again, and spaces the tries of a for_each.
// The SDK's calls and the hand-made ones both go through it.
type retryRule struct {
	settings retrySettings
	pacer    *wait.Pacer
	// renewable holds the credentials, if they expire and can be fetched again.
	renewable *awssdk.CredentialsCache
}

// readProfile takes from the profile what neither aws_config nor the environment sets.
func (r *retryRule) readProfile(sources []any) {
	for _, source := range sources {
		profile, isProfile := source.(config.SharedConfig)
		if !isProfile {
			continue
		}
		r.settings.Mode = cmp.Or(r.settings.Mode, string(profile.RetryMode))
		if r.settings.attempts() == 0 && profile.RetryMaxAttempts > 0 {
			r.settings.Attempts = &profile.RetryMaxAttempts
		}
	}
}

func (r *retryRule) renewWhenExpired(ctx context.Context, provider awssdk.CredentialsProvider) {
	if found, err := provider.Retrieve(ctx); err == nil && found.CanExpire {
		r.renewable, _ = provider.(*awssdk.CredentialsCache)
	}
}

func (r *retryRule) newRetryer(ctx context.Context) awssdk.Retryer {
	chosen := r.settings.attempts()
	standard := func(o *retry.StandardOptions) {
		o.MaxAttempts = cmp.Or(chosen, throttleAttempts)
		if chosen == 0 && r.pacer != nil { // The pacer says when to give up.
			o.MaxAttempts = math.MaxInt32
		}
		o.RateLimiter = ratelimit.None // The budget is for long-lived clients.
		o.Retryables = []retry.IsErrorRetryable{retry.IsErrorRetryableFunc(func(err error) awssdk.Ternary {
			return awssdk.BoolTernary(!errors.As(err, new(uncertainError)) && isTransient(err))
		})}
		// The pause is taken here, on the clock that tests replace, so the SDK is told of none.
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, err error) (time.Duration, error) { return 0, r.pause(ctx, attempt, err) })
	}
	if r.settings.Mode == "adaptive" {
		return retry.NewAdaptiveMode(func(o *retry.AdaptiveModeOptions) { o.StandardOptions = append(o.StandardOptions, standard) })
	}
	return retry.NewStandard(standard)
}

// pause waits before the next try, or returns why there is none.
func (r *retryRule) pause(ctx context.Context, attempt int, cause error) error {
	switch throttled := isThrottled(cause); {
	case throttled && r.pacer.IsWorthRetrying(ctx): // The next try waits its turn.
		return nil
	case throttled && r.pacer != nil:
		return cause
	case !throttled && r.settings.attempts() == 0 && attempt >= faultAttempts:
		return cause
	}
	return wait.Sleep(ctx, backoff(attempt))
}

// backoff makes five tries span at least 15 seconds, which is the most that botocore's do.
func backoff(attempt int) time.Duration {
	const firstSeconds, longestSeconds = 0.4, 20
	jitter := 0.95 + 0.2*rand.Float64() //nolint:gosec // It only keeps callers out of step.
	return time.Duration(min(firstSeconds*math.Pow(3, float64(attempt-1))*jitter, longestSeconds) * float64(time.Second))
}

// try makes one try of a call when its turn has come.
func (r *retryRule) try(ctx context.Context, send func() error) error {
	done, err := r.pacer.Turn(ctx)
	if err != nil {
		return err
	}
	err = send()
	done(err != nil && isThrottled(err))
	// A host whose clock is behind takes expired credentials for good ones. The SDK calls STS only to renew them.
	isExpired := Is(err, "ExpiredTokenException") || Is(err, "ExpiredToken") || Is(err, "RequestExpired")
	if isExpired && r.renewable != nil && middleware.GetServiceID(ctx) != "STS" {
		r.renewable.Invalidate()
		return renewableError{err}
	}
	return err
}

// addTo passes each try of an SDK call through [retryRule.try], before it is signed.
func (r *retryRule) addTo(stack *middleware.Stack) error {
	if _, retries := stack.Finalize.Get("Retry"); !retries {
		return nil
	}
	return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("LongshoreTry", func(
		ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
	) (out middleware.FinalizeOutput, metadata middleware.Metadata, err error) {
		err = r.try(ctx, func() (err error) {
			out, metadata, err = next.HandleFinalize(ctx, in)
			return err
		})
		return out, metadata, err
	}), "Retry", middleware.After)
}

// A renewableError is a refusal of expired credentials that the next try fetches anew.
type renewableError struct{ error }

func (e renewableError) Unwrap() error { return e.error }

func isThrottled(err error) bool {
	// The SDK counts LimitExceededException as throttling; in these services it is a quota.
	return retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool() && !Is(err, "LimitExceededException")
}

func isTransient(err error) bool {
	switch {
	case errors.As(err, new(renewableError)):
		return true
	case Is(err, "LimitExceededException"), Is(err, "ExpiredToken"), Is(err, "InvalidToken"), errors.As(err, new(*tls.CertificateVerificationError)):
		return false
	case errors.As(err, new(brokenReplyError)), errors.Is(err, io.ErrUnexpectedEOF):
		return true
	}
	return retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool()
}

// An uncertainError ends a call that may or may not have taken effect.
type uncertainError struct{ error }

func (e uncertainError) Unwrap() error { return e.error }

// isUncertain reports whether a try that failed may have taken effect.
func isUncertain(err error) bool {
	var network *net.OpError
	neverSent := errors.As(err, &network) && network.Op == "dial"
	return err != nil && isTransient(err) && !isThrottled(err) && !neverSent
}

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
	uncertain := isUncertain(err)
	if writes && uncertain && task.Err() != nil { // No retry will settle it, and it may have gone through.
		ansible.Wrote(task)
	}
	if call := exchangeOf(ctx); uncertain && call != nil && call.once {
		err = uncertainError{err}
	}
	return out, metadata, err
}
