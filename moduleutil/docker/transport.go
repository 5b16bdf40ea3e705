package docker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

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

	mu    sync.Mutex
	calls []string
}

// exchange is one try of a request: either err, or the reply and its body.
type exchange struct {
	reply *http.Response
	body  []byte
	err   error
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	var payload []byte
	if request.Body != nil {
		defer request.Body.Close()
		var err error
		if payload, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	writes := isWrite(request)
	if writes {
		if err := ansible.PermitWrite(ctx, request.Method+" "+request.URL.Path); err != nil {
			return nil, err
		}
	}
	last := t.persist(request, payload)
	if last.err != nil {
		return nil, last.err
	}
	if writes && last.reply.StatusCode < http.StatusBadRequest {
		ansible.Wrote(ctx)
	}
	if last.reply.StatusCode >= http.StatusBadRequest && holds(messageOf(last.body), NotManager) {
		last.body, _ = json.Marshal(map[string]string{"message": "This node is " + NotManager +
			". Run the task on a manager or point docker_host at one; docker_swarm starts or joins a swarm. The engine says: " + messageOf(last.body)})
	}
	last.reply.Body = io.NopCloser(bytes.NewReader(last.body))
	return last.reply, nil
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
