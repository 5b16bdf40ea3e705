// Package batchutil is what the Batch modules share: the client, look-ups, tags,
// and the state machine of compute environments and job queues.
package batchutil

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/batch"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
)

// namesPerCall is how many resources one describe call may name.
const namesPerCall = 100

// Client is a Batch client whose methods go to [awsutil.Call].
type Client struct {
	*batch.Client
	Session *awsutil.Session
}

// Connect returns a client for the task's connection options.
func Connect(ctx context.Context, task *ansible.Task, connection awsutil.Connection) (Client, error) {
	session, err := connection.Connect(ctx, task)
	if err != nil {
		return Client{}, err
	}
	client := batch.NewFromConfig(session.Config, func(o *batch.Options) { session.Adapt(&o.Protocol, &o.BaseEndpoint) })
	return Client{client, session}, nil
}

// FindEnvironments returns those of the named compute environments that exist, or with nil all.
func (c Client) FindEnvironments(ctx context.Context, names []string) ([]awsutil.Doc, error) {
	return describe(ctx, c.DescribeComputeEnvironments, "computeEnvironments", names)
}

// FindQueues returns those of the named job queues that exist, or with nil all.
func (c Client) FindQueues(ctx context.Context, names []string) ([]awsutil.Doc, error) {
	return describe(ctx, c.DescribeJobQueues, "jobQueues", names)
}

// FindJobs returns those of the jobs that Batch knows.
func (c Client) FindJobs(ctx context.Context, ids ...string) ([]awsutil.Doc, error) {
	return describe(ctx, c.DescribeJobs, "jobs", append([]string{}, ids...))
}

// FindRevisions returns job definitions in any status, each given as name:revision or by ARN.
func (c Client) FindRevisions(ctx context.Context, revisions ...string) ([]awsutil.Doc, error) {
	return describe(ctx, c.DescribeJobDefinitions, "jobDefinitions", append([]string{}, revisions...))
}

// FindDefinitions returns the revisions of a job definition that have a status,
// in the order of [CompareRevisions]. An empty name or status means any.
func (c Client) FindDefinitions(ctx context.Context, name, status string) ([]awsutil.Doc, error) {
	request := awsutil.Doc{}
	if name != "" {
		request["jobDefinitionName"] = name
	}
	if status != "" {
		request["status"] = status
	}
	found, err := awsutil.List[awsutil.Doc](ctx, c.DescribeJobDefinitions, request, "jobDefinitions")
	slices.SortFunc(found, CompareRevisions)
	return found, err
}

// CompareRevisions orders job definitions by name, and the newest revision first.
func CompareRevisions(a, b awsutil.Doc) int {
	return cmp.Or(strings.Compare(a.String("jobDefinitionName"), b.String("jobDefinitionName")), b.Int("revision")-a.Int("revision"))
}

// describe leaves out the DELETED records that Batch returns for a while.
func describe[In, Out any](
	ctx context.Context, operation awsutil.Operation[In, Out, batch.Options], key string, names []string,
) ([]awsutil.Doc, error) {
	var requests []awsutil.Doc
	if names == nil {
		requests = append(requests, awsutil.Doc{})
	}
	for some := range slices.Chunk(names, namesPerCall) {
		requests = append(requests, awsutil.Doc{key: some})
	}
	var found []awsutil.Doc
	for _, request := range requests {
		records, err := awsutil.List[awsutil.Doc](ctx, operation, request, key)
		if err != nil {
			return nil, err
		}
		found = append(found, records...)
	}
	return slices.DeleteFunc(found, func(record awsutil.Doc) bool { return record.String("status") == "DELETED" }), nil
}

// PlanTags adds the steps that carry out a change of tags on the resource that what names.
func (c Client) PlanTags(plan *ansible.Plan, what, resourceARN string, change awsutil.TagChange) {
	change.Plan(plan, what,
		awsutil.Step(c.TagResource, awsutil.Doc{"resourceArn": resourceARN, "tags": change.Set}),
		awsutil.Step(c.UntagResource, awsutil.Doc{"resourceArn": resourceARN, "tagKeys": change.Remove}))
}

// Refused reports whether Batch refused a call with one of the fragments in its
// message. It has one error code for every cause.
func Refused(err error, fragments ...string) bool {
	return awsutil.Is(err, "ClientException", fragments...)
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
