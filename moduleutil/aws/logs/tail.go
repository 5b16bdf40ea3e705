// Package logs reads the end of a container's log from CloudWatch Logs.
package logs

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/wait"
)

// maxPages bounds the walk back through empty pages, which the API may send at any point.
const maxPages = 10

// Stream names a log stream. An empty Region is the session's.
type Stream struct{ Region, Group, Name string }

// Tail returns up to the last count lines of a stream, oldest first.
func Tail(ctx context.Context, session *aws.Session, stream Stream, count int) ([]string, error) {
	client := cloudwatchlogs.NewFromConfig(session.Config, func(o *cloudwatchlogs.Options) {
		session.Adapt(&o.Protocol, &o.BaseEndpoint)
		o.Region = cmp.Or(stream.Region, o.Region)
	})
	request := document.Doc{"logGroupName": stream.Group, "logStreamName": stream.Name, "startFromHead": false}
	var lines []string
	for range maxPages {
		request["limit"] = count - len(lines)
		page, err := aws.Call(ctx, client.GetLogEvents, request)
		if err != nil {
			return lines, fmt.Errorf("reading log stream %s in group %s: %w", stream.Name, stream.Group, err)
		}
		var older []string
		for _, event := range page.Docs("events") {
			older = append(older, strings.TrimRight(event.String("message"), "\r\n"))
		}
		lines = append(older, lines...)
		token := page.String("nextBackwardToken")
		if len(lines) >= count || token == "" || token == request.String("nextToken") {
			break
		}
		request["nextToken"] = token
	}
	return lines, nil
}

// lagPauses give the lines of a container that has just ended the time to arrive.
var lagPauses = []time.Duration{time.Second, 2 * time.Second, 2 * time.Second}

// TailOfFailure is [Tail] for a container that has failed. It waits a little for the first line, and says so if none comes.
func TailOfFailure(ctx context.Context, session *aws.Session, stream Stream, count int) ([]string, error) {
	for try := 0; ; try++ {
		lines, err := Tail(ctx, session, stream, count)
		if len(lines) > 0 || err != nil && !aws.Is(err, "ResourceNotFoundException", "log stream does not exist") {
			return lines, err
		}
		if try == len(lagPauses) || wait.Sleep(ctx, lagPauses[try]) != nil {
			return nil, cmp.Or(err, fmt.Errorf("log stream %s in group %s is empty: the container printed nothing, or its lines have yet to arrive", stream.Name, stream.Group))
		}
	}
}
