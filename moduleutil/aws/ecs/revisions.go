package ecs

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible"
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

// NextRevision returns the number that a family's next revision will get, given one that has been used, or 0.
// Deregistered revisions keep their numbers, and only their own number finds them: it looks ever further ahead, then
// halves the gap. A revision that cannot be read counts as missing, since the answer is only a prediction.
func (c Client) NextRevision(ctx context.Context, family string, used int) int {
	isUsed := func(number int) bool {
		found, _, _ := c.FindTaskDefinition(ctx, fmt.Sprintf("%s:%d", family, number))
		return found.Int("revision") == number
	}
	gap := 1
	for ; isUsed(used + gap); gap *= 2 {
		used += gap
	}
	return used + 1 + sort.Search(gap-1, func(i int) bool { return !isUsed(used + 1 + i) })
}

// PredictRevision is [Client.NextRevision] in check mode. A real run spares the calls, because ECS tells it the number.
func (c Client) PredictRevision(ctx context.Context, task *ansible.Task, family string, used int) int {
	if !task.CheckMode() {
		return used + 1
	}
	return c.NextRevision(ctx, family, used)
}
