package wait_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/wait"
)

func ExamplePoll_Until() {
	ctx := wait.WithClock(context.Background(), moduletest.NewClock())
	start := wait.Now(ctx)
	err := wait.Poll{Timeout: time.Second, MaxPause: 300 * time.Millisecond}.Until(ctx, func(ctx context.Context) (bool, error) {
		fmt.Print(wait.Now(ctx).Sub(start), " ")
		return false, nil
	})
	fmt.Println(err)
	// Output: 0s 100ms 250ms 475ms 775ms 1s timed out after 1s
}

func TestRetryReportsTheLastRefusal(t *testing.T) {
	ctx := wait.WithClock(t.Context(), moduletest.NewClock())
	refusal := errors.New("no such role")
	err := wait.Poll{Timeout: time.Minute}.Retry(ctx, func(error) bool { return true }, func(context.Context) error { return refusal })
	if !errors.Is(err, refusal) || err.Error() != "no such role (kept trying for 1m0s)" {
		t.Error(err)
	}
}

func TestCancellationEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := wait.Poll{Timeout: time.Hour}.Until(ctx, func(context.Context) (bool, error) { cancel(); return false, nil })
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAWaitRidesOutAnOutageUntilItsDeadline(t *testing.T) {
	for lasts, want := range map[time.Duration]string{50 * time.Second: "<nil>", time.Hour: "HTTP 500 (still so at the deadline of 1m0s)"} {
		clock := moduletest.NewClock()
		ends := clock.Now().Add(lasts)
		err := wait.Poll{Timeout: time.Minute}.Until(wait.WithClock(t.Context(), clock), func(context.Context) (bool, error) {
			if clock.Now().Before(ends) {
				return true, wait.Outage(errors.New("HTTP 500"))
			}
			return true, nil
		})
		if fmt.Sprint(err) != want || errors.Is(err, wait.ErrTimeout) {
			t.Errorf("an outage of %s: got %v, want %s", lasts, err, want)
		}
	}
}
