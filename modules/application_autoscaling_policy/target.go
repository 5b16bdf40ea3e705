package applicationautoscalingpolicy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

func (p *planner) planTarget(ctx context.Context, current document.Doc) error {
	resource.PredictReady(p.task, p.Subject(), true)
	request := p.Request(document.Doc{"MinCapacity": p.Minimum, "MaxCapacity": p.Maximum})
	differs := func() bool {
		return !diff.Equal(p.settings(current, nil), p.settings(diff.Overlay(current, request), nil))
	}
	if current != nil && p.OverrideCapacity == nil && differs() {
		p.Refuse(p.yieldToOthers(ctx, current, request))
	}
	p.target = diff.Overlay(current, request)
	minimum, maximum := p.target.Int("MinCapacity"), p.target.Int("MaxCapacity")
	switch {
	case current == nil && (p.Minimum == nil || p.Maximum == nil):
		err := fmt.Errorf("%s is not a scalable target yet, and minimum_tasks and maximum_tasks are required to register it", p.ResourceID)
		return p.task.Unmet(err)
	case !differs():
	case current != nil && p.OverrideCapacity != nil && !*p.OverrideCapacity:
		p.target = current
	case minimum > maximum:
		return p.CheckRange(minimum, maximum)
	default:
		if current == nil {
			p.scaling.ForeseeMissingService(&p.Plan, p.Connection)
		}
		p.Do("registering scalable target "+p.ResourceID, ansible.StepWithPhrase("Failed to register scalable target", func(ctx context.Context) error {
			if current == nil {
				return p.scaling.Register(ctx, request, false)
			}
			return p.scaling.SetRange(ctx, request)
		}))
	}
	return nil
}

// yieldToOthers refuses to change the range of a target that someone else may govern,
// and takes out of the request the bounds that a scheduled action has set.
func (p *planner) yieldToOthers(ctx context.Context, target, request document.Doc) error {
	marks, err := p.scaling.ReadMarks(ctx, target)
	if !marks.IsManaged {
		return fmt.Errorf("%s has a range of %d to %d, which differs from the task's; %w. Set override_task_capacity to true to change the range, or to false to leave it",
			p.ResourceID, target.Int("MinCapacity"), target.Int("MaxCapacity"), cmp.Or(err, errors.New("this module did not register it")))
	}
	if !marks.IsScheduled {
		return nil
	}
	actions, err := p.scaling.Actions(ctx)
	for _, bound := range []string{"MinCapacity", "MaxCapacity"} {
		setter := slices.IndexFunc(actions, func(action document.Doc) bool {
			return diff.Equal(action.Doc("ScalableTargetAction")[bound], target[bound])
		})
		if setter >= 0 && request[bound] != nil && request.Int(bound) != target.Int(bound) {
			p.task.Warn("the %s of %s stays %d, as scheduled action %s sets it; override_task_capacity=true changes it, and false leaves it in silence",
				document.SnakeKey(bound), p.ResourceID, target.Int(bound), actions[setter].String("ScheduledActionName"))
			delete(request, bound)
		}
	}
	return err
}

// findLeftover returns the target if it is managed and no scheduled action uses it.
func (p *planner) findLeftover(ctx context.Context) (document.Doc, error) {
	target, err := p.scaling.FindTarget(ctx)
	if err != nil {
		return nil, err
	}
	if marks, err := p.scaling.ReadMarks(ctx, target); !marks.IsManaged {
		return nil, err
	}
	if actions, err := p.scaling.Actions(ctx); err != nil || len(actions) > 0 {
		return nil, err
	}
	return target, nil
}

// isTargetUsed does not count the task's own policy once that is deleted, though a lagging read shows it.
func (p *planner) isTargetUsed(ctx context.Context) (bool, error) {
	own, others, err := p.findPolicy(ctx)
	return others || own != nil && p.State == "present", err
}
