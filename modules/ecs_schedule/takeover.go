package ecsschedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

// unfinished begins the description of a schedule that is disabled only because a takeover has not ended.
// It lives in people's accounts, so it can never change.
const unfinished = "longshore: taking over EventBridge rule "

var busyRule = wait.Poll{Timeout: 20 * time.Second}

// A takeover is the move of a job from a rule to the schedule.
type takeover struct {
	events aws.RawAPI
	rule   document.Doc
	// target is nil once it has been removed from the rule.
	target document.Doc
}

// startingPoint returns the schedule that the task's options go on top of, and the takeover if there is one to do.
func (p *planner) startingPoint(ctx context.Context, current document.Doc) (document.Doc, *takeover, error) {
	begunFrom, isUnfinished := strings.CutPrefix(current.String("Description"), unfinished)
	if isUnfinished && begunFrom != p.FromRule {
		return nil, nil, fmt.Errorf("%s has not finished taking over rule %s: run the task with from_rule: %s", p.Resource(), begunFrom, begunFrom)
	}
	if p.FromRule == "" {
		return current, nil, nil
	}
	move, err := p.readRule(ctx, cmp.Or(p.Cluster, current.String("Target.Arn")))
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("reading EventBridge rule %s: %w", p.FromRule, err)
	case move.target != nil && p.exists && !isUnfinished:
		return nil, nil, fmt.Errorf("%s exists, and rule %s has target %s too, so the job may run twice: remove that target, or delete the schedule to take it over",
			p.Resource(), p.FromRule, move.target.String("Id"))
	case move.target != nil:
		return move.asSchedule(), move, p.checkMovable(move)
	case isUnfinished && move.rule == nil && p.Enabled == nil:
		return nil, nil, fmt.Errorf("rule %s was deleted before %s had taken it over: say with enabled whether the job should run", p.FromRule, p.Resource())
	case isUnfinished:
		return diff.Overlay(current, move.ruleSettings().Pick("State", "Description")), move, nil
	case !p.exists: // With a misspelt rule, a new schedule would run the job a second time.
		return nil, nil, p.task.Unmet(fmt.Errorf("from_rule: there is no rule %s with such an ECS target; to create a schedule afresh, leave from_rule out", p.FromRule))
	}
	return current, nil, nil
}

// readRule returns the rule and the task's target, either of which may be nil. cluster may be "".
func (p *planner) readRule(ctx context.Context, cluster string) (move *takeover, err error) {
	move = &takeover{}
	if move.events, err = p.ecs.EventBridge(ctx); err != nil {
		return nil, err
	}
	var targets []document.Doc
	if err = p.ecs.Session.ReadJSON(ctx, move.events, "DescribeRule", document.Doc{"Name": p.FromRule}, &move.rule); err == nil {
		targets, err = p.ecs.RuleTargets(ctx, move.events, p.FromRule)
	}
	if err != nil && !aws.Is(err, notFound) {
		return nil, err
	}
	var ids []string
	for _, target := range targets {
		isInCluster := cluster == "" || resource.SameResource(cluster, target.String("Arn"))
		if target["EcsParameters"] != nil && isInCluster && (p.FromTarget == "" || target["Id"] == p.FromTarget) {
			move.target, ids = target, append(ids, target.String("Id"))
		}
	}
	if len(ids) > 1 {
		return nil, fmt.Errorf("it has several ECS targets, so from_target must name one: %s", strings.Join(ids, ", "))
	}
	return move, nil
}

func (t *takeover) ruleSettings() document.Doc {
	state := enabled
	if t.rule["State"] == disabled {
		state = disabled
	}
	return document.Doc{"State": state, "Description": t.rule.String("Description"), "ScheduleExpression": t.rule["ScheduleExpression"]}
}

// asSchedule returns the schedule that does what the rule does for the target.
func (t *takeover) asSchedule() document.Doc {
	target := t.target.Pick("Arn", "RoleArn", "Input", "EcsParameters", "RetryPolicy", "DeadLetterConfig")
	schedule := document.Doc(diff.Overlay(t.ruleSettings(), document.Doc{"Target": diff.Overlay(t.rule.Pick("RoleArn"), target)}))
	tags := map[string]string{}
	for _, tag := range schedule.Docs(parameters + ".Tags") {
		tags[tag.String("Key")] = tag.String("Value")
	}
	schedule.Doc(parameters)["Tags"] = tagList(tags)
	return diff.Rules{}.Normalize(schedule)
}

// checkMovable refuses what a schedule cannot do, and so would lose.
func (p *planner) checkMovable(move *takeover) error {
	p.noteVariables(move.asSchedule())
	var faults document.Faults
	faults.If(move.rule.String("EventPattern") != "", "rule %s answers to events, which a schedule cannot", p.FromRule)
	faults.If(move.rule.String("ManagedBy") != "", "rule %s is managed by %s", p.FromRule, move.rule.String("ManagedBy"))
	faults.If((move.target["InputTransformer"] != nil || move.target.String("InputPath") != "") && p.Overrides == nil,
		"the target of rule %s makes its input from the event, which a schedule cannot: give overrides in its place", p.FromRule)
	return faults.Err()
}

// takeOver adds the steps. put writes the wanted schedule with changes on top.
func (p *planner) takeOver(move *takeover, put func(context.Context, document.Doc) error) {
	p.Exclusive = true
	p.Before = diff.Overlay(p.Before, document.Doc{"RunBy": "EventBridge rule " + p.FromRule})
	p.After = diff.Overlay(p.After, document.Doc{"RunBy": p.Resource()})
	start := func() {
		p.Do("starting "+p.Resource(), func(ctx context.Context) error { return put(ctx, nil) })
	}
	if move.target == nil {
		start()
		return
	}
	// Whatever Scheduler has against the role or the settings, it says now, while the rule still runs the job.
	p.Do("preparing "+p.Resource(), func(ctx context.Context) error {
		return put(ctx, document.Doc{"State": disabled, "Description": unfinished + p.FromRule})
	})
	p.Together(func() {
		p.Do("removing the target from EventBridge rule "+p.FromRule, func(ctx context.Context) error {
			return p.changeTargets(ctx, move, "RemoveTargets", document.Doc{"Ids": []string{move.target.String("Id")}})
		})
		start()
	})
	p.Rescue(func(ctx context.Context, cause error) error {
		if err := p.putBack(ctx, move); err != nil {
			return fmt.Errorf("%w; the job may not run until this task is run again: %w", cause, err)
		}
		return fmt.Errorf("%w; rule %s still runs the job, and the schedule stays disabled", cause, p.FromRule)
	})
}

// putBack looks first, since a write that failed may have gone through.
func (p *planner) putBack(ctx context.Context, move *takeover) error {
	targets, err := p.ecs.RuleTargets(ctx, move.events, p.FromRule)
	if err != nil || slices.ContainsFunc(targets, func(target document.Doc) bool { return target["Id"] == move.target["Id"] }) {
		return err
	}
	schedule, err := p.find(ctx)
	if err != nil {
		return err
	}
	if schedule["State"] == enabled {
		return errors.New("the target was not put back, because the schedule shows as enabled")
	}
	return p.changeTargets(ctx, move, "PutTargets", document.Doc{"Targets": []document.Doc{move.target}})
}

// changeTargets makes a call that is safe to repeat, and that can fail with a success status.
func (p *planner) changeTargets(ctx context.Context, move *takeover, action string, request document.Doc) error {
	request["Rule"] = p.FromRule
	isBusy := func(err error) bool { return aws.Is(err, "ConcurrentModificationException") }
	return busyRule.Retry(ctx, isBusy, func(ctx context.Context) error {
		var reply document.Doc
		if err := p.ecs.Session.WriteJSON(ctx, move.events, action, request, &reply); err != nil {
			return err
		}
		if failed := reply.Docs("FailedEntries"); len(failed) > 0 {
			return fmt.Errorf("%s: %s", failed[0].String("ErrorCode"), failed[0].String("ErrorMessage"))
		}
		return nil
	})
}
