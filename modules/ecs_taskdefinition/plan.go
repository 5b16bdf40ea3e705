package ecstaskdefinition

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/ecs/verify"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	ecs    ecs.Client
	result result
	// registers is whether the plan adds a revision.
	registers bool
	// read holds the revisions that this plan has read, by the name that it asked for.
	read map[string]described
}

type described struct {
	definition document.Doc
	tags       map[string]string
}

func validate(task *ansible.Task, opts *options) error {
	resource.NoteSecrets(task, opts.Containers)
	opts.Note(task)
	if opts.AllRevisions {
		return opts.checkWholeFamily()
	}
	if opts.State == "absent" {
		if !ecs.HasRevision(opts.revisionToRemove()) { // A bare family would take one more revision on every run.
			return errors.New("To use task definitions, an arn or family and revision must be specified; to deregister a whole family, give all_revisions")
		}
		return nil
	}
	if opts.KeepRevisions != nil && *opts.KeepRevisions < 1 {
		task.Refuse(fmt.Errorf("keep_revisions must be at least 1, not %d", *opts.KeepRevisions))
	}
	task.Refuse(opts.Faults(), resource.RefuseEmpty(task, "family", opts.Family))
	return opts.parse(task)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	p := &planner{options: opts, task: task, read: map[string]described{}}
	p.Result = &p.result
	if p.ecs, err = ecs.Connect(ctx, task, opts.Connection); err != nil {
		return nil, err
	}
	resource.ForgetRevision(task, opts.Resource())
	if opts.AllRevisions {
		return &p.Plan, p.removeFamily(ctx)
	}
	if opts.State == "absent" {
		return &p.Plan, p.absent(ctx)
	}
	return &p.Plan, p.present(ctx)
}

func (p *planner) find(ctx context.Context, name string) (document.Doc, map[string]string, error) {
	if known, found := p.read[name]; found {
		return known.definition, known.tags, nil
	}
	definition, tags, err := p.ecs.FindTaskDefinition(ctx, name)
	if err != nil {
		return nil, nil, fmt.Errorf("reading ECS task definition %s: %w", name, err)
	}
	resource.NoteSecrets(p.task, definition)
	p.read[name] = described{definition, tags}
	return definition, tags, nil
}

func (p *planner) revisionName(revision int) string { return fmt.Sprintf("%s:%d", p.Family, revision) }

func (p *planner) present(ctx context.Context) error {
	request, startTags, err := p.content(ctx)
	if errors.Is(err, errUnforeseen) {
		p.predictUnknown()
		return nil
	}
	if err != nil {
		return err
	}
	p.NoteGiven(p.task)
	p.Family, p.Tagging = request.String("family"), p.Under(startTags)
	current, tags, err := p.baseline(ctx)
	if err != nil {
		return err
	}
	taskdef.Align(p.task, current, request, p.Containers)
	before, after := taskdef.Compare(current, request)
	differences := diff.Keys(before, after)
	tagChange := p.Change(tags)
	p.Before, p.After = before, after
	if p.Tags != nil {
		before["tags"], after["tags"] = tags, tagChange.Result
	}
	isNamed := p.Revision != nil && current.Int("revision") == *p.Revision
	switch {
	case len(differences) == 0 && (isNamed || p.Revision == nil) && !p.ForceCreate:
		p.result = result{TaskDefinition: current, Tags: tagChange.Result}
		taskdef.WarnOfEmptyVariables(p.task, current, request)
		p.ecs.PlanTags(&p.Plan, "ECS task definition "+p.revisionName(current.Int("revision")), current.String("taskDefinitionArn"), tagChange)
	case isNamed && !p.ForceCreate:
		return fmt.Errorf("ECS task definition %s exists with other %s, and a revision cannot be changed: raise or omit revision",
			p.revisionName(*p.Revision), strings.Join(differences, ", "))
	default:
		p.register(ctx, request, current.Int("revision"), tagChange.Result)
	}
	return p.prune(ctx)
}

// predictUnknown predicts a revision of which nothing is known but its family.
func (p *planner) predictUnknown() {
	predicted := p.ecs.Session.PredictARN("ecs", "task-definition/"+p.family())
	p.result.TaskDefinition = document.Doc{"family": p.family(), "status": "ACTIVE", "taskDefinitionArn": predicted}
	p.task.Predict(p.Resource(), predicted)
	p.Do("registering "+p.Resource(), func(context.Context) error { return errUnforeseen })
}

// baseline returns the revision to compare with: the one that the task names if
// it exists, else the latest active one, else nil.
func (p *planner) baseline(ctx context.Context) (document.Doc, map[string]string, error) {
	if p.Revision == nil {
		return p.find(ctx, p.Family)
	}
	named, tags, err := p.find(ctx, p.revisionName(*p.Revision))
	if named != nil && named.String("status") != "ACTIVE" {
		err = fmt.Errorf("A task in family '%s' already exists for revision %d, but it is inactive", p.Family, *p.Revision)
	}
	if named != nil || err != nil {
		return named, tags, err
	}
	latest, tags, err := p.find(ctx, p.Family)
	next := latest.Int("revision") + 1
	if err != nil || next == *p.Revision {
		return latest, tags, err
	}
	// Deregistered revisions keep their numbers, so the next one may lie further on.
	var previous document.Doc
	if *p.Revision > next {
		previous, _, err = p.find(ctx, p.revisionName(*p.Revision-1))
	}
	follows := *p.Revision > next && resource.PredictedRevision(p.task, p.Resource(), p.revisionName(*p.Revision-1)) != ""
	if previous == nil && err == nil && !follows {
		err = p.task.Unmet(fmt.Errorf("You have specified a revision of %d but a created revision would be %d", *p.Revision, p.ecs.NextRevision(ctx, p.Family, next-1)))
	}
	return latest, tags, err
}

func (p *planner) register(ctx context.Context, definition document.Doc, latest int, tags map[string]string) {
	p.registers = true
	p.Refuse(taskdef.CheckNew(definition)...)
	if p.Verify {
		p.Check(verify.Definition(p.task, p.ecs, definition))
	}
	next := p.ecs.PredictRevision(ctx, p.task, p.Family, latest)
	if p.Revision != nil {
		next = max(next, *p.Revision)
	}
	predicted := p.ecs.Session.PredictARN("ecs", "task-definition/"+p.revisionName(next))
	p.result.TaskDefinition = diff.Overlay(definition, document.Doc{"revision": next, "status": "ACTIVE", "taskDefinitionArn": predicted})
	p.result.Tags = document.OwnTags(tags)
	ecs.PredictContainers(p.task, definition)

	isSame := func(revision document.Doc) bool { return taskdef.Same(revision, definition) }
	report := func(revision document.Doc) { p.result.TaskDefinition = revision }
	p.ecs.Registration(definition, tags, latest, isSame).Plan(p.task, &p.Plan, predicted, "Failed to register task", report)
	p.Exclusive = !p.ForceCreate
}

func (p *planner) absent(ctx context.Context) error {
	name := p.revisionToRemove()
	if resource.PredictedRevision(p.task, p.Resource(), name) != "" {
		p.task.Predict(p.Resource(), "")
	}
	current, _, err := p.find(ctx, name)
	p.result.TaskDefinition = current
	if err != nil || current.String("status") != "ACTIVE" {
		return err
	}
	p.Before = taskdef.Normalize(current)
	current["status"] = "INACTIVE"
	p.Do("deregistering ECS task definition "+name, func(ctx context.Context) error {
		reply, err := aws.Call(ctx, p.ecs.DeregisterTaskDefinition, document.Doc{"taskDefinition": name})
		p.result.TaskDefinition = reply.Doc("taskDefinition")
		return err
	})
	return nil
}

func (o options) revisionToRemove() string {
	if o.ARN == "" && o.family() != "" && o.Revision != nil {
		return fmt.Sprintf("%s:%d", o.family(), *o.Revision)
	}
	return o.ARN
}
