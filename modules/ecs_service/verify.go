package ecsservice

import (
	"context"
	"fmt"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/verify"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// verifyDefinition returns the check of a revision that is about to be deployed. definition is nil if it could not be read.
func (p *planner) verifyDefinition(reference string, definition document.Doc) func(context.Context) error {
	return func(ctx context.Context) error {
		switch {
		case !p.Verify:
			return nil
		case definition == nil:
			p.task.Warn("verify could not check ECS task definition %s: it does not exist yet, or ecs:DescribeTaskDefinition is not allowed", reference)
			return nil
		}
		return verify.Definition(p.task, p.ecs, definition)(ctx)
	}
}

func (p *planner) verifyTargetGroups(service document.Doc) {
	if p.Verify {
		p.Check(verify.TargetGroups(p.task, p.ecs, service.Docs("loadBalancers")))
	}
}

// verifyUpdate checks what the tasks that an update may start will need.
func (p *planner) verifyUpdate(service, change document.Doc) {
	if !p.Verify || len(change) == 0 {
		return
	}
	// Scaling down must work while something is broken.
	if len(change) == 1 && change["desiredCount"] != nil && change.Int("desiredCount") < service.Int("desiredCount") {
		return
	}
	updated := document.Doc(diff.Overlay(service, change))
	p.verifyTargetGroups(updated)
	running := service.String("taskDefinition")
	if change["taskDefinition"] != nil || running == "" { // checkDeployed sees to a new revision.
		return
	}
	p.Check(func(ctx context.Context) error {
		definition, _, err := p.ecs.FindTaskDefinition(ctx, running)
		if err != nil && !aws.IsDenied(err) {
			return fmt.Errorf("reading ECS task definition %s: %w", resource.ShortName(running), err)
		}
		resource.NoteSecrets(p.task, definition)
		return p.verifyDefinition(running, definition)(ctx)
	})
}
