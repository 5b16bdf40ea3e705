package ecsservice

import (
	"context"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/rollout"
)

// retireIfUndone has a bad revision deregistered at the end, so that a bare family does not deploy it again.
// That is the one which rollback_from leaves, or one that images or variables made and that was rolled back.
func (p *planner) retireIfUndone(forward *watcher) {
	isOwn := p.Given() && p.chosen != nil && !p.chosen.IsGiven
	if p.leaving == "" && (!isOwn || !p.Waits()) {
		return
	}
	p.Last = func(ctx context.Context) {
		bad, now := p.leaving, p.result.Service.String("taskDefinition")
		if report := p.result.Rollout; bad == "" && report != nil && (report.Rollback != "" || report.State == rollout.RolledBack) {
			bad = forward.goal.Deployment.TaskDefinition
		}
		if bad != "" && now != "" && !p.isPredicted && !resource.SameResource(bad, now) && p.ecs.Retire(ctx, p.task, bad, p.result.Service.String("serviceArn")) {
			p.reportRetired(bad)
		}
	}
}

// predictRetirement says in check mode, which skips [ansible.Plan.Last], what would become of the revision that rollback_from leaves.
func (p *planner) predictRetirement(ctx context.Context, service document.Doc) {
	if p.task.CheckMode() && p.leaving != "" && p.ecs.MayRetire(ctx, p.task, p.leaving, service.String("serviceArn")) {
		p.reportRetired(p.leaving)
		p.Do("deregistering "+resource.ShortName(p.leaving), func(context.Context) error { return nil }) // It only counts as a change.
	}
}

func (p *planner) reportRetired(revision string) {
	p.result.Deregistered = &revision
	status := func(word string) document.Doc {
		return document.Doc{"revisions": document.Doc{resource.ShortName(revision): word}}
	}
	p.Before, p.After = diff.Overlay(p.Before, status("ACTIVE")), diff.Overlay(p.After, status("INACTIVE"))
}
