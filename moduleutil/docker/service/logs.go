package service

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/swarm"
	"github.com/docker/docker/pkg/stdcopy"

	"longshore.containers/moduleutil/docker"
)

// LogOf returns the last lines that a service's containers printed, oldest first. A nil service has none.
func LogOf(ctx context.Context, engine *docker.Client, service *swarm.Service, count int) ([]string, error) {
	lines := []string{}
	if service == nil {
		return lines, nil
	}
	// The engine sends that many of each task, in no order.
	query := url.Values{"tail": {strconv.Itoa(count)}, "timestamps": {"1"}}
	stamped, err := ReadLog(ctx, engine, "/services/"+service.ID, service.Spec.TaskTemplate, query)
	if err != nil {
		return nil, fmt.Errorf("reading the log of service %s: %w", service.Spec.Name, err)
	}
	slices.SortStableFunc(stamped, func(a, b string) int {
		first, _, _ := strings.Cut(a, " ")
		second, _, _ := strings.Cut(b, " ")
		return strings.Compare(first, second)
	})
	for _, line := range stamped[max(0, len(stamped)-count):] {
		_, text, _ := strings.Cut(line, " ")
		lines = append(lines, text)
	}
	return lines, nil
}

// ReadLog returns the lines of a log. owner is the API path of a service or a task.
func ReadLog(ctx context.Context, engine *docker.Client, owner string, spec swarm.TaskSpec, query url.Values) ([]string, error) {
	query.Set("stdout", "1")
	query.Set("stderr", "1")
	stream, err := engine.GetRaw(ctx, owner+"/logs", query, nil)
	if err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(stream)
	if spec.ContainerSpec == nil || !spec.ContainerSpec.TTY {
		text = &bytes.Buffer{}
		_, err = stdcopy.StdCopy(text, text, bytes.NewReader(stream))
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, err
}
