package resource

import (
	"maps"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
)

// Tagging holds the tag options of a resource.
type Tagging struct {
	// Tags that the resource should have. Omitted, its tags are left alone.
	Tags map[string]string `arg:"tags" aliases:"resource_tags"`
	// Whether to remove tags that `tags` does not list. AWS's own `aws:` tags always stay.
	PurgeTags bool `arg:"purge_tags" default:"true"`

	isPurgeGiven bool
}

// TagChange is what takes a resource from its tags to the wanted ones.
type TagChange struct {
	Set    map[string]string
	Remove []string
	// Result is all the tags that the resource will have.
	Result map[string]string
	// Reached is the tags that it has so far, for a failure to report. The steps of [TagChange.Plan] keep it so.
	Reached map[string]string
}

// Change compares the options with a resource's current tags.
func (t Tagging) Change(current map[string]string) TagChange {
	change := TagChange{Set: map[string]string{}, Result: map[string]string{}, Reached: map[string]string{}}
	maps.Copy(change.Reached, current)
	maps.Copy(change.Result, current)
	for key, value := range t.Tags {
		if old, ok := current[key]; !ok || old != value {
			change.Set[key], change.Result[key] = value, value
		}
	}
	if t.Tags == nil || !t.PurgeTags {
		return change
	}
	for _, key := range slices.Sorted(maps.Keys(current)) {
		if _, wanted := t.Tags[key]; !wanted && !document.IsReservedTag(key) {
			change.Remove = append(change.Remove, key)
			delete(change.Result, key)
		}
	}
	return change
}

// NoteGiven tells a purge_tags that the task spells out from the default, for [Tagging.Under].
func (t *Tagging) NoteGiven(task *ansible.Task) { t.isPurgeGiven = task.Given("purge_tags") }

// Under returns the tag options with a definition's own tags beneath the task's. Those alone remove nothing, unless the task gives purge_tags.
func (t Tagging) Under(own map[string]string) Tagging {
	if own == nil || len(own) == 0 && !t.isPurgeGiven {
		return t
	}
	merged := maps.Clone(own)
	maps.Copy(merged, t.Tags)
	return Tagging{Tags: merged, PurgeTags: t.PurgeTags && (t.Tags != nil || t.isPurgeGiven)}
}
