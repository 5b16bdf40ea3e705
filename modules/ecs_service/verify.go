package main

import (
	"context"
	"fmt"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/ecsutil/verify"
)

// verifyDefinition returns the check of a revision that is about to be deployed. definition is nil if it could not be read.
func (p *planner) verifyDefinition(reference string, definition awsutil.Doc) func(context.Context) error {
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

func (p *planner) verifyTargetGroups(service awsutil.Doc) {
	if p.Verify {
		p.Check(verify.TargetGroups(p.task, p.ecs, service.Docs("loadBalancers")))
	}
}

// verifyUpdate checks what the tasks that an update may start will need.
func (p *planner) verifyUpdate(service, change awsutil.Doc) {
	if !p.Verify || len(change) == 0 {
		return
	}
	// Scaling down must work while something is broken.
	if len(change) == 1 && change["desiredCount"] != nil && change.Int("desiredCount") < service.Int("desiredCount") {
		return
	}
	updated := awsutil.Doc(diff.Overlay(service, change))
	p.verifyTargetGroups(updated)
	running := service.String("taskDefinition")
	if change["taskDefinition"] != nil || running == "" { // checkDeployed sees to a new revision.
		return
	}
	p.Check(func(ctx context.Context) error {
		definition, _, err := p.ecs.FindTaskDefinition(ctx, running)
		if err != nil && !awsutil.IsDenied(err) {
			return fmt.Errorf("reading ECS task definition %s: %w", awsutil.ShortName(running), err)
		}
		awsutil.NoteSecrets(p.task, definition)
		return p.verifyDefinition(running, definition)(ctx)
	})
}
