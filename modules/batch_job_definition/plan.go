package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/batchutil"
	"longshore.containers/moduleutil/diff"
)

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	batch  batchutil.Client
	result result
	// acted is whether a revision has been registered or deregistered.
	acted bool
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	document, err := opts.readDocument()
	awsutil.NoteSecrets(task, document)
	switch { // In Ansible's words, whose rules cannot say "unless definition".
	case err != nil:
		return &ansible.Plan{}, err
	case opts.Name == "" && !task.Given("job_definition_name"):
		return nil, errors.New("missing required arguments: job_definition_name")
	case opts.State == "present" && document == nil && !task.Given("image"):
		return nil, errors.New("state is present but all of the following are missing: image")
	}
	if err := batchutil.CheckName("job_definition_name", opts.Name); err != nil {
		return nil, err
	}
	p := &planner{options: opts, task: task, result: result{Action: "none"}}
	p.Result = &p.result
	p.Failed = func(error) {
		if !p.acted {
			p.result.Action = "none"
		}
	}
	awsutil.NoteSecrets(task, opts.Secrets, opts.RepositoryCredentials, awsutil.Doc{"logConfiguration": opts.LogConfiguration})
	if task.Vetting() && opts.State == "present" {
		_, err = p.request(task, document)
		return nil, err
	}
	if p.batch, err = batchutil.Connect(ctx, task, opts.Connection); err != nil {
		return nil, err
	}
	awsutil.ForgetRevision(task, opts.Resource())
	if opts.State == "absent" {
		return &p.Plan, p.absent(ctx)
	}
	return &p.Plan, p.present(ctx, document)
}

// active returns the active revisions, newest first.
func (p *planner) active(ctx context.Context) ([]awsutil.Doc, error) {
	revisions, err := p.batch.FindDefinitions(ctx, p.Name, "ACTIVE")
	if err != nil {
		return nil, fmt.Errorf("reading Batch job definition %s: %w", p.Name, err)
	}
	return revisions, nil
}

func (p *planner) revisionName(revision int) string { return fmt.Sprintf("%s:%d", p.Name, revision) }

func (p *planner) present(ctx context.Context, document awsutil.Doc) error {
	request, err := p.request(p.task, document)
	if err != nil {
		return err
	}
	revisions, err := p.active(ctx)
	if err != nil {
		return err
	}
	var latest awsutil.Doc
	if len(revisions) > 0 {
		latest = revisions[0]
	}
	awsutil.NoteSecrets(p.task, latest)
	request = namesOrARNs.Respell(request, latest)
	before, after := settings(latest), settings(request)
	same, tags := diff.Equal(before, after), p.Change(batchutil.Tags(latest))
	if p.Tags != nil {
		before["tags"], after["tags"] = batchutil.Tags(latest), tags.Result
	}
	switch {
	case latest == nil:
		p.After, p.result.Action = after, "added"
		p.register(request, 0, tags.Result)
	case !same:
		p.Before, p.After, p.result.Action = before, after, "updated with new version"
		p.register(request, latest.Int("revision"), tags.Result)
	default:
		p.batch.PlanTags(&p.Plan, "Batch job definition "+p.revisionName(latest.Int("revision")), latest.String("jobDefinitionArn"), tags)
		if p.Changes() {
			p.Before, p.After, p.result.Action, latest["tags"] = before, after, "updated", tags.Result
		}
		p.result.Response = batchutil.Response(latest)
	}
	return nil
}

func (p *planner) register(request awsutil.Doc, latest int, tags map[string]string) {
	tags = awsutil.OwnTags(tags)
	if len(tags) > 0 {
		request["tags"] = tags
	}
	predicted := p.batch.Session.PredictARN("batch", "job-definition/"+p.revisionName(latest+1))
	registered := awsutil.Doc(diff.Overlay(request, awsutil.Doc{"revision": latest + 1, "status": "ACTIVE", "jobDefinitionArn": predicted}))
	p.result.Response = batchutil.Response(registered)

	registration := awsutil.Registration{
		What: p.Resource(), Latest: latest, Recent: p.active,
		Same: func(revision awsutil.Doc) bool { return diff.Equal(settings(revision), settings(request)) },
		Send: func(ctx context.Context, find func(context.Context) (awsutil.Doc, error)) (awsutil.Doc, error) {
			return awsutil.CreateOnce(ctx, p.batch.RegisterJobDefinition, request, find)
		},
	}
	registration.Plan(p.task, &p.Plan, predicted, "Error registering job definition", func(reply awsutil.Doc) {
		p.acted = true
		maps.Copy(registered, reply)
		p.result.Response = batchutil.Response(registered)
	})
	p.Await("reading the new revision of Batch job definition "+p.Name, awsutil.Saying("Unable to get job definition information after creating/updating", func(ctx context.Context) error {
		found, err := p.batch.FindRevisions(ctx, registered.String("jobDefinitionArn"))
		if len(found) > 0 { // If the read lags behind, the request and its reply say nearly as much.
			p.result.Response = batchutil.Response(found[0])
		}
		return err
	}))
}

func (p *planner) absent(ctx context.Context) error {
	if p.ARN != nil { // Anything vaguer than a revision must not come to mean all of them.
		name, revision, _ := strings.Cut(awsutil.ShortName(*p.ARN), ":")
		if _, err := strconv.Atoi(revision); err != nil || name != p.Name {
			return fmt.Errorf("job_definition_arn %q is not a revision of %s", *p.ARN, p.Name)
		}
	}
	if p.ARN == nil || awsutil.PredictedRevision(p.task, p.Resource(), *p.ARN) != "" {
		p.task.Predict(p.Resource(), "")
	}
	revisions, err := p.active(ctx)
	var names []string
	// Oldest first, so that a failure halfway does not make an old revision the latest.
	for _, revision := range slices.Backward(revisions) {
		name, arn := p.revisionName(revision.Int("revision")), revision.String("jobDefinitionArn")
		if p.ARN != nil && !awsutil.SameResource(*p.ARN, arn) {
			continue
		}
		names = append(names, name)
		deregister := awsutil.Then(awsutil.Step(p.batch.DeregisterJobDefinition, awsutil.Doc{"jobDefinition": arn}), func() { p.acted = true })
		p.Do("deregistering Batch job definition "+name, awsutil.Saying("Error removing job definition", deregister))
	}
	if p.Changes() {
		p.Before, p.result.Action = awsutil.Doc{"revisions": names}, "deregistered"
	}
	return err
}
