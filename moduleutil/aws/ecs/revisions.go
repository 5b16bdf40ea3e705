package ecs

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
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
	content := document.Settable(schemas.RegisterTaskDefinitionRequest, original)
	isCopy := func(revision document.Doc) bool {
		return diff.Equal(document.Settable(schemas.RegisterTaskDefinitionRequest, revision), content)
	}
	copied, err := c.Registration(content, tags, original.Int("revision"), isCopy).Register(ctx)
	if err != nil {
		return "", fmt.Errorf("registering a copy of ECS task definition %s: %w", taskDefinition, err)
	}
	return copied.String("taskDefinitionArn"), nil
}

// Registration returns a new revision with this content and these tags. latest and same are its fields of those names.
func (c Client) Registration(content document.Doc, tags map[string]string, latest int, same func(document.Doc) bool) resource.Registration {
	family := content.String("family")
	request := diff.Overlay(content, document.Doc{"tags": TagList(document.OwnTags(tags))})
	return resource.Registration{
		What: FamilyName(family), Latest: latest, Same: same,
		Recent: func(ctx context.Context) ([]document.Doc, error) {
			newest, _, err := c.FindTaskDefinition(ctx, family)
			return []document.Doc{newest}, err
		},
		Send: func(ctx context.Context, find func(context.Context) (document.Doc, error)) (document.Doc, error) {
			reply, err := aws.CreateOnce(ctx, c.RegisterTaskDefinition, request, find)
			if reply["taskDefinition"] == nil { // What find returns is the revision itself.
				return reply, err
			}
			return reply.Doc("taskDefinition"), err
		},
	}
}

// ListRevisions returns the ARNs of a family's revisions in one status, newest first.
func (c Client) ListRevisions(ctx context.Context, family, status string) ([]string, error) {
	arns, err := aws.List[string](ctx, c.ListTaskDefinitions, document.Doc{"familyPrefix": family, "status": status}, "taskDefinitionArns")
	if err != nil {
		return nil, fmt.Errorf("listing the revisions of %s: %w", FamilyName(family), err)
	}
	// Despite its name the filter is exact; nothing may be deregistered on the strength of that alone.
	arns = slices.DeleteFunc(arns, func(arn string) bool { return FamilyName(arn) != FamilyName(family) })
	slices.SortFunc(arns, func(a, b string) int {
		_, first := resource.SplitRevision(a)
		_, second := resource.SplitRevision(b)
		return second - first
	})
	return arns, nil
}
