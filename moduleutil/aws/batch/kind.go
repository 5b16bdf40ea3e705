package batch

import (
	"context"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

// Kind is the calls for compute environments or for job queues, which go through the same states.
type Kind struct {
	client Client
	// noun is for messages; key starts the API's names, as in jobQueueArn.
	noun, key      string
	find           func(context.Context, []string) ([]document.Doc, error)
	create         func(context.Context, document.Doc, func(context.Context) (document.Doc, error)) (document.Doc, error)
	update, delete func(context.Context, document.Doc) (document.Doc, error)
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

func bind[In, Out, Options any](operation aws.Operation[In, Out, Options]) func(context.Context, document.Doc) (document.Doc, error) {
	return func(ctx context.Context, request document.Doc) (document.Doc, error) {
		return aws.Call(ctx, operation, request)
	}
}

func bindCreate[In, Out, Options any](
	operation aws.Operation[In, Out, Options],
) func(context.Context, document.Doc, func(context.Context) (document.Doc, error)) (document.Doc, error) {
	return func(ctx context.Context, request document.Doc, find func(context.Context) (document.Doc, error)) (document.Doc, error) {
		return aws.CreateOnce(ctx, operation, request, find)
	}
}
