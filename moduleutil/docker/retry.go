package docker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/wait"
)

const (
	// Throttling always passes, so it gets more tries than a fault that may not.
	throttleAttempts = 10
	faultAttempts    = 6
	// Each of these has already cost the whole timeout, or says that nothing listens.
	slowAttempts    = 2
	refusedAttempts = 3

	firstPause   = 100 * time.Millisecond
	longestPause = 10 * time.Second
)

var errNoAnswer = errors.New("the engine did not answer")

// outcome says whether a try is worth repeating.
type outcome struct {
	attempts int
	// uncertain means that the engine may have acted on the request.
	uncertain bool
	// pause is what the server asked for.
	pause time.Duration
}

func (e exchange) outcome() outcome {
	var network *net.OpError
	switch {
	case e.err == nil:
	case errors.Is(e.err, errNoAnswer):
		return outcome{attempts: slowAttempts, uncertain: true}
	case errors.As(e.err, &network) && network.Op == "dial":
		if errors.Is(e.err, syscall.ECONNREFUSED) || errors.Is(e.err, syscall.EAGAIN) {
			return outcome{attempts: refusedAttempts}
		}
		return outcome{}
	case isDropped(e.err):
		return outcome{attempts: faultAttempts, uncertain: true}
	default:
		return outcome{}
	}
	switch status := e.reply.StatusCode; {
	case status == http.StatusTooManyRequests:
		seconds, _ := strconv.Atoi(e.reply.Header.Get("Retry-After"))
		return outcome{attempts: throttleAttempts, pause: wait.Seconds(seconds)}
	case status >= http.StatusInternalServerError && status != http.StatusNotImplemented && !isLasting(messageOf(e.body)):
		return outcome{attempts: faultAttempts, uncertain: true}
	}
	return outcome{}
}

// mayPass reports whether a failure is one that time may mend, such as that of an engine which is restarting.
func (e exchange) mayPass() bool {
	var network *net.OpError
	cannotDial := errors.As(e.err, &network) && network.Op == "dial" && !errors.Is(e.err, fs.ErrPermission)
	return cannotDial || isSSHDown(e.err) || e.outcome().attempts > 0
}

// OrOutage widens a test for [wait.Poll.Retry]: once the wait has begun, an outage does not end it.
func OrOutage(willPass func(error) bool) func(error) bool {
	isWaiting := false
	return func(err error) bool {
		isWaiting = willPass(err) || isWaiting && wait.IsOutage(err)
		return isWaiting
	}
}

func isDropped(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) ||
		errors.Is(err, syscall.EPIPE) || errors.Is(err, net.ErrClosed) || isIdleClosed(err)
}

func backOff(ctx context.Context, attempt int, asked time.Duration) error {
	pause := firstPause << min(attempt-1, throttleAttempts)
	return wait.Sleep(ctx, min(max(pause+rand.N(pause/2), asked), longestPause))
}

// doubtKey holds where the transport notes how many tries a POST with an unknown outcome is worth.
type doubtKey struct{}

// Write calls send, which makes one POST, and sees it through faults. After a
// try that may have reached the engine it asks landed whether it took effect,
// and sends again only if not. A nil landed means that sending twice does no harm.
//
// When someone else wrote to the object first, the error is [ansible.Conflict].
func Write(ctx context.Context, send func(context.Context) error, landed func(context.Context) (bool, error)) error {
	// Even after a signal, changed must say whether a write took effect.
	unbroken, cancel := ansible.WithGracePeriod(ctx)
	defer cancel()
	for attempt := 1; ; attempt++ {
		worth := 0
		err := send(context.WithValue(ctx, doubtKey{}, &worth))
		if err == nil {
			return nil
		}
		if worth > 0 {
			if err := backOff(unbroken, attempt, 0); err != nil {
				return err
			}
		}
		// A repeat may also be refused because the first try landed late.
		if landed != nil && (worth > 0 || attempt > 1) {
			done, lookErr := landed(unbroken)
			if lookErr != nil {
				return fmt.Errorf("%w; whether it took effect is unknown: %w", err, lookErr)
			}
			if done {
				ansible.Wrote(ctx)
				return nil
			}
		}
		if IsOutOfSequence(err) || IsNameTaken(err) {
			return ansible.Conflict(err)
		}
		if attempt >= worth {
			return err
		}
	}
}

// CheckCreate has Swarm validate an object whose name is taken, and changes nothing:
// Swarm looks at the name last, so a create that is refused for it is otherwise sound.
func CheckCreate(ctx context.Context, create func(context.Context) error) error {
	switch err := Write(ctx, create, nil); {
	case err == nil:
		return ansible.Conflict(errors.New("someone else removed it"))
	case !IsNameTaken(err):
		return err
	}
	return nil
}
