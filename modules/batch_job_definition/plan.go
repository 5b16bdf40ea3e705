package batchjobdefinition

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	batch  batch.Client
	result result
	// acted is whether a revision has been registered or deregistered.
	acted bool
}

func validate(task *ansible.Task, opts *options) (err error) {
	resource.NoteSecrets(task, opts.Secrets, opts.RepositoryCredentials, document.Doc{"logConfiguration": opts.LogConfiguration, "parameters": opts.Parameters})
	opts.NoteGiven(task)
	base, err := opts.readDocument()
	resource.NoteSecrets(task, base)
	switch { // In Ansible's words, whose rules cannot say "unless definition".
	case err != nil:
		return err
	case opts.Name == "" && !task.Given("job_definition_name"):
		return errors.New("missing required arguments: job_definition_name")
	case opts.State == "present" && base == nil && !task.Given("image"):
		return errors.New("state is present but all of the following are missing: image")
	}
	if err := batch.CheckName("job_definition_name", opts.Name); err != nil {
		return err
	}
	if opts.State == "absent" {
		return opts.checkARN()
	}
	opts.wanted, err = opts.request(task, base)
	return err
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	p := &planner{options: opts, task: task, result: result{Action: "none"}}
	p.Result = &p.result
	p.Failed = func(error) {
		if !p.acted {
			p.result.Action = "none"
		}
	}
	var err error
	if p.batch, err = batch.Connect(ctx, task, opts.Connection); err != nil {
		return nil, err
	}
	resource.ForgetRevision(task, opts.Resource())
	if opts.State == "absent" {
		return &p.Plan, p.absent(ctx)
	}
	return &p.Plan, p.present(ctx)
}

// active returns the active revisions, newest first.
func (p *planner) active(ctx context.Context) ([]document.Doc, error) {
	revisions, err := p.batch.FindDefinitions(ctx, p.Name, "ACTIVE")
	if err != nil {
		return nil, fmt.Errorf("reading Batch job definition %s: %w", p.Name, err)
	}
	return revisions, nil
}

func (p *planner) revisionName(revision int) string { return fmt.Sprintf("%s:%d", p.Name, revision) }

func (p *planner) present(ctx context.Context) error {
	revisions, err := p.active(ctx)
	if err != nil {
		return err
	}
	var latest document.Doc
	if len(revisions) > 0 {
		latest = revisions[0]
	}
	resource.NoteSecrets(p.task, latest)
	request := document.Doc(namesOrARNs.Respell(diff.Overlay(p.wanted, nil), latest))
	before, after := settings(latest), settings(request)
	same, tags := diff.Equal(before, after), p.Change(batch.Tags(latest))
	if p.Tags != nil {
		before["tags"], after["tags"] = batch.Tags(latest), tags.Result
	}
	switch {
	case latest == nil:
		p.After, p.result.Action = after, "added"
		p.register(ctx, request, 0, tags.Result)
	case !same:
		p.Before, p.After, p.result.Action = before, after, "updated with new version"
		p.register(ctx, request, latest.Int("revision"), tags.Result)
	default:
		p.batch.PlanTags(&p.Plan, "Batch job definition "+p.revisionName(latest.Int("revision")), latest.String("jobDefinitionArn"), tags)
		if p.Changes() {
			p.Before, p.After, p.result.Action, latest["tags"] = before, after, "updated", tags.Result
		}
		p.result.Response = batch.Response(latest)
	}
	return nil
}

// nextRevision predicts the number of a new revision. Deregistered ones keep theirs, but a real run need not ask: Batch tells it the number.
func (p *planner) nextRevision(ctx context.Context, latest int) int {
	if p.task.CheckMode() {
		if inactive, err := p.batch.FindDefinitions(ctx, p.Name, "INACTIVE"); err == nil && len(inactive) > 0 {
			latest = max(latest, inactive[0].Int("revision"))
		}
	}
	return latest + 1
}

func (p *planner) register(ctx context.Context, request document.Doc, latest int, tags map[string]string) {
	tags = document.OwnTags(tags)
	if len(tags) > 0 {
		request["tags"] = tags
	}
	next := p.nextRevision(ctx, latest)
	predicted := p.batch.Session.PredictARN("batch", "job-definition/"+p.revisionName(next))
	registered := document.Doc(diff.Overlay(request, document.Doc{"revision": next, "status": "ACTIVE", "jobDefinitionArn": predicted}))
	p.result.Response = batch.Response(registered)

	registration := resource.Registration{
		What: p.Resource(), Latest: latest, Recent: p.active,
		Same: func(revision document.Doc) bool { return diff.Equal(settings(revision), settings(request)) },
		Send: func(ctx context.Context, find func(context.Context) (document.Doc, error)) (document.Doc, error) {
			return aws.CreateOnce(ctx, p.batch.RegisterJobDefinition, request, find)
		},
	}
	registration.Plan(p.task, &p.Plan, predicted, "Error registering job definition", func(reply document.Doc) {
		p.acted = true
		maps.Copy(registered, reply)
		p.result.Response = batch.Response(registered)
	})
	p.Await("reading the new revision of Batch job definition "+p.Name, ansible.StepWithPhrase("Unable to get job definition information after creating/updating", func(ctx context.Context) error {
		found, err := p.batch.FindRevisions(ctx, registered.String("jobDefinitionArn"))
		if len(found) > 0 { // If the read lags behind, the request and its reply say nearly as much.
			p.result.Response = batch.Response(found[0])
		}
		return err
	}))
}

func (p *planner) absent(ctx context.Context) error {
	if p.ARN == nil || resource.PredictedRevision(p.task, p.Resource(), *p.ARN) != "" {
		p.task.Predict(p.Resource(), "")
	}
	revisions, err := p.active(ctx)
	var names []string
	// Oldest first, so that a failure halfway does not make an old revision the latest.
	for _, revision := range slices.Backward(revisions) {
		name, arn := p.revisionName(revision.Int("revision")), revision.String("jobDefinitionArn")
		if p.ARN != nil && !resource.SameResource(*p.ARN, arn) {
			continue
		}
		names = append(names, name)
		deregister := aws.Then(aws.Step(p.batch.DeregisterJobDefinition, document.Doc{"jobDefinition": arn}), func() { p.acted = true })
		p.Do("deregistering Batch job definition "+name, ansible.StepWithPhrase("Error removing job definition", deregister))
	}
	if p.Changes() {
		p.Before, p.result.Action = document.Doc{"revisions": names}, "deregistered"
	}
	return err
}

// checkARN refuses anything vaguer than a revision, which must not come to mean all of them.
func (o options) checkARN() error {
	if o.ARN == nil {
		return nil
	}
	name, revision, _ := strings.Cut(resource.ShortName(*o.ARN), ":")
	if _, err := strconv.Atoi(revision); err != nil || name != o.Name {
		return fmt.Errorf("job_definition_arn %q is not a revision of %s", *o.ARN, o.Name)
	}
	return nil
}
