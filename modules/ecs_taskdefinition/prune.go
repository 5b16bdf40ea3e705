package ecstaskdefinition

import (
	"context"
	"slices"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
)

// prune adds the steps of keep_revisions. They come last, so that a failure to register removes nothing.
func (p *planner) prune(ctx context.Context) error {
	if p.KeepRevisions == nil || *p.KeepRevisions < 1 {
		return nil
	}
	surplus, err := p.surplus(ctx)
	if err != nil {
		return err
	}
	if names := p.deregister(surplus); names != nil {
		p.Before.(document.Doc)["older_revisions"] = names
	}
	return nil
}

// deregister adds a step for each revision, and returns their short names.
func (p *planner) deregister(arns []string) (names []string) {
	p.result.Deregistered = append([]string{}, arns...)
	done := []string{}
	p.Failed = func(error) { p.result.Deregistered = done }
	for _, arn := range arns {
		names = append(names, resource.ShortName(arn))
		deregister := aws.Step(p.ecs.DeregisterTaskDefinition, document.Doc{"taskDefinition": arn})
		p.Do("deregistering ECS task definition "+resource.ShortName(arn), aws.Then(deregister, func() { done = append(done, arn) }))
	}
	return names
}

// surplus returns the revisions to deregister, oldest first.
func (p *planner) surplus(ctx context.Context) ([]string, error) {
	active, err := p.ecs.ListRevisions(ctx, p.Family, "ACTIVE")
	if err != nil {
		return nil, err
	}
	own, kept := p.result.TaskDefinition.String("taskDefinitionArn"), *p.KeepRevisions
	if p.registers {
		kept--
	}
	surplus := slices.DeleteFunc(active[min(kept, len(active)):], func(arn string) bool {
		return arn == own || resource.SameResource(arn, p.BasedOn)
	})
	if len(surplus) == 0 {
		return nil, nil
	}
	uses, err := p.ecs.Uses(ctx, p.task, p.Family)
	if err != nil {
		p.task.Warn("keep_revisions deregisters nothing, because it cannot tell which revisions of %s are in use: %v", p.Resource(), err)
		return nil, context.Cause(ctx)
	}
	surplus = slices.DeleteFunc(surplus, func(arn string) bool {
		return slices.ContainsFunc(uses, func(use ecs.Use) bool { return use.Revision == resource.ShortName(arn) })
	})
	slices.Reverse(surplus)
	return surplus, nil
}
