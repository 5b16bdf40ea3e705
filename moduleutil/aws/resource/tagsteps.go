package resource

import (
	"context"
	"maps"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
)

// maxTags is how many tags a resource can have.
const maxTags = 50

// Plan adds the steps that carry out the change on the resource that what names.
// set and remove are the service's calls for the fields of those names.
func (c TagChange) Plan(plan *ansible.Plan, what string, set, remove func(context.Context) error) {
	set = aws.Then(ansible.StepWithPhrase("Failed to set tags", set), func() {
		if c.Reached != nil {
			maps.Copy(c.Reached, c.Set)
		}
	})
	remove = aws.Then(ansible.StepWithPhrase("Failed to remove tags", remove), func() {
		maps.DeleteFunc(c.Reached, func(key, _ string) bool { return slices.Contains(c.Remove, key) })
	})
	// Set first, so that a refused tag costs no old one, unless the old ones must make room.
	crowded := len(c.Result)+len(c.Remove) > maxTags
	plan.Together(func() {
		if len(c.Set) > 0 && !crowded {
			plan.Do("tagging "+what, set)
		}
		if len(c.Remove) > 0 {
			plan.Do("removing tags from "+what, remove)
		}
		if len(c.Set) > 0 && crowded {
			plan.Do("tagging "+what, set)
		}
	})
}
