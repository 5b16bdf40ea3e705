package ansible

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Map calls work for each item, limit at a time, and returns the results in the
// items' order or else the first error. Modules use it rather than the go
// statement, because a panic in a bare goroutine would end the process with no payload.
func Map[In, Out any](ctx context.Context, items []In, limit int, work func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for i, item := range items {
		group.Go(func() error {
			return recoverPanic(func() (err error) {
				results[i], err = work(ctx, item)
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}
