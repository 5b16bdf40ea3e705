package ecsutil

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/diff"
)

// RegisterCopy registers the content and tags of a revision, which may be INACTIVE, as its family's
// newest revision, and returns that one's ARN. It writes, so it belongs in a step or a rescue.
func (c Client) RegisterCopy(ctx context.Context, taskDefinition string) (string, error) {
	original, tags, err := c.FindTaskDefinition(ctx, taskDefinition)
	if err != nil {
		return "", fmt.Errorf("reading ECS task definition %s: %w", taskDefinition, err)
	}
	if original == nil {
		return "", fmt.Errorf("ECS task definition %s does not exist", taskDefinition)
	}
	family := original.String("family")
	content := awsutil.Settable(schemas.RegisterTaskDefinitionRequest, original)
	request := diff.Overlay(content, awsutil.Doc{"tags": TagList(awsutil.OwnTags(tags))})
	reply, err := awsutil.CreateOnce(ctx, c.RegisterTaskDefinition, request, func(ctx context.Context) (awsutil.Doc, error) {
		newest, _, err := c.FindTaskDefinition(ctx, family)
		isCopy := diff.Equal(awsutil.Settable(schemas.RegisterTaskDefinitionRequest, newest), content)
		if !isCopy || newest.Int("revision") <= original.Int("revision") {
			return nil, err
		}
		return awsutil.Doc{"taskDefinition": newest}, nil
	})
	if err != nil {
		return "", fmt.Errorf("registering a copy of ECS task definition %s: %w", taskDefinition, err)
	}
	return reply.String("taskDefinition.taskDefinitionArn"), nil
}
