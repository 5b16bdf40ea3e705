package ecsservice

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/judge"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// ofDeployment are the settings that ECS keeps with each deployment.
var ofDeployment = []string{
	"taskDefinition", "networkConfiguration", "platformVersion", "capacityProviderStrategy",
	"serviceConnectConfiguration", "volumeConfigurations", "vpcLatticeConfigurations",
}

// removals take out what a write added. UpdateService keeps what it is not sent, also inside deploymentConfiguration.
var removals = document.Doc{
	"serviceConnectConfiguration": document.Doc{"enabled": false},
	"networkConfiguration":        document.Doc{},
	"deploymentConfiguration": document.Doc{
		"maximumPercent": 200, "minimumHealthyPercent": 100, "strategy": "ROLLING", "bakeTimeInMinutes": 0,
		"alarms":                   document.Doc{"alarmNames": []any{}, "enable": false, "rollback": false},
		"deploymentCircuitBreaker": document.Doc{"enable": false, "rollback": false},
		"earlySuccessCriteria":     document.Doc{"enable": false},
	},
}

// wayBack is the update that undoes a failed rollout.
type wayBack struct {
	update document.Doc
	// none says why there is no such update.
	none error
	// needsCopy tells that the revision to go back to has been deregistered.
	needsCopy bool
	// isForced marks a deployment of an unchanged revision, whose earlier images only ECS knows.
	isForced bool
}

const noEarlierImages rollout.NoRollback = "the revision is the same, and ECS returns to its earlier images only while the deployment is under way"

// planWayBack works the way back out before the deploy, and has the plan check it.
func (p *planner) planWayBack(ctx context.Context, previous, change document.Doc) *wayBack {
	way := &wayBack{update: undo(previous, change, removals)}
	way.isForced = change["forceNewDeployment"] != nil && len(change.Pick(ofDeployment...)) == 0
	if key := "deploymentConfiguration"; change[key] != nil {
		way.update[key] = diff.Overlay(previous.Doc(key), undo(previous.Doc(key), change.Doc(key), removals.Doc(key)))
	}
	primary, good := primaryDeployment(previous), lastThatWorked(previous)
	switch {
	case p.RollbackFrom != "" && resource.SameResource(good.String("taskDefinition"), p.RollbackFrom):
		way.none = rollout.NoRollback("that would return to " + resource.ShortName(p.RollbackFrom) + ", which the task leaves")
		return way
	case primary != nil && good == nil:
		way.none = rollout.NothingWorked
	case good.String("id") != primary.String("id"): // An earlier run's rollout is still under way, or has failed.
		differing := diff.Keys(good.Pick(ofDeployment...), primary.Pick(ofDeployment...))
		maps.Copy(way.update, undo(good, diff.Overlay(good.Pick(differing...), primary.Pick(differing...)), removals))
	}
	if replaced := p.replacedByOpenRelease(ctx, previous); replaced != "" && way.update["taskDefinition"] == nil {
		way.update["taskDefinition"] = replaced
	}
	if way.update["capacityProviderStrategy"] != nil {
		way.update["forceNewDeployment"] = true
	}
	if way.none != nil && len(change) > 0 {
		p.task.Warn("%s cannot be rolled back if this deploy fails: %v", p.what, way.none)
	}
	if way.none == nil && way.update["taskDefinition"] != nil {
		p.Check(func(ctx context.Context) error { return p.checkRevision(ctx, way) })
	}
	return way
}

// undo returns the members that take change back.
func undo(previous, change, removals document.Doc) document.Doc {
	back := previous.Pick(slices.Collect(maps.Keys(change))...)
	for key, value := range change {
		_, isList := value.([]any)
		switch {
		case back[key] != nil && !diff.Equal(back[key], document.Doc{}):
		case isList:
			back[key] = []any{}
		case removals[key] != nil:
			back[key] = removals[key]
		}
	}
	return back
}

// lastThatWorked returns the newest deployment that ECS has completed, or is itself going back to.
func lastThatWorked(service document.Doc) document.Doc {
	listed := document.Typed[judge.Service](service).Deployments
	for i, d := range listed {
		isClassic := d.RolloutState == "" && (len(listed) == 1 || d.Status != "PRIMARY" && d.RunningCount > 0)
		if d.RolloutState == "COMPLETED" || d.RolloutState == "IN_PROGRESS" && d.IsRollback() || isClassic {
			return service.Docs("deployments")[i]
		}
	}
	return nil
}

// checkRevision never fails the task: a role that may not read the revision can still deploy.
func (p *planner) checkRevision(ctx context.Context, way *wayBack) error {
	name := resource.ShortName(way.update.String("taskDefinition"))
	var err error
	revision := p.revisions[name].definition
	if revision == nil {
		revision, _, err = p.ecs.FindTaskDefinition(ctx, way.update.String("taskDefinition"))
	}
	switch status := revision.String("status"); {
	case err != nil:
	case revision == nil:
		way.none = rollout.NoRollback("revision " + name + " has been deleted")
		p.task.Warn("%s cannot be rolled back if this deploy fails: %v", p.what, way.none)
	case status != "ACTIVE" && status != "":
		way.needsCopy = true
		p.task.Warn("revision %s is %s, and ECS cannot return to it: a rollback would register a copy of it and deploy that", name, status)
	}
	return nil //nolint:nilerr // A revision that cannot be read is no reason to refuse the deploy.
}

func (w *watcher) revert(ctx context.Context, way *wayBack) (func(context.Context) (rollout.Verdict, error), error) {
	back, service, undoes := way.update, w.last.Service, w.goal.Deployment.Id
	switch {
	case service.Status != "ACTIVE":
		return nil, errors.New("the service is gone")
	case w.result.Rollout != nil && w.result.Rollout.State == rollout.RolledBack:
		back = outsideTheRevision(back)
	case w.last.Seen && service.Primary().Id != w.goal.Deployment.Id, service.Primary().CreatedAt.After(w.goal.Deployment.CreatedAt):
		return nil, errors.New("someone else has deployed since, and their change is left alone")
	case way.none != nil:
		return nil, way.none
	case !way.needsCopy && w.stopDeployment(ctx):
		back = outsideTheRevision(back)
	case len(back) == 0:
		w.restoreTags(ctx)
		if way.isForced {
			return nil, noEarlierImages
		}
		return nil, rollout.NothingReplaced
	case len(outsideTheRevision(back)) == len(back): // Such as a count. The deployment stays.
		undoes = ""
	}
	w.restoreTags(ctx)
	before := document.Doc(diff.Overlay(w.result.Service, w.change))
	if len(back) > 0 {
		if err := w.sendBack(ctx, back, way.needsCopy); err != nil {
			return nil, err
		}
	}
	return (&watcher{planner: w.planner, previous: before, change: back, undoes: undoes}).observe, nil
}

// restoreTags comes before the update, so that its tasks inherit them. A refusal does not hold up the way back.
func (w *watcher) restoreTags(ctx context.Context) {
	tags := resource.Tagging{Tags: w.earlierTags, PurgeTags: true}.Change(w.finalTags)
	if err := w.ecs.ChangeTags(ctx, w.result.Service.String("serviceArn"), tags); err != nil {
		w.task.Warn("%s keeps tags of the release that failed: %v", w.what, err)
		return
	}
	w.finalTags = tags.Result
	w.report(w.result.Service)
}

// outsideTheRevision returns what is left to undo when ECS rolls a deployment back.
func outsideTheRevision(back document.Doc) document.Doc {
	return back.Pick(append([]string{"deploymentConfiguration"}, alwaysUpdatable...)...)
}

// stopDeployment has ECS roll an unfinished deployment back, with the earlier images and no new bake.
// It reports whether that has begun. If not, as when the role may not or the stop came too late, an update does it.
func (w *watcher) stopDeployment(ctx context.Context) bool {
	ours := w.last.Service.Deployment(w.goal.Deployment.Id)
	if ours.RolloutState != "IN_PROGRESS" || ours.IsRollback() {
		return false
	}
	request := document.Doc{"cluster": w.Cluster, "service": w.Name, "status": []string{"PENDING", "IN_PROGRESS"}}
	open, err := aws.List[document.Doc](ctx, w.ecs.ListServiceDeployments, request, "serviceDeployments")
	if err != nil || len(open) != 1 || open[0].String("serviceDeploymentArn") == "" {
		return false
	}
	request = document.Doc{"serviceDeploymentArn": open[0].String("serviceDeploymentArn"), "stopType": "ROLLBACK"}
	if _, err := aws.Call(ctx, w.ecs.StopServiceDeployment, request); err != nil {
		return false
	}
	hasBegun := false
	_ = wait.Poll{Timeout: 2 * time.Minute, MaxPause: 2 * time.Second}.Until(ctx, func(ctx context.Context) (bool, error) {
		found, err := w.find(ctx)
		primary := document.Typed[judge.Service](found).Primary()
		isNewer := primary.IsRollback() || primary.UpdatedAt.After(ours.CreatedAt) // Or the read is from before the deploy.
		if hasBegun = primary.Id != ours.Id && isNewer; hasBegun {
			w.report(found)
		}
		return hasBegun || primary.Id == ours.Id && primary.RolloutState == "COMPLETED", err
	})
	return hasBegun
}

// sendBack also copes with a revision that was deregistered after the check, or that the check could not read.
func (w *watcher) sendBack(ctx context.Context, back document.Doc, needsCopy bool) error {
	if revision := back.String("taskDefinition"); needsCopy && revision != "" {
		copied, err := w.ecs.RegisterCopy(ctx, revision)
		if err != nil {
			return fmt.Errorf("registering a copy of the inactive revision %s: %w", resource.ShortName(revision), err)
		}
		back = diff.Overlay(back, document.Doc{"taskDefinition": copied})
	}
	reverted, err := w.sendUpdate(ctx, back)
	if !needsCopy && back["taskDefinition"] != nil && (aws.Is(err, "ClientException", "inactive") || aws.Is(err, "InvalidParameterException", "inactive")) {
		return w.sendBack(ctx, back, true)
	}
	if err == nil {
		w.report(reverted)
	}
	return err
}
