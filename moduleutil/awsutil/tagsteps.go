package awsutil

import (
	"context"

	"longshore.containers/moduleutil/ansible"
)

// maxTags is how many tags a resource can have.
const maxTags = 50

// Plan adds the steps that carry out the change on the resource that what names.
// set and remove are the service's calls for the fields of those names.
func (c TagChange) Plan(plan *ansible.Plan, what string, set, remove func(context.Context) error) {
	// Set first, so that a refused tag costs no old one, unless the old ones must make room.
	crowded := len(c.Result)+len(c.Remove) > maxTags
	if len(c.Set) > 0 && !crowded {
		plan.Do("tagging "+what, Saying("Failed to set tags", set))
	}
	if len(c.Remove) > 0 {
		plan.Do("removing tags from "+what, Saying("Failed to remove tags", remove))
	}
	if len(c.Set) > 0 && crowded {
		plan.Do("tagging "+what, Saying("Failed to set tags", set))
	}
}
