package awsutil

import (
	"fmt"
	"slices"

	"longshore.containers/moduleutil/ansible"
)

// RefuseEmpty fails if the task gives an option as the empty string, which is
// what an unset variable looks like and must not pass for an omitted option.
func RefuseEmpty(task *ansible.Task, option, value string) error {
	if value == "" && task.Given(option) {
		return fmt.Errorf("%s must not be empty", option)
	}
	return nil
}

// KeepLastOfEachName takes out of the list under key the entries whose name comes again later.
// AWS keeps one variable of a name and does not say which, so the choice is made before it is sent.
func (d Doc) KeepLastOfEachName(key string) {
	entries := d.Docs(key)
	var kept []Doc
	for i, entry := range entries {
		hasSameName := func(other Doc) bool { return other["name"] == entry["name"] }
		if !slices.ContainsFunc(entries[i+1:], hasSameName) {
			kept = append(kept, entry)
		}
	}
	if len(kept) < len(entries) {
		d[key] = kept
	}
}
