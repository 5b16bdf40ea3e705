package ecs

import (
	"context"
	"maps"
	"slices"

	ecssdk "github.com/aws/aws-sdk-go-v2/service/ecs"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

const (
	// PageSize is the most that ECS's listings return at a time.
	PageSize = 100
	// batchesAtOnce hides the round trips. More would only drain the account's shared rate limit sooner.
	batchesAtOnce = 8
)

// DescribeAll describes any number of resources, in batches of the size that the
// operation allows, several at once. key is the member that takes the names and
// that returns the resources, such as "services". The reply has the resources of
// all batches under key and their "failures"; neither list is nil.
func DescribeAll[In, Out any](
	ctx context.Context, operation aws.Operation[In, Out, ecssdk.Options], request document.Doc, key string, names []string,
) (document.Doc, error) {
	size := 100
	if key == "services" {
		size = servicesPerCall
	}
	batches := slices.Collect(slices.Chunk(names, size))
	replies, err := ansible.Map(ctx, batches, batchesAtOnce, func(ctx context.Context, batch []string) (document.Doc, error) {
		part := document.Doc{key: batch}
		maps.Copy(part, request)
		reply, err := aws.Call(ctx, operation, part)
		if err == nil && len(reply.Docs(key))+len(reply.Docs("failures")) == 0 {
			err = errEmptyReply
		}
		return reply, err
	})
	if err != nil {
		return nil, err
	}
	found, failures := []document.Doc{}, []document.Doc{}
	for _, reply := range replies {
		found, failures = append(found, reply.Docs(key)...), append(failures, reply.Docs("failures")...)
	}
	return document.Doc{key: found, "failures": failures}, nil
}

// DescribeExisting is [DescribeAll] for just the resources. It leaves out those
// that are MISSING, and fails on any other reason.
func DescribeExisting[In, Out any](
	ctx context.Context, operation aws.Operation[In, Out, ecssdk.Options], request document.Doc, key string, names []string,
) ([]document.Doc, error) {
	reply, err := DescribeAll(ctx, operation, request, key, names)
	if err != nil {
		return nil, err
	}
	return reply.Docs(key), Failures(reply, "MISSING")
}
