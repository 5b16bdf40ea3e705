package wait

import (
	"context"
	"sync"
	"time"
)

const (
	firstGap   = 20 * time.Millisecond
	longestGap = 2 * time.Second
	// longestThrottling is how long a service may throttle every call before the callers give up.
	longestThrottling = 3 * time.Minute
)

// Pacer is one rate limit for many callers. It lets all through until one is throttled; then it
// spaces their calls, further with each refusal and closer with each success. A nil Pacer does nothing.
type Pacer struct {
	// queue is held by the caller whose turn is next.
	queue chan struct{}

	mu  sync.Mutex
	gap time.Duration
	// last is when a call last began, slowed when the gap last grew, and refused since when every call has been throttled.
	last, slowed, refused time.Time
}

// NewPacer returns a Pacer that has not slowed down yet.
func NewPacer() *Pacer { return &Pacer{queue: make(chan struct{}, 1)} }

// Turn waits until a call may begin. The caller then tells done whether it was throttled.
func (p *Pacer) Turn(ctx context.Context) (done func(throttled bool), err error) {
	if p == nil {
		return func(bool) {}, nil
	}
	select {
	case p.queue <- struct{}{}:
		defer func() { <-p.queue }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	p.mu.Lock()
	pause := p.last.Add(p.gap).Sub(Now(ctx))
	p.mu.Unlock()
	if pause > 0 {
		if err := Sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	began := Now(ctx)
	p.last = began
	return func(throttled bool) { p.note(began, Now(ctx), throttled) }, nil
}

func (p *Pacer) note(began, now time.Time, throttled bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !throttled {
		p.gap, p.refused = p.gap*9/10, time.Time{}
		return
	}
	if p.refused.IsZero() {
		p.refused = now
	}
	if !began.Before(p.slowed) { // The calls that were under way together are one refusal.
		p.gap, p.slowed = min(max(2*p.gap, firstGap), longestGap), now
	}
}

// IsWorthRetrying reports whether a throttled call is worth another try, however many it has had: others are getting through.
func (p *Pacer) IsWorthRetrying(ctx context.Context) bool {
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.refused.IsZero() || Now(ctx).Sub(p.refused) < longestThrottling
}
