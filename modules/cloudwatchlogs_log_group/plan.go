package cloudwatchlogsloggroup

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

var retentions = []int{1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653}

type planner struct {
	options
	ansible.Plan
	task *ansible.Task
	logs *cloudwatchlogs.Client
}

func validate(_ *ansible.Task, opts *options) error {
	var faults document.Faults
	faults.If(!regexp.MustCompile(`^[\w./#-]+$`).MatchString(opts.Name) || len(opts.Name) > 512,
		"log_group_name must be 1 to 512 letters, digits, _, -, /, . and #, not %q", opts.Name)
	if opts.State == "present" {
		faults.If(opts.days() != 0 && !slices.Contains(retentions, opts.days()),
			"Invalid retention value. Valid values are: %s, not %d", strings.ReplaceAll(fmt.Sprint(retentions), " ", ", "), opts.days())
		faults.If(opts.KMSKey != "" && !strings.HasPrefix(opts.KMSKey, "arn:"), "kms_key_id must be the ARN of a key, not %q", opts.KMSKey)
	}
	return faults.Err()
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	session, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, task: task}
	p.logs = cloudwatchlogs.NewFromConfig(session.Config, func(o *cloudwatchlogs.Options) { session.Adapt(&o.Protocol, &o.BaseEndpoint) })
	current, err := p.find(ctx)
	if err != nil {
		return nil, err
	}
	resource.PredictReady(task, opts.Resource(), opts.State == "present")
	switch {
	case opts.State == "absent" && current != nil:
		p.Before = settings(current, nil)
		p.remove()
	case opts.State == "absent":
	case current == nil || opts.Overwrite:
		err = p.create(ctx, current, session.PredictARN("logs", "log-group:"+opts.Name+":*"))
	default:
		err = p.update(ctx, current)
	}
	return &p.Plan, err
}

func (o options) days() int {
	if o.Retention == nil {
		return 0
	}
	return *o.Retention
}

func (p *planner) request(members document.Doc) document.Doc {
	return diff.Overlay(document.Doc{"logGroupName": p.Name}, members)
}

// find needs one page: groups come in order of name, so an exact match is the first of its prefix.
func (p *planner) find(ctx context.Context) (document.Doc, error) {
	reply, err := aws.Call(ctx, p.logs.DescribeLogGroups, document.Doc{"logGroupNamePrefix": p.Name})
	if err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("reading %s: %w", p.Resource(), err), "Unable to describe log group %s", p.Name)
	}
	for _, found := range reply.Docs("logGroups") {
		if found.String("logGroupName") == p.Name {
			return found, nil
		}
	}
	return nil, nil
}

func settings(group document.Doc, tags map[string]string) map[string]any {
	return diff.Rules{}.Normalize(document.Doc{
		"log_group_name": group["logGroupName"], "retention": group["retentionInDays"], "kms_key_id": group["kmsKeyId"], "tags": tags,
	})
}

// wanted returns a group with the task's settings.
func (p *planner) wanted(group document.Doc) document.Doc {
	group = maps.Clone(group)
	if p.KMSKey != "" {
		group["kmsKeyId"] = p.KMSKey
	}
	if p.days() > 0 {
		group["retentionInDays"] = p.days()
	} else if p.Retention != nil || p.PurgeRetention {
		delete(group, "retentionInDays")
	}
	return group
}

func (p *planner) report(group document.Doc, tags map[string]string) {
	fields := document.SnakeCase(group)
	fields["tags"] = tags
	p.Result = diff.Overlay(fields, document.Doc{"log_groups": []any{fields}})
}

func (p *planner) remove() {
	remove := aws.Step(p.logs.DeleteLogGroup, p.request(nil), "ResourceNotFoundException")
	p.Do("deleting "+p.Resource(), ansible.StepWithPhrase("Unable to delete log group "+p.Name, remove))
}

func (p *planner) create(ctx context.Context, old document.Doc, arn string) (err error) {
	var had map[string]string
	if old != nil {
		if had, err = p.readTags(ctx); err != nil {
			return err
		}
	}
	tags := document.OwnTags(p.Change(had).Result)
	kept := old.Pick("kmsKeyId", "logGroupClass", "retentionInDays")
	wanted := p.wanted(p.request(diff.Overlay(kept, document.Doc{"arn": arn, "metricFilterCount": 0, "storedBytes": 0})))
	p.After = settings(wanted, tags)
	p.report(wanted, tags)
	request := p.request(wanted.Pick("kmsKeyId", "logGroupClass"))
	if len(tags) > 0 {
		request["tags"] = tags
	}
	p.Together(func() {
		if old != nil {
			p.Before = diff.Overlay(settings(old, had), document.Doc{"stored_bytes": old.Int("storedBytes")})
			p.remove()
		}
		p.Do("creating "+p.Resource(), ansible.StepWithPhrase("Unable to create log group", func(ctx context.Context) error {
			_, err := aws.CreateOnce(ctx, p.logs.CreateLogGroup, request, p.find)
			if aws.Is(err, "ResourceAlreadyExistsException") || aws.Is(err, "OperationAbortedException") {
				return ansible.Conflict(err)
			}
			return err
		}))
		if old != nil {
			p.Rescue(func(ctx context.Context, cause error) error { return p.putBack(ctx, old, cause) })
		}
		p.planRetention(nil, wanted)
	})
	p.Await("reading the new "+p.Resource(), func(ctx context.Context) error {
		made, err := p.find(ctx)
		if made != nil { // If the read lags behind, the request says nearly as much.
			p.report(p.wanted(made), tags)
		}
		return err
	})
	return nil
}

// putBack gives containers somewhere to log again: without their group, tasks cannot start.
func (p *planner) putBack(ctx context.Context, old document.Doc, cause error) error {
	err := aws.Step(p.logs.CreateLogGroup, p.request(old.Pick("kmsKeyId", "logGroupClass")), "ResourceAlreadyExistsException")(ctx)
	if err == nil && old["retentionInDays"] != nil {
		err = aws.Step(p.logs.PutRetentionPolicy, p.request(old.Pick("retentionInDays")))(ctx)
	}
	if err != nil {
		return fmt.Errorf("%w; the old group is gone, and making an empty one failed too: %w", cause, err)
	}
	return fmt.Errorf("%w; the old group is gone, and an empty one with its key and retention has taken its place", cause)
}

func (p *planner) planRetention(current, wanted document.Doc) {
	switch days := wanted.Int("retentionInDays"); days {
	case current.Int("retentionInDays"):
	case 0:
		p.Do("removing the retention of "+p.Resource(), ansible.StepWithPhrase("Unable to delete retention policy for log group "+p.Name,
			aws.Step(p.logs.DeleteRetentionPolicy, p.request(nil))))
	default:
		p.Do("setting the retention of "+p.Resource(), ansible.StepWithPhrase("Unable to put retention policy for log group "+p.Name,
			aws.Step(p.logs.PutRetentionPolicy, p.request(document.Doc{"retentionInDays": days}))))
	}
}

// update uses the older tag calls, because those are what a role made for amazon.aws allows.
//
//nolint:staticcheck // As above.
func (p *planner) update(ctx context.Context, current document.Doc) error {
	had, err := p.readTags(ctx)
	if err != nil {
		return err
	}
	wanted, tags := p.wanted(current), p.Change(had)
	p.Before, p.After = settings(current, had), settings(wanted, tags.Result)
	p.report(wanted, tags.Result)
	if wanted["kmsKeyId"] != current["kmsKeyId"] {
		p.Do("changing the key of "+p.Resource(), aws.Step(p.logs.AssociateKmsKey, p.request(wanted.Pick("kmsKeyId"))))
	}
	p.planRetention(current, wanted)
	tags.Plan(&p.Plan, p.Resource(),
		ansible.StepWithPhrase("Failed to update tags", aws.Step(p.logs.TagLogGroup, p.request(document.Doc{"tags": tags.Set}))),
		ansible.StepWithPhrase("Failed to update tags", aws.Step(p.logs.UntagLogGroup, p.request(document.Doc{"tags": tags.Remove}))))
	return nil
}

//nolint:staticcheck // See update.
func (p *planner) readTags(ctx context.Context) (map[string]string, error) {
	reply, err := aws.Call(ctx, p.logs.ListTagsLogGroup, p.request(nil))
	if aws.IsDenied(err) && p.Tags == nil && !p.Overwrite {
		p.task.Warn("Permission denied listing tags for log group %s (logs:ListTagsLogGroup), so none are returned", p.Name)
	} else if err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("reading the tags of %s: %w", p.Resource(), err), "Unable to describe tags for log group %s", p.Name)
	}
	had := map[string]string{}
	for key, value := range reply.Doc("tags") {
		had[key], _ = value.(string)
	}
	return had, nil
}
