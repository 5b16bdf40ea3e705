package dockerswarmrun

import (
	"bytes"
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"
	"github.com/docker/docker/pkg/stdcopy"

	"longshore.containers/moduleutil/docker/judge"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/wait"
)

const (
	maxLines = 10_000
	maxBytes = 256 << 10
	// outputTimeout leaves time to remove the service after a signal.
	outputTimeout = 12 * time.Second
)

// readableLog is a driver that Swarm can read from, whichever the service or the engine has. It keeps more than a result holds, and no more than 8 MB.
func readableLog() *swarm.Driver {
	return &swarm.Driver{Name: "json-file", Options: map[string]string{"max-size": "4m", "max-file": "2", "mode": "blocking"}}
}

// readOutput puts into the result what the command has printed so far. protect keeps its secrets from being shown.
func (r *run) readOutput(ctx context.Context, protect func(string) string) error {
	hasStarted := swarmspec.OrZero(r.last.Status.ContainerStatus).ContainerID != ""
	if !hasStarted || judge.IsStopping(r.last) && judge.IsLost(r.last, r.nodes) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, outputTimeout)
	defer cancel()
	query := url.Values{"stdout": {"1"}, "stderr": {"1"}, "tail": {strconv.Itoa(maxLines)}}
	var stdout, stderr strings.Builder
	err := wait.Poll{Timeout: outputTimeout}.Retry(ctx, wait.IsOutage, func(ctx context.Context) error {
		stream, err := r.Engine.GetRaw(ctx, "/tasks/"+r.last.ID+"/logs", query, nil)
		if err == nil {
			_, err = stdcopy.StdCopy(&stdout, &stderr, bytes.NewReader(stream))
		}
		return err
	})
	lines := 0
	keep := func(text string) string {
		for range strings.Lines(text) {
			lines++
		}
		text = protect(strings.TrimRight(text, "\r\n"))
		r.result.Truncated = r.result.Truncated || len(text) > maxBytes || lines >= maxLines
		return strings.ToValidUTF8(text[max(0, len(text)-maxBytes):], "")
	}
	r.result.Stdout, r.result.Stderr = keep(stdout.String()), keep(stderr.String())
	return err
}

func lastLine(text string) string { return text[strings.LastIndex(text, "\n")+1:] }
