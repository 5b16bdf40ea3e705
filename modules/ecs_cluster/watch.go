package ecscluster

import (
	"context"
	"errors"
	"fmt"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/wait"
)

func (p *planner) polling() wait.Poll {
	return wait.Poll{Timeout: wait.Seconds(p.Delay * p.Repeat), MaxPause: wait.Seconds(p.Delay)}
}

func (p *planner) awaitInstances(current document.Doc) {
	hasInstances := func(cluster document.Doc) (bool, error) {
		return cluster.Int("registeredContainerInstancesCount") > 0, nil
	}
	if ready, _ := hasInstances(current); !ready {
		p.Await("waiting for an instance to join "+p.what, func(ctx context.Context) error {
			err := p.poll(ctx, p.polling(), hasInstances)
			if errors.Is(err, wait.ErrTimeout) {
				return fmt.Errorf("%w. Cluster instance count still zero after %d tries of %d seconds each.", err, p.Repeat, p.Delay)
			}
			return err
		})
	}
}

// awaitSettled makes no call when the write's own reply shows a settled cluster.
func (p *planner) awaitSettled() {
	p.Await("waiting for "+p.what+" to become ACTIVE", func(ctx context.Context) error {
		if done, err := isSettled(p.result.Cluster); done || err != nil {
			return err
		}
		return p.poll(ctx, transition, isSettled)
	})
}

func isSettled(cluster document.Doc) (bool, error) {
	status, attachments := cluster.String("status"), cluster.String("attachmentsStatus")
	if status == "FAILED" || attachments == "UPDATE_FAILED" {
		return false, errors.New("ECS could not set up the cluster's capacity providers")
	}
	return status == "ACTIVE" && attachments != "UPDATE_IN_PROGRESS", nil
}

func (p *planner) await(doing string, poll wait.Poll, reached func(document.Doc) (bool, error)) {
	p.Await(doing, func(ctx context.Context) error { return p.poll(ctx, poll, reached) })
}

func (p *planner) poll(ctx context.Context, poll wait.Poll, reached func(document.Doc) (bool, error)) error {
	return poll.Until(ctx, func(ctx context.Context) (bool, error) {
		cluster, err := p.refresh(ctx)
		if err != nil {
			return false, err
		}
		return reached(cluster)
	})
}
