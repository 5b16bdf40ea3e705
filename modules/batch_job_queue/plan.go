package batchjobqueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

type planner struct {
	options
	*batch.Resource
	batch  batch.Client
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
	p := &planner{options: opts, batch: client, result: result{Action: "none"}}
	response := &p.result.Response
	if opts.State == "absent" {
		response = new(document.Doc) // The result stays null.
	}
	if p.Resource, err = client.Queues().Open(ctx, task, opts.Name, opts.Waiting, response); err != nil {
		return nil, err
	}
	p.Result = &p.result
	p.ReportAction(&p.result.Action)
	if p.Exists() && !task.Given("job_queue_state") {
		delete(wanted, "state")
	}
	isEnabled := cmp.Or(wanted.String("state"), p.Current.String("state")) == "ENABLED"
	resource.PredictReady(task, opts.Resource(), opts.State == "present" && isEnabled)
	predictEnvironments(task, opts)
	switch {
	case opts.State == "absent":
		p.remove()
	case p.Exists():
		err = p.update(wanted)
	default:
		err = p.create(wanted)
	}
	if opts.State == "present" && p.Changes() {
		for _, entry := range wanted.Docs("computeEnvironmentOrder") {
			p.foreseeMissing(task, entry.String("computeEnvironment"))
		}
	}
	return &p.Plan, err
}

// predictEnvironments lets check mode delete an environment that the queue would have left.
func predictEnvironments(task *ansible.Task, opts options) {
	uses := "uses"
	if opts.State == "present" {
		for _, entry := range opts.given.Docs("computeEnvironmentOrder") {
			uses += " " + resource.ShortName(entry.String("computeEnvironment"))
		}
	}
	if opts.State == "absent" || len(opts.EnvironmentOrder) > 0 {
		task.Predict(batch.EnvironmentsOf(opts.Name), uses)
	}
}

func (p *planner) foreseeMissing(task *ansible.Task, environment string) {
	what := batch.EnvironmentName(environment)
	p.Check(resource.Foresee(task, what, func(ctx context.Context) (unmet, err error) {
		found, err := p.batch.FindEnvironments(ctx, []string{environment})
		if len(found) == 0 {
			unmet = fmt.Errorf("%s does not exist", what)
		}
		return unmet, err
	}))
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
	if p.Force || !p.Exists() {
		p.Delete(nil)
		return
	}
	p.Check(func(ctx context.Context) error {
		if err := p.checkIdle(ctx); err != nil {
			return fmt.Errorf("deleting %s: %w", p.What, err)
		}
		return nil
	})
	p.Delete(p.checkIdle)
}

// checkIdle goes through the statuses in the order in which a job does, so that none slips between two reads.
func (p *planner) checkIdle(ctx context.Context) error {
	for _, status := range []string{"SUBMITTED", "PENDING", "RUNNABLE", "STARTING", "RUNNING"} {
		jobs, err := aws.List[document.Doc](ctx, p.batch.ListJobs, document.Doc{"jobQueue": p.Name, "jobStatus": status}, "jobSummaryList")
		if p.IsMissing(err) { // Someone else has just deleted it.
			return nil
		}
		if err != nil {
			return fmt.Errorf("looking for unfinished jobs, which force skips: %w", err)
		}
		if len(jobs) > 0 {
			return fmt.Errorf("it has unfinished jobs, such as %s (%s), which is %s: wait for them, or give force to terminate them",
				jobs[0].String("jobName"), jobs[0].String("jobId"), status)
		}
	}
	return nil
}
