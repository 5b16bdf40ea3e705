package batchutil

import (
	"context"

	"longshore.containers/moduleutil/awsutil"
)

// Kind is the calls for compute environments or for job queues, which go through the same states.
type Kind struct {
	client Client
	// noun is for messages; key starts the API's names, as in jobQueueArn.
	noun, key      string
	find           func(context.Context, []string) ([]awsutil.Doc, error)
	create         func(context.Context, awsutil.Doc, func(context.Context) (awsutil.Doc, error)) (awsutil.Doc, error)
	update, delete func(context.Context, awsutil.Doc) (awsutil.Doc, error)
	failed         knownFailures
}

// knownFailures are the words of community.aws, which playbooks match on.
type knownFailures struct{ create, update, remove string }

// Environments returns the kind of compute environments.
func (c Client) Environments() Kind {
	return Kind{
		c, "compute environment", "computeEnvironment", c.FindEnvironments,
		bindCreate(c.CreateComputeEnvironment), bind(c.UpdateComputeEnvironment), bind(c.DeleteComputeEnvironment),
		knownFailures{"Error creating compute environment", "Unable to update environment.", "Error removing compute environment"},
	}
}

// Queues returns the kind of job queues.
func (c Client) Queues() Kind {
	return Kind{
		c, "job queue", "jobQueue", c.FindQueues, bindCreate(c.CreateJobQueue), bind(c.UpdateJobQueue), bind(c.DeleteJobQueue),
		knownFailures{"Error creating compute environment", "Unable to update job queue", "Error removing job queue"},
	}
}

func bind[In, Out, Options any](operation awsutil.Operation[In, Out, Options]) func(context.Context, awsutil.Doc) (awsutil.Doc, error) {
	return func(ctx context.Context, request awsutil.Doc) (awsutil.Doc, error) {
		return awsutil.Call(ctx, operation, request)
	}
}

func bindCreate[In, Out, Options any](
	operation awsutil.Operation[In, Out, Options],
) func(context.Context, awsutil.Doc, func(context.Context) (awsutil.Doc, error)) (awsutil.Doc, error) {
	return func(ctx context.Context, request awsutil.Doc, find func(context.Context) (awsutil.Doc, error)) (awsutil.Doc, error) {
		return awsutil.CreateOnce(ctx, operation, request, find)
	}
}
