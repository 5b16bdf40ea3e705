package ecsservice

import (
	"context"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/judge"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// Once a deployment has completed, the service no longer lists the one before, and ECS never knows that several belong together.
// So an item of rollback_together has this tag until all items are through, and a rerun after a kill can still take it back.
// Its value is as in "web:7 to web:8". It is in people's accounts, and docs/releasing-to-ecs.md describes it.
const (
	openReleaseTag       = "longshore:release"
	openReleaseSeparator = " to "
)

// takeOpenRelease moves that tag from the service into the planner, so that it is neither purged nor reported.
func (p *planner) takeOpenRelease(service document.Doc) document.Doc {
	if !p.task.RollsBackTogether() {
		return service
	}
	p.openRelease, service = ecs.TagMap(service)[openReleaseTag], maps.Clone(service)
	service["tags"] = slices.DeleteFunc(service.Docs("tags"), func(tag document.Doc) bool { return tag.String("key") == openReleaseTag })
	return service
}

// replacedByOpenRelease returns the revision that an interrupted run has replaced with the one that now runs, or "".
func (p *planner) replacedByOpenRelease(ctx context.Context, service document.Doc) string {
	from, to, isOpen := strings.Cut(p.openRelease, openReleaseSeparator)
	primary := document.Typed[judge.Service](service).Primary()
	if !isOpen || !resource.SameResource(to, primary.TaskDefinition) || wait.Now(ctx).Sub(primary.UpdatedAt) > rollout.LongestOpenRelease {
		return ""
	}
	return from
}

// sendRelease tags the service, and then updates it.
func (p *planner) sendRelease(ctx context.Context, change document.Doc) (document.Doc, error) {
	p.markOpenRelease(ctx, change)
	updated, err := p.sendUpdate(ctx, change)
	if mayHaveLanded := ctx.Err() != nil || wait.IsOutage(err); err != nil && !mayHaveLanded {
		p.closeOpenRelease(ctx)
	}
	return updated, err
}

// markOpenRelease only warns of a refusal, which must not hold up the release.
func (p *planner) markOpenRelease(ctx context.Context, change document.Doc) {
	if !p.task.RollsBackTogether() || p.way.none != nil || change["taskDefinition"] == nil {
		return
	}
	value := resource.ShortName(p.way.update.String("taskDefinition")) + openReleaseSeparator + resource.ShortName(change.String("taskDefinition"))
	if err := p.changeOpenRelease(ctx, resource.TagChange{Set: map[string]string{openReleaseTag: value}}); err != nil {
		p.task.Warn("if this task is interrupted, a rerun may not take %s back with the other items: %v", p.what, err)
		return
	}
	p.openRelease = value
}

// closeOpenRelease removes the tag, once the release stays or has been undone.
func (p *planner) closeOpenRelease(ctx context.Context) {
	if p.openRelease == "" {
		return
	}
	if err := p.changeOpenRelease(ctx, resource.TagChange{Remove: []string{openReleaseTag}}); err != nil {
		p.task.Warn("%s keeps the tag %s, so for an hour another item's failure takes it back too: %v", p.what, openReleaseTag, err)
	}
	p.openRelease = ""
}

func (p *planner) changeOpenRelease(ctx context.Context, change resource.TagChange) error {
	return p.ecs.ChangeTags(ansible.Bookkeeping(ctx), p.result.Service.String("serviceArn"), change)
}
