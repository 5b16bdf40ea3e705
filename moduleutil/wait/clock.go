package wait

import (
	"context"
	"time"
)

// Clock is a source of time.
type Clock interface {
	Now() time.Time
	After(time.Duration) <-chan time.Time
}

type clockKey struct{}

// WithClock makes every wait under ctx use clock.
func WithClock(ctx context.Context, clock Clock) context.Context {
	return context.WithValue(ctx, clockKey{}, clock)
}

// Now returns the time on the context's clock.
func Now(ctx context.Context) time.Time { return clockOf(ctx).Now() }

// Sleep pauses on the context's clock, or returns the reason why ctx ended.
func Sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
	case <-clockOf(ctx).After(pause):
	}
	return context.Cause(ctx)
}

func clockOf(ctx context.Context) Clock {
	if clock, ok := ctx.Value(clockKey{}).(Clock); ok {
		return clock
	}
	return systemClock{}
}

type systemClock struct{}

func (systemClock) Now() time.Time                             { return time.Now() }
func (systemClock) After(pause time.Duration) <-chan time.Time { return time.After(pause) }
