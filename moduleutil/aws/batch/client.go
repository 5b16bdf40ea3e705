// Package batch is what the Batch modules share: the client, look-ups, tags,
// and the state machine of compute environments and job queues.
package batch

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	batchsdk "github.com/aws/aws-sdk-go-v2/service/batch"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// namesPerCall is how many resources one describe call may name.
const namesPerCall = 100

// Client is a Batch client whose methods go to [aws.Call].
type Client struct {
	*batchsdk.Client
	Session *aws.Session
}

// Connect returns a client for the task's connection options.
func Connect(ctx context.Context, task *ansible.Task, connection aws.Connection) (Client, error) {
	session, err := connection.Connect(ctx, task)
	if err != nil {
		return Client{}, err
	}
	client := batchsdk.NewFromConfig(session.Config, func(o *batchsdk.Options) { session.Adapt(&o.Protocol, &o.BaseEndpoint) })
	return Client{client, session}, nil
}

// FindEnvironments returns those of the named compute environments that exist, or with nil all.
func (c Client) FindEnvironments(ctx context.Context, names []string) ([]document.Doc, error) {
	return describe(ctx, c.DescribeComputeEnvironments, "computeEnvironments", names)
}

// FindQueues returns those of the named job queues that exist, or with nil all.
func (c Client) FindQueues(ctx context.Context, names []string) ([]document.Doc, error) {
	return describe(ctx, c.DescribeJobQueues, "jobQueues", names)
}

// FindJobs returns those of the jobs that Batch knows.
func (c Client) FindJobs(ctx context.Context, ids ...string) ([]document.Doc, error) {
	return describe(ctx, c.DescribeJobs, "jobs", append([]string{}, ids...))
}

// FindRevisions returns job definitions in any status, each given as name:revision or by ARN.
func (c Client) FindRevisions(ctx context.Context, revisions ...string) ([]document.Doc, error) {
	return describe(ctx, c.DescribeJobDefinitions, "jobDefinitions", append([]string{}, revisions...))
}

// FindDefinitions returns the revisions of a job definition that have a status,
// in the order of [CompareRevisions]. An empty name or status means any.
func (c Client) FindDefinitions(ctx context.Context, name, status string) ([]document.Doc, error) {
	request := document.Doc{}
	if name != "" {
		request["jobDefinitionName"] = name
	}
	if status != "" {
		request["status"] = status
	}
	found, err := aws.List[document.Doc](ctx, c.DescribeJobDefinitions, request, "jobDefinitions")
	slices.SortFunc(found, CompareRevisions)
	return found, err
}

// CompareRevisions orders job definitions by name, and the newest revision first.
func CompareRevisions(a, b document.Doc) int {
	return cmp.Or(strings.Compare(a.String("jobDefinitionName"), b.String("jobDefinitionName")), b.Int("revision")-a.Int("revision"))
}

// describe leaves out the DELETED records that Batch returns for a while.
func describe[In, Out any](
	ctx context.Context, operation aws.Operation[In, Out, batchsdk.Options], key string, names []string,
) ([]document.Doc, error) {
	var requests []document.Doc
	if names == nil {
		requests = append(requests, document.Doc{})
	}
	for some := range slices.Chunk(names, namesPerCall) {
		requests = append(requests, document.Doc{key: some})
	}
	var found []document.Doc
	for _, request := range requests {
		records, err := aws.List[document.Doc](ctx, operation, request, key)
		if err != nil {
			return nil, err
		}
		found = append(found, records...)
	}
	return slices.DeleteFunc(found, func(record document.Doc) bool { return record.String("status") == "DELETED" }), nil
}

// PlanTags adds the steps that carry out a change of tags on the resource that what names.
func (c Client) PlanTags(plan *ansible.Plan, what, resourceARN string, change resource.TagChange) {
	change.Plan(plan, what,
		aws.Step(c.TagResource, document.Doc{"resourceArn": resourceARN, "tags": change.Set}),
		aws.Step(c.UntagResource, document.Doc{"resourceArn": resourceARN, "tagKeys": change.Remove}))
}

// isRefusal reports whether Batch refused a call with one of the fragments in its
// message. It has one error code for every cause.
func isRefusal(err error, fragments ...string) bool {
	return aws.Is(err, "ClientException", fragments...)
}

var validName = regexp.MustCompile(`^[\w-]{1,128}$`)

// CheckName fails unless an option holds a name that Batch accepts.
func CheckName(option, name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%s %q is invalid: a name has 1 to 128 letters, digits, underscores and hyphens", option, name)
	}
	return nil
}

// CheckNameOrARN is [CheckName] for an option that may also hold an ARN.
func CheckNameOrARN(option, name string) error {
	if arn.IsARN(name) {
		return nil
	}
	return CheckName(option, name)
}
