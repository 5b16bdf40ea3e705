package batchcomputeenvironment

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

type planner struct {
	options
	*batch.Resource
	task   *ansible.Task
	batch  batch.Client
	result result
}

func validate(_ *ansible.Task, opts *options) (err error) {
	opts.given, err = opts.wanted()
	return errors.Join(opts.checkName(), err)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	var err error
	wanted := document.Doc(diff.Overlay(opts.given, nil))
	p := &planner{options: opts, task: task, result: result{Action: "none"}}
	if p.batch, err = batch.Connect(ctx, task, opts.Connection); err != nil {
		return nil, err
	}
	if p.Resource, err = p.batch.Environments().Open(ctx, task, opts.Name, opts.Waiting, &p.result.Response); err != nil {
		return nil, err
	}
	upperCaseChoices(p.Current)
	p.Result = &p.result
	p.ReportAction(&p.result.Action)
	resource.PredictReady(task, opts.Resource(), opts.State == "present")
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

// fit checks wanted against the kind of environment, and takes out what Batch would refuse to see there.
func (p *planner) fit(wanted, environment document.Doc) error {
	if err := checkApplicable(wanted, environment); err != nil {
		return err
	}
	resources := wanted.Doc("computeResources")
	switch {
	case environment.String("type") == "UNMANAGED":
		// Older playbooks had to give these, so they are no error.
		if len(resources) > 0 {
			p.task.Warn("An UNMANAGED environment has no use for: %s", optionsOf(slices.Sorted(maps.Keys(resources))))
		}
		delete(wanted, "computeResources")
	case isFargate(environment.Doc("computeResources")):
		wanted["computeResources"] = resources.Pick(fargateFields...)
	}
	return nil
}

func (p *planner) create(wanted document.Doc) error {
	if err := p.fit(wanted, wanted); err != nil {
		return err
	}
	if resources := wanted.Doc("computeResources"); resources != nil && hasOwnInstances(resources) && p.MinvCPUs == nil {
		resources["minvCpus"] = 0
	}
	environment := document.Doc(diff.Overlay(wanted, document.Doc{"tags": p.ResourceTags}))
	p.After, p.result.Action = settings(environment), "added"
	p.Predict(environment)

	// Batch takes DISABLED and an update policy only in an update.
	request := settings(environment)
	request["state"] = "ENABLED"
	delete(request, "updatePolicy")
	if p.AllocationStrategy != "" && request["computeResources"] != nil {
		request.Doc("computeResources")["allocationStrategy"] = p.AllocationStrategy
	}
	rest := changes(request, wanted.Pick("state", "updatePolicy"))
	p.AwaitOld()
	p.Together(func() {
		p.Refuse(p.Create(request, missing(wanted)))
		if len(rest) > 0 {
			p.AwaitValid()
			p.Update(rest, shows(rest))
		}
	})
	p.Finish()
	return nil
}

func shows(wanted document.Doc) func(document.Doc) bool {
	return func(environment document.Doc) bool { return len(changes(environment, wanted)) == 0 }
}

func (p *planner) update(wanted document.Doc) error {
	if !p.task.Given("compute_environment_state") {
		delete(wanted, "state")
	}
	if err := p.fit(wanted, diff.Overlay(p.Current, wanted)); err != nil {
		return err
	}
	had := p.Current.Doc("computeResources")
	keepTemplateSettings(wanted.Doc("computeResources.launchTemplate"), had.Doc("launchTemplate"))
	// community.aws rewrote the keys, and in such an environment they can never be put right.
	if obstacle(p.Current) != "" && differOnlyInKeyStyle(batch.Tags(had), p.InstanceTags) {
		p.task.Warn("The instances of %s have their tags under camelCase keys, which cannot change because %s", p.What, obstacle(p.Current))
		delete(wanted.Doc("computeResources"), "tags")
	}
	request, next := changes(p.Current, wanted), apply(p.Current, wanted)
	for _, fault := range []error{checkInPlace(p.Current, request), checkFixed(p.Current, next)} {
		if fault != nil {
			p.Refuse(fmt.Errorf("updating %s: %w. Create an environment under another name and move the job queues to it", p.What, fault))
		}
	}
	if resources := request.Doc("computeResources"); resources != nil {
		if p.DesiredvCPUs != nil && *p.DesiredvCPUs > had.Int("desiredvCpus") {
			resources["desiredvCpus"], next.Doc("computeResources")["desiredvCpus"] = *p.DesiredvCPUs, *p.DesiredvCPUs
		}
		if p.UpdateToLatestImageVersion && len(replacing(p.Current, request)) > 0 {
			resources["updateToLatestImageVersion"] = true
		}
	}
	if len(request) > 0 {
		p.Update(withoutFixed(request), shows(wanted))
	}
	tags := resource.Tagging{Tags: p.ResourceTags, PurgeTags: p.PurgeTags}.Change(batch.Tags(p.Current))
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
		p.Check(func(ctx context.Context) error {
			if err := p.checkUnused(ctx); err != nil {
				return fmt.Errorf("deleting %s: %w", p.What, err)
			}
			return nil
		})
		p.Before, p.result.Action = settings(p.Current), "deleted"
	}
	p.Delete(nil)
}

// checkUnused overlooks a queue that is being deleted: the deletion is retried until that has let go.
func (p *planner) checkUnused(ctx context.Context) error {
	queues, err := p.batch.FindQueues(ctx, nil)
	if err != nil {
		return fmt.Errorf("looking for job queues that use it: %w", err)
	}
	isThis := func(entry document.Doc) bool {
		return resource.SameResource(entry.String("computeEnvironment"), p.Current.String("computeEnvironmentArn"))
	}
	var users []string
	for _, queue := range queues {
		name, usesIt := queue.String("jobQueueName"), slices.ContainsFunc(queue.Docs("computeEnvironmentOrder"), isThis)
		if predicted := strings.Fields(p.task.Predicted(batch.EnvironmentsOf(name))); len(predicted) > 0 {
			usesIt = slices.Contains(predicted[1:], resource.ShortName(p.Name))
		}
		if queue.String("status") != "DELETING" && usesIt {
			users = append(users, name)
		}
	}
	if users == nil {
		return nil
	}
	slices.Sort(users)
	return p.task.Unmet(fmt.Errorf("job queue %s still uses it", strings.Join(users, " and job queue ")))
}
