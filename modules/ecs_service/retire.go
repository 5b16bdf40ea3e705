package ecsservice

import (
	"context"

	"longshore.containers/moduleutil/aws/resource"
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
			p.result.Deregistered = &bad
		}
	}
}
