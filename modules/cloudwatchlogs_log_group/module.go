// Create, change and delete a CloudWatch Logs group.
//
// A setting that the task leaves out is left as it is. Deleting a group, or overwriting it, deletes its logs.
package cloudwatchlogsloggroup

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/resource"
)

// Module is cloudwatchlogs_log_group.
var Module = ansible.Module[options]{Name: "cloudwatchlogs_log_group", Validate: validate, Plan: plan}

type options struct {
	// Name of the group, such as `/ecs/web`.
	Name string `arg:"log_group_name,required"`
	// Whether the group should exist.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// Days for which events are kept, one of the periods that CloudWatch offers: 1, 3, 5, 7, 14, 30, 60, 90 and so on. 0 is forever.
	Retention *int `arg:"retention"`
	// Whether to keep events forever.
	PurgeRetention bool `arg:"purge_retention_policy" default:"false"`
	// ARN of the KMS key that encrypts events from now on.
	KMSKey string `arg:"kms_key_id"`
	// Whether to delete the group with all its logs and create it anew, on every run.
	// It keeps its class, and the key, retention and tags that the task leaves out.
	Overwrite bool `arg:"overwrite" default:"false"`

	resource.Tagging
	aws.Connection
}

func (o options) Resource() string { return "log group " + o.Name }

func (options) Rules() argspec.Rules {
	return argspec.Rules{MutuallyExclusive: [][]string{{"retention", "purge_retention_policy"}, {"purge_retention_policy", "overwrite"}}}
}

// result documents the usual return values. The module passes on whichever CloudWatch sends.
type result struct {
	// Name of the group.
	Name string `json:"log_group_name" returned:"with state=present"`
	// Its ARN, which ends in `:*`.
	ARN string `json:"arn" returned:"with state=present"`
	// When it was made, in milliseconds since 1970.
	Created int `json:"creation_time" returned:"when the group exists"`
	// Days for which events are kept.
	Retention int `json:"retention_in_days" returned:"when events expire"`
	// How many metric filters it has.
	Filters int `json:"metric_filter_count" returned:"with state=present"`
	// Size of its events.
	Bytes int `json:"stored_bytes" returned:"with state=present"`
	// ARN of its KMS key.
	KMSKey string `json:"kms_key_id" returned:"when it has one"`
	// Its tags.
	Tags map[string]string `json:"tags" returned:"with state=present"`
	// The same values once more, as the only item of a list.
	Groups []group `json:"log_groups" returned:"with state=present"`
}

type group struct {
	// As above.
	Name string `json:"log_group_name"`
	// As above.
	ARN string `json:"arn"`
	// As above.
	Created int `json:"creation_time" returned:"when the group exists"`
	// As above.
	Retention int `json:"retention_in_days" returned:"when events expire"`
	// As above.
	Filters int `json:"metric_filter_count"`
	// As above.
	Bytes int `json:"stored_bytes"`
	// As above.
	KMSKey string `json:"kms_key_id" returned:"when it has one"`
	// As above.
	Tags map[string]string `json:"tags"`
}
