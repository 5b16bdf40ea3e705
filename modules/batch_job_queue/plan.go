package main

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/batchutil"
	"longshore.containers/moduleutil/diff"
)

var sameness = diff.Rules{
	Defaults: map[string]any{"schedulingPolicyArn": ""},
	Sets:     []string{"computeEnvironmentOrder", "jobStateTimeLimitActions"},
}

type planner struct {
	options
	*batchutil.Resource
	result result
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	if err := batchutil.CheckNameOrARN("job_queue_name", opts.Name); err != nil {
		return nil, err
	}
	wanted, err := opts.wanted()
	if err != nil {
		return nil, err
	}
	client, err := batchutil.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, result: result{Action: "none"}}
	response := &p.result.Response
	if opts.State == "absent" {
		response = new(awsutil.Doc) // The result stays null.
	}
	if p.Resource, err = client.Queues().Open(ctx, task, opts.Name, opts.Waiting, response); err != nil {
		return nil, err
	}
	p.Result = &p.result
	switch {
	case opts.State == "absent":
		p.remove()
	case p.Exists():
		err = p.update(wanted)
	default:
		err = p.create(wanted)
	}
	return &p.Plan, err
}

// wanted returns the options that were given, in the form of Batch's record of a queue.
func (o options) wanted() (awsutil.Doc, error) {
	request := awsutil.NewRequest(schemas.JobQueueDetail)
	request.Set("state", "job_queue_state", o.QueueState)
	request.Set("priority", "priority", o.Priority)
	request.Set("computeEnvironmentOrder", "compute_environment_order", o.EnvironmentOrder)
	request.Set("schedulingPolicyArn", "scheduling_policy_arn", o.SchedulingPolicyARN)
	request.Set("jobStateTimeLimitActions", "job_state_time_limit_actions", o.TimeLimitActions)
	wanted, err := request.Doc()
	for i, entry := range wanted.Docs("computeEnvironmentOrder") {
		if entry["order"] == nil || entry.String("computeEnvironment") == "" {
			return nil, fmt.Errorf("compute_environment_order[%d] needs both order and compute_environment", i)
		}
	}
	return wanted, err
}

func settings(queue awsutil.Doc) awsutil.Doc {
	return sameness.Normalize(queue.Pick("state", "priority", "computeEnvironmentOrder", "schedulingPolicyArn", "jobStateTimeLimitActions", "tags"))
}

// apply returns current as it would be with the wanted settings. Its environments keep Batch's spelling.
func apply(current, wanted awsutil.Doc) awsutil.Doc {
	next := awsutil.Doc(diff.Overlay(current, wanted))
	for _, entry := range next.Docs("computeEnvironmentOrder") {
		for _, known := range current.Docs("computeEnvironmentOrder") {
			batchutil.Respell(entry, known, "computeEnvironment")
		}
	}
	return next
}

// changes returns the request that gives current the wanted settings. It is empty if current has them.
func changes(current, wanted awsutil.Doc) awsutil.Doc {
	return wanted.Pick(diff.Keys(settings(current), settings(apply(current, wanted)))...)
}

func (p *planner) create(wanted awsutil.Doc) error {
	var missing []string
	if p.Priority == nil {
		missing = append(missing, "priority")
	}
	if len(p.EnvironmentOrder) == 0 {
		missing = append(missing, "compute_environment_order")
	}
	wanted["tags"] = p.Tags
	p.After, p.result.Action = settings(wanted), "added"
	p.Predict(wanted)
	err := p.Create(settings(wanted), missing)
	p.Finish()
	return err
}

func (p *planner) update(wanted awsutil.Doc) error {
	request := changes(p.Current, wanted)
	if request["schedulingPolicyArn"] == "" {
		return fmt.Errorf("updating %s: scheduling_policy_arn can be replaced, but not removed", p.What)
	}
	if len(request) > 0 {
		p.Update(request, func(queue awsutil.Doc) bool { return len(changes(queue, wanted)) == 0 })
	}
	next, tags := apply(p.Current, wanted), p.Change(batchutil.Tags(p.Current))
	p.Tag(tags)
	next["tags"] = tags.Result
	p.Before, p.After = settings(p.Current), settings(next)
	if p.Changes() {
		p.result.Action = "updated"
		p.Predict(next)
	}
	p.Finish()
	return nil
}

func (p *planner) remove() {
	if p.Exists() {
		p.Before, p.result.Action = settings(p.Current), "deleted"
	}
	p.Delete()
}
