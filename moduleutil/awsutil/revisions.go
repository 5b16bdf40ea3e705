package awsutil

import (
	"maps"

	"github.com/aws/smithy-go"

	"longshore.containers/moduleutil/diff"
)

// Settable returns a copy of those members of a record that a request of the given schema takes, apart from the tags.
// Whatever the service adds to its records, now or later, is thereby neither compared nor sent back.
func Settable(request *smithy.Schema, record Doc) Doc {
	settable := record.Pick(memberNames(request)...)
	delete(settable, "tags")
	return diff.Overlay(settable, nil)
}

// OwnTags returns a copy of tags without AWS's own, which a new resource cannot be given.
func OwnTags(tags map[string]string) map[string]string {
	own := maps.Clone(tags)
	maps.DeleteFunc(own, func(key, _ string) bool { return IsReservedTag(key) })
	return own
}
