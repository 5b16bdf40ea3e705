package ecs

import (
	"context"
	"maps"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// TagMap returns the list under a document's "tags" as a map.
func TagMap(doc document.Doc) map[string]string {
	tags := map[string]string{}
	for _, tag := range doc.Docs("tags") {
		tags[tag.String("key")] = tag.String("value")
	}
	return tags
}

// TagList returns tags as ECS takes them: nil for none, since it refuses an empty list.
func TagList(tags map[string]string) []document.Doc {
	var list []document.Doc
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, document.Doc{"key": key, "value": tags[key]})
	}
	return list
}

// PlanTags adds the steps that carry out a change of tags on the resource that what names.
func (c Client) PlanTags(plan *ansible.Plan, what, arn string, change resource.TagChange) {
	set, remove := c.tagSteps(arn, change)
	change.Plan(plan, what, set, remove)
}

// ChangeTags carries out a change of tags at once.
func (c Client) ChangeTags(ctx context.Context, arn string, change resource.TagChange) (err error) {
	set, remove := c.tagSteps(arn, change)
	if len(change.Remove) > 0 {
		err = remove(ctx)
	}
	if err == nil && len(change.Set) > 0 {
		err = set(ctx)
	}
	return err
}

func (c Client) tagSteps(arn string, change resource.TagChange) (set, remove func(context.Context) error) {
	return aws.Step(c.TagResource, document.Doc{"resourceArn": arn, "tags": TagList(change.Set)}),
		aws.Step(c.UntagResource, document.Doc{"resourceArn": arn, "tagKeys": change.Remove})
}
