package ecs

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

// revisionsPerCall is the most that DescribeServiceRevisions takes.
const revisionsPerCall = 20

// PastDeployment is an entry of a service's history.
type PastDeployment struct {
	// Listed is as ListServiceDeployments gives it.
	Listed document.Doc
	// Revision is the service revision that it deployed; nil if ECS has forgotten that.
	Revision document.Doc
}

// TaskDefinition returns the ARN of the task definition that it deployed, or "".
func (d PastDeployment) TaskDefinition() string { return d.Revision.String("taskDefinition") }

// History returns a service's deployments, oldest first. ECS keeps 90 days of them.
func (c Client) History(ctx context.Context, cluster string, service document.Doc) ([]PastDeployment, error) {
	request := document.Doc{"cluster": cluster, "service": service.String("serviceName"), "maxResults": PageSize}
	listed, err := aws.List[document.Doc](ctx, c.ListServiceDeployments, request, "serviceDeployments")
	if err != nil {
		return nil, fmt.Errorf("ecs:ListServiceDeployments: %w", err)
	}
	isOfNamesake := func(d document.Doc) bool { return d.Time("createdAt").Before(service.Time("createdAt")) }
	listed = slices.DeleteFunc(listed, isOfNamesake)
	slices.Reverse(listed) // ECS promises no order, and gives the newest first.
	slices.SortStableFunc(listed, func(a, b document.Doc) int { return a.Time("createdAt").Compare(b.Time("createdAt")) })
	var arns []string
	for _, past := range listed {
		arns = append(arns, past.String("targetServiceRevisionArn"))
	}
	revisions, err := c.serviceRevisions(ctx, arns)
	history := make([]PastDeployment, len(listed))
	for i, past := range listed {
		history[i] = PastDeployment{past, revisions[arns[i]]}
	}
	return history, err
}

// Undone takes the revisions that a service has run, oldest first, and says of each whether the service
// has gone back from it. A return to one revision undoes the others that ran since.
func Undone(ran []string) []bool {
	undone := make([]bool, len(ran))
	for i, revision := range ran {
		isReturn := false
		for j, earlier := range ran[:i] {
			if earlier == revision {
				isReturn = isReturn || !undone[j]
			} else if isReturn {
				undone[j] = true
			}
		}
	}
	return undone
}

// Replaced returns the task definition that a deployment took the place of, or "". That one's own deployment may be forgotten.
func (c Client) Replaced(ctx context.Context, past PastDeployment) (string, error) {
	arn := past.Listed.String("serviceDeploymentArn")
	if arn == "" {
		return "", nil
	}
	reply, err := aws.Call(ctx, c.DescribeServiceDeployments, document.Doc{"serviceDeploymentArns": []string{arn}})
	if err != nil {
		return "", fmt.Errorf("ecs:DescribeServiceDeployments: %w", err)
	}
	for _, described := range reply.Docs("serviceDeployments") {
		if sources := described.Docs("sourceServiceRevisions"); len(sources) == 1 { // Of several, some never completed.
			revisions, err := c.serviceRevisions(ctx, []string{sources[0].String("arn")})
			return revisions[sources[0].String("arn")].String("taskDefinition"), err
		}
	}
	return "", nil
}

func (c Client) serviceRevisions(ctx context.Context, arns []string) (map[string]document.Doc, error) {
	byARN := map[string]document.Doc{}
	for batch := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(arns))), revisionsPerCall) {
		reply, err := aws.Call(ctx, c.DescribeServiceRevisions, document.Doc{"serviceRevisionArns": batch})
		if err = cmp.Or(err, Failures(reply, "MISSING")); err != nil {
			return nil, fmt.Errorf("ecs:DescribeServiceRevisions: %w", err)
		}
		for _, revision := range reply.Docs("serviceRevisions") {
			byARN[revision.String("serviceRevisionArn")] = revision
		}
	}
	return byARN, nil
}
