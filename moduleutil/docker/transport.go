package docker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/containerd/errdefs/pkg/errhttp"
	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/wait"
)

const maxReplyBytes = 256 << 20

// transport guards, times and retries requests. It reads each reply whole, so
// that a truncated one can be retried; it cannot follow a stream.
type transport struct {
	next    http.RoundTripper
	timeout time.Duration
	pacer   *wait.Pacer

	// wasManager is set once the engine has answered as a manager.
	wasManager atomic.Bool

	mu    sync.Mutex
	calls []string
}

// exchange is one try of a request: either err, or the reply and its body.
type exchange struct {
	reply *http.Response
	body  []byte
	err   error
}

// send makes a call, and returns an error for a reply that is no success.
func (t *transport) send(request *http.Request, payload []byte) ([]byte, http.Header, error) {
	ctx := request.Context()
	if isWrite(request) {
		if err := ansible.PermitWrite(ctx, request.Method+" "+request.URL.Path); err != nil {
			return nil, nil, err
		}
	}
	last := t.persist(request, payload)
	if err := last.failure(); err != nil {
		if ctx.Err() == nil && (last.mayPass() || t.isRestarting(err)) {
			err = wait.Outage(err)
		}
		return nil, nil, err
	}
	if isWrite(request) {
		ansible.Wrote(ctx)
	}
	if managersPath.MatchString(request.URL.Path) {
		t.wasManager.Store(true)
	}
	return last.body, last.reply.Header, nil
}

var managersPath = regexp.MustCompile(`/v[\d.]+/(services|tasks|nodes|secrets|configs|swarm$)`)

// isRestarting recognises a manager that is stopping or starting: for some moments it denies being one.
func (t *transport) isRestarting(err error) bool {
	return says(err, managerStarting) || IsNotManager(err) && t.wasManager.Load()
}

func (e exchange) failure() error {
	if e.err != nil || e.reply.StatusCode < http.StatusMultipleChoices {
		return e.err
	}
	message := cmp.Or(messageOf(e.body), e.reply.Status)
	if holds(message, notManager) {
		message = "This node is " + notManager + ". Run the task on a manager or point docker_host at one; " +
			"docker_swarm starts or joins a swarm. The engine says: " + message
	}
	return refusal{message, errhttp.ToNative(e.reply.StatusCode)}
}

func isWrite(request *http.Request) bool {
	return request.Method != http.MethodGet && request.Method != http.MethodHead
}

// persist tries until the outcome is final or another try is not safe.
func (t *transport) persist(request *http.Request, payload []byte) exchange {
	ctx, mayHaveArrived := request.Context(), false
	for attempt := 1; ; attempt++ {
		done, err := t.pacer.Turn(ctx)
		if err != nil {
			return exchange{err: err}
		}
		last := t.try(request, payload)
		throttled := last.err == nil && last.reply.StatusCode == http.StatusTooManyRequests
		done(throttled)
		if mayHaveArrived && request.Method == http.MethodDelete && last.err == nil && last.reply.StatusCode == http.StatusNotFound {
			last.reply.StatusCode, last.body = http.StatusNoContent, nil
		}
		outcome := last.outcome()
		mayHaveArrived = mayHaveArrived || outcome.uncertain
		if outcome.uncertain && request.Method == http.MethodPost {
			if doubt, ok := ctx.Value(doubtKey{}).(*int); ok {
				*doubt = outcome.attempts
			}
			return last
		}
		if throttled && outcome.pause == 0 && t.pacer.IsWorthRetrying(ctx) { // The next try waits its turn.
			attempt--
			continue
		}
		if attempt >= outcome.attempts && (!throttled || !t.pacer.IsWorthRetrying(ctx)) {
			return last
		}
		if err := backOff(ctx, attempt, outcome.pause); err != nil {
			return exchange{err: err}
		}
	}
}

func (t *transport) try(request *http.Request, payload []byte) (result exchange) {
	parent := request.Context()
	if isWrite(request) { // Cut off by a signal, its outcome would be unknown.
		var release context.CancelFunc
		parent, release = ansible.WithGracePeriod(parent)
		defer release()
	}
	ctx, cancel := context.WithTimeout(parent, t.timeout)
	defer cancel()
	request = request.Clone(ctx)
	if request.Body, request.ContentLength = http.NoBody, int64(len(payload)); len(payload) > 0 {
		request.Body = io.NopCloser(bytes.NewReader(payload))
	}
	reply, err := t.next.RoundTrip(request)
	if err == nil {
		defer reply.Body.Close()
		result.reply = reply
		result.body, err = io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes))
	}
	switch {
	case err == nil && isCutShort(reply, result.body):
		err = io.ErrUnexpectedEOF
	case err != nil && parent.Err() == nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("%w within the timeout of %s", errNoAnswer, t.timeout)
	}
	result.err = err
	t.note(request, result)
	return result
}

// isCutShort notices a JSON object that ends early although HTTP saw nothing wrong.
func isCutShort(reply *http.Response, body []byte) bool {
	return reply.StatusCode < http.StatusMultipleChoices && reply.Header.Get("Content-Type") == "application/json" &&
		len(body) > 0 && !gjson.ValidBytes(body)
}

func messageOf(body []byte) string {
	if message := gjson.GetBytes(body, "message"); message.Exists() {
		return message.String()
	}
	return strings.TrimSpace(string(body))
}

func (t *transport) note(request *http.Request, result exchange) {
	status := "failed"
	if result.err == nil {
		status = fmt.Sprint(result.reply.StatusCode)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls = append(t.calls, request.Method+" "+request.URL.Path+" "+status)
}

func (t *transport) history() any {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.calls)
}
