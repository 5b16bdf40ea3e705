package ecsservice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// chosen is a revision that the task has worked out itself, from images, variables or rollback_from.
type chosen struct {
	content document.Doc
	// before and after are what the diff shows of it.
	before, after document.Doc
	// registered is its ARN, once a step has registered it.
	registered string
	// isGiven marks one that was there with this content, and that the task has only picked.
	isGiven bool
}

type revision struct {
	definition document.Doc
	tags       map[string]string
}

func (r revision) arn() string { return r.definition.String("taskDefinitionArn") }

func (r revision) serves(content document.Doc) bool {
	return r.definition.String("status") == "ACTIVE" && taskdef.Same(r.definition, content)
}

// readRevision reads each revision once. One that does not exist has a nil definition.
func (p *planner) readRevision(ctx context.Context, name string) (found revision, err error) {
	if known, isKnown := p.revisions[resource.ShortName(name)]; isKnown || name == "" {
		return known, nil
	}
	if found.definition, found.tags, err = p.ecs.FindTaskDefinition(ctx, name); err != nil {
		return found, fmt.Errorf("reading ECS task definition %s: %w", resource.ShortName(name), err)
	}
	resource.NoteSecrets(p.task, found.definition)
	p.revisions[resource.ShortName(name)] = found
	if found.arn() != "" {
		p.revisions[resource.ShortName(found.arn())] = found
	}
	return found, nil
}

// planRevision works out the revision of an existing service, where the task does not simply name it.
func (p *planner) planRevision(ctx context.Context, service document.Doc) error {
	running := service.String("taskDefinition")
	switch {
	case p.RollbackFrom != "":
		return p.planRollbackFrom(ctx, service)
	case !p.Given():
		return nil
	case running == "":
		return fmt.Errorf("images and variables cannot be applied to %s, whose task sets belong to another controller", p.what)
	}
	if family, _ := resource.SplitRevision(running); p.BasedOn == "latest" {
		p.TaskDefinition = family
	}
	return p.chooseRevision(ctx, running, cmp.Or(p.TaskDefinition, running))
}

// chooseRevision sets TaskDefinition to the revision that the task means, and plans to register it if
// there is none like it. running is the service's revision, or "" for a new service.
func (p *planner) chooseRevision(ctx context.Context, running, start string) error {
	if start == "" {
		return nil
	}
	if predicted := resource.PredictedRevision(p.task, ecs.FamilyName(start), start); predicted != "" {
		p.task.Warn("an earlier task would register revision %s, so check mode cannot try images or variables on it", resource.ShortName(predicted))
		p.TaskDefinition = start
		return nil
	}
	base, err := p.readRevision(ctx, start)
	if err != nil || base.definition == nil {
		p.TaskDefinition, p.chosen = start, &chosen{}
		return cmp.Or(err, p.task.Unmet(resource.UnusableRevision("ECS task definition", start, nil)))
	}
	content := taskdef.Content(base.definition)
	if err := p.Apply(content); err != nil {
		return err
	}
	current, err := p.readRevision(ctx, running)
	if err != nil {
		return err
	}
	p.chosen = &chosen{content: content}
	p.chosen.before, p.chosen.after = taskdef.Compare(current.definition, content)
	switch {
	case current.definition != nil && diff.Equal(p.chosen.before, p.chosen.after): // It may go on running an inactive one.
		p.TaskDefinition = current.arn()
		taskdef.WarnOfEmptyVariables(p.task, current.definition, content)
	case base.serves(content):
		p.TaskDefinition, p.chosen.isGiven = base.arn(), true
	default:
		return p.reuseOrRegister(ctx, content, base, current)
	}
	return nil
}

// reuseOrRegister takes the family's latest revision if it is the same, as after a deploy that was refused or rolled back.
func (p *planner) reuseOrRegister(ctx context.Context, content document.Doc, base, current revision) error {
	family := content.String("family")
	latest, err := p.readRevision(ctx, family)
	if err != nil || latest.serves(content) {
		p.TaskDefinition = latest.arn()
		return err
	}
	if p.Given() && p.BasedOn == "" && p.TaskDefinition == "" {
		p.Refuse(p.CheckNothingIsLeftBehind(base.definition, latest.definition))
	}
	last := max(latest.definition.Int("revision"), base.definition.Int("revision"))
	if current.definition.String("family") == family {
		last = max(last, current.definition.Int("revision"))
	}
	p.TaskDefinition = p.ecs.Session.PredictARN("ecs", fmt.Sprintf("task-definition/%s:%d", family, last+1))
	p.Refuse(taskdef.CheckNew(content)...)
	ecs.PredictContainers(p.task, content)
	isSame := func(revision document.Doc) bool { return taskdef.Same(revision, content) }
	p.onceForAllItems(p.ecs.Registration(content, base.tags, last, isSame)).Plan(p.task, &p.Plan, p.TaskDefinition, "Failed to register task", func(registered document.Doc) {
		p.chosen.registered = registered.String("taskDefinitionArn")
	})
	return nil
}

type familyKey struct {
	session any
	family  string
}

// madeRevisions are those that the items of a for_each have registered in one family.
type madeRevisions struct {
	sync.Mutex
	all []document.Doc
}

// onceForAllItems has services that share a family, and want the same content, share one new revision.
func (p *planner) onceForAllItems(r resource.Registration) resource.Registration {
	made, _ := ansible.Shared(p.task, familyKey{p.ecs.Session.Key(), r.What}, func() (*madeRevisions, error) { return &madeRevisions{}, nil })
	send := r.Send
	r.Send = func(ctx context.Context, find func(context.Context) (document.Doc, error)) (document.Doc, error) {
		made.Lock()
		defer made.Unlock()
		if i := slices.IndexFunc(made.all, r.Same); i >= 0 {
			return made.all[i], nil
		}
		registered, err := send(ctx, find)
		if err == nil {
			made.all = append(made.all, registered)
		}
		return registered, err
	}
	return r
}

// pin puts into a request the ARN that the new revision really got.
func (p *planner) pin(request document.Doc) {
	if p.chosen != nil && p.chosen.registered != "" {
		request["taskDefinition"] = p.chosen.registered
	}
}

// checkDeployed has the plan check the revision that a write deploys, and the load balancers against it.
func (p *planner) checkDeployed(reference, running string, balancers []document.Doc) {
	atHand := p.revisions[resource.ShortName(reference)].definition
	if p.chosen != nil {
		atHand = p.chosen.content
	}
	if atHand != nil || p.chosen != nil {
		p.Check(func(ctx context.Context) error { return p.newBalancerFaults(ctx, atHand, running, balancers) })
		p.Check(p.verifyDefinition(reference, atHand))
		return
	}
	p.Check(ansible.StepWithPhrase("Couldn't create service", func(ctx context.Context) error {
		definition, err := p.ecs.NeedTaskDefinition(ctx, p.task, reference)
		if err != nil {
			return err
		}
		return errors.Join(p.newBalancerFaults(ctx, definition, running, balancers), p.verifyDefinition(reference, definition)(ctx))
	}))
}

// newBalancerFaults leaves to ECS what it has accepted for the revision that runs.
func (p *planner) newBalancerFaults(ctx context.Context, definition document.Doc, running string, balancers []document.Doc) error {
	fault := checkBalancers(definition, balancers)
	if fault == nil || running == "" {
		return fault
	}
	accepted, _, _ := p.ecs.FindTaskDefinition(ctx, running)
	if before := checkBalancers(accepted, balancers); before != nil && before.Error() == fault.Error() {
		return nil
	}
	return fault
}

func checkBalancers(definition document.Doc, balancers []document.Doc) error {
	if len(definition.Docs("containerDefinitions")) == 0 {
		return nil
	}
	return taskdef.CheckLoadBalancers(definition, balancers).Err()
}
