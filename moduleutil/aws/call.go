package aws

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/wait"
)

// Operation is a method of an SDK client, such as client.DescribeServices.
type Operation[In, Out, Options any] = func(context.Context, *In, ...func(*Options)) (*Out, error)

// Call sends a request through a client that [Session.Adapt] has prepared.
// Throttling, server faults and dropped connections are retried, so a call that
// makes something needs an idempotency token or [CreateOnce].
func Call[In, Out, Options any](ctx context.Context, operation Operation[In, Out, Options], request document.Doc) (document.Doc, error) {
	return send(ctx, operation, &exchange{request: request})
}

func send[In, Out, Options any](ctx context.Context, operation Operation[In, Out, Options], call *exchange) (document.Doc, error) {
	if _, err := operation(context.WithValue(ctx, exchangeKey{}, call), new(In)); err != nil {
		return nil, explain(err)
	}
	if call.reply == nil {
		return nil, errors.New("the client was not prepared with Session.Adapt")
	}
	return call.reply, nil
}

// List reads every page of a listing and returns the items under key.
func List[Item, In, Out, Options any](ctx context.Context, operation Operation[In, Out, Options], request document.Doc, key string) ([]Item, error) {
	request = maps.Clone(request)
	if request == nil {
		request = document.Doc{}
	}
	var items []Item
	for seen := map[string]bool{}; ; {
		page, err := Call(ctx, operation, request)
		if err != nil {
			return nil, err
		}
		items = append(items, document.ListOf[Item](page[key])...)
		tokenKey := "nextToken"
		if page["NextToken"] != nil {
			tokenKey = "NextToken"
		}
		token := page.String(tokenKey)
		if token == "" {
			return items, nil
		}
		if seen[token] {
			return nil, fmt.Errorf("the listing of %s repeats a page", key)
		}
		seen[token], request[tokenKey] = true, token
	}
}

// CreateOnce is [Call] for a create that has no idempotency token. When a try
// may have gone through unanswered, it asks find for the reply that the try
// would have got, and sends again only if find returns nil.
func CreateOnce[In, Out, Options any](
	ctx context.Context, operation Operation[In, Out, Options], request document.Doc, find func(context.Context) (document.Doc, error),
) (document.Doc, error) {
	for attempt := 1; ; attempt++ {
		reply, err := send(ctx, operation, &exchange{request: request, once: true})
		if !errors.As(err, new(uncertainError)) {
			return reply, err
		}
		// Reads lag behind writes, so give the first try time to show.
		if err := wait.Sleep(ctx, max(backoff(attempt), time.Duration(attempt)*time.Second)); err != nil {
			return nil, err
		}
		switch found, findErr := find(ctx); {
		case findErr != nil:
			return nil, fmt.Errorf("%w; looking whether it went through: %w", err, findErr)
		case found != nil:
			ansible.Wrote(ctx)
			return found, nil
		case attempt == faultAttempts:
			return nil, err
		}
	}
}
