package ecsutil

import (
	"maps"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
)

// TagMap returns the list under a document's "tags" as a map.
func TagMap(doc awsutil.Doc) map[string]string {
	tags := map[string]string{}
	for _, tag := range doc.Docs("tags") {
		tags[tag.String("key")] = tag.String("value")
	}
	return tags
}

// TagList returns tags as ECS takes them: nil for none, since it refuses an empty list.
func TagList(tags map[string]string) []awsutil.Doc {
	var list []awsutil.Doc
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, awsutil.Doc{"key": key, "value": tags[key]})
	}
	return list
}

// PlanTags adds the steps that carry out a change of tags on the resource that what names.
func (c Client) PlanTags(plan *ansible.Plan, what, arn string, change awsutil.TagChange) {
	change.Plan(plan, what,
		awsutil.Step(c.TagResource, awsutil.Doc{"resourceArn": arn, "tags": TagList(change.Set)}),
		awsutil.Step(c.UntagResource, awsutil.Doc{"resourceArn": arn, "tagKeys": change.Remove}))
}
