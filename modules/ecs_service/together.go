package ecsservice

import (
	"context"
	"crypto/sha256"
	"fmt"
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
// It is in people's accounts, and docs/design.md describes it.
const (
	openReleaseTag    = "longshore:release"
	openReleaseFormat = "%s to %s in %s"
)

type releaseKey struct{}

// releaseParts returns what each item of the task deploys.
func releaseParts(task *ansible.Task) *[]string {
	parts, _ := ansible.Shared(task, releaseKey{}, func() (*[]string, error) { return new([]string), nil })
	return parts
}

// joinRelease is called while the items are validated, one after the other. It leaves out variables, which a hash would help to guess.
func (o options) joinRelease(task *ansible.Task) {
	parts := releaseParts(task)
	*parts = append(*parts, fmt.Sprintln(o.Cluster, o.Name, o.TaskDefinition, o.Images))
}

// releaseID tells a rerun from another release of the same services.
func (p *planner) releaseID() string {
	parts := slices.Sorted(slices.Values(*releaseParts(p.task)))
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(parts, ""))))
}

// takeOpenRelease moves the tag from the service into the planner, so that it is neither purged nor reported.
func (p *planner) takeOpenRelease(service document.Doc) document.Doc {
	if p.openRelease = ecs.TagMap(service)[openReleaseTag]; p.openRelease == "" {
		return service
	}
	service = maps.Clone(service)
	service["tags"] = slices.DeleteFunc(service.Docs("tags"), func(tag document.Doc) bool { return tag.String("key") == openReleaseTag })
	return service
}

// replacedByOpenRelease returns the revision that an interrupted run of this release has replaced with the one that now runs, or "".
func (p *planner) replacedByOpenRelease(ctx context.Context, service document.Doc) string {
	var from, to, id string
	if _, err := fmt.Sscanf(p.openRelease, openReleaseFormat, &from, &to, &id); err != nil || !p.task.RollsBackTogether() || id != p.releaseID() {
		return ""
	}
	primary := document.Typed[judge.Service](service).Primary()
	if !resource.SameResource(to, primary.TaskDefinition) || wait.Now(ctx).Sub(primary.UpdatedAt) > rollout.LongestOpenRelease {
		return ""
	}
	return from
}

// sendRelease updates the service. A new revision opens a release under rollback_together, and otherwise ends any that was open.
func (p *planner) sendRelease(ctx context.Context, change document.Doc) (document.Doc, error) {
	if change["taskDefinition"] == nil {
		return p.sendUpdate(ctx, change)
	}
	opens := p.task.RollsBackTogether() && p.way.none == nil
	if opens {
		p.markOpenRelease(ctx, p.way.update.String("taskDefinition"), change.String("taskDefinition"))
	}
	updated, err := p.sendUpdate(ctx, change)
	isRefused := err != nil && !wait.IsOutage(err)
	if ctx.Err() == nil && (opens && isRefused || !opens && err == nil) {
		p.closeOpenRelease(ctx)
	}
	return updated, err
}

// markOpenRelease only warns of a refusal, which must not hold up the release.
func (p *planner) markOpenRelease(ctx context.Context, from, to string) {
	value := fmt.Sprintf(openReleaseFormat, resource.ShortName(from), resource.ShortName(to), p.releaseID())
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
		p.task.Warn("%s keeps the tag %s: %v", p.what, openReleaseTag, err)
	}
	p.openRelease = ""
}

func (p *planner) changeOpenRelease(ctx context.Context, change resource.TagChange) error {
	return p.ecs.ChangeTags(ansible.Bookkeeping(ctx), p.result.Service.String("serviceArn"), change)
}
