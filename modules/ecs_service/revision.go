package ecsservice

import (
	"context"
	"errors"
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/choice"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/resource"
)

type revision struct {
	definition document.Doc
	tags       map[string]string
}

func (r revision) arn() string { return r.definition.String("taskDefinitionArn") }

// readRevision reads each revision once. One that does not exist has a nil definition.
func (p *planner) readRevision(ctx context.Context, name string) (revision, error) {
	if known, isKnown := p.revisions[resource.ShortName(name)]; isKnown || name == "" {
		return known, nil
	}
	read, err := choice.Read(ctx, p.task, p.ecs, name)
	if err != nil {
		return revision{}, err
	}
	found := revision{read.Definition, read.Tags}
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
	return p.chooseRevision(ctx, running, p.TaskDefinition)
}

// chooseRevision sets TaskDefinition to the revision that the task means, and plans to register it if
// there is none like it. running is the service's revision, or "" for a new service. named is where to start, if not there.
func (p *planner) chooseRevision(ctx context.Context, running, named string) error {
	if running == "" && named == "" {
		return nil
	}
	read := func(ctx context.Context, name string) (choice.Revision, error) {
		found, err := p.readRevision(ctx, name)
		return choice.Revision{Definition: found.definition, Tags: found.tags}, err
	}
	chooser := choice.Chooser{Options: p.revisionOptions, Task: p.task, ECS: p.ecs, Plan: &p.Plan, Read: read, Running: running}
	chooser.IsNamedByAFile = running != "" && named != "" && p.RollbackFrom == "" && !p.task.Given("task_definition")
	chosen, err := chooser.Choose(ctx, named)
	p.TaskDefinition = chosen.Name
	if !chosen.IsPredicted {
		p.chosen = chosen
	}
	return err
}

// checkDeployed has the plan check the revision that a write deploys, and the load balancers against it.
func (p *planner) checkDeployed(reference, running string, balancers []document.Doc) {
	atHand := p.revisions[resource.ShortName(reference)].definition
	if p.chosen != nil {
		atHand = p.chosen.Content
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
