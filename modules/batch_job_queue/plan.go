package batchjobqueue

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

type planner struct {
	options
	*batch.Resource
	result result
}

func validate(_ *ansible.Task, opts *options) (err error) {
	opts.given, err = opts.wanted()
	return errors.Join(batch.CheckNameOrARN("job_queue_name", opts.Name), err)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	wanted := maps.Clone(opts.given)
	client, err := batch.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, result: result{Action: "none"}}
	response := &p.result.Response
	if opts.State == "absent" {
		response = new(document.Doc) // The result stays null.
	}
	if p.Resource, err = client.Queues().Open(ctx, task, opts.Name, opts.Waiting, response); err != nil {
		return nil, err
	}
	p.Result = &p.result
	p.ReportAction(&p.result.Action)
	resource.PredictReady(task, opts.Resource(), opts.State == "present" && opts.QueueState == "ENABLED")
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

func (p *planner) create(wanted document.Doc) error {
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

func (p *planner) update(wanted document.Doc) error {
	request := changes(p.Current, wanted)
	if request["schedulingPolicyArn"] == "" {
		return fmt.Errorf("updating %s: scheduling_policy_arn can be replaced, but not removed", p.What)
	}
	if len(request) > 0 {
		p.Update(request, func(queue document.Doc) bool { return len(changes(queue, wanted)) == 0 })
	}
	next, tags := apply(p.Current, wanted), p.Change(batch.Tags(p.Current))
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
