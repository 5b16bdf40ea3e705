package applicationautoscalingpolicy

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

// This tag marks the targets that the module registered. It lives in people's accounts, so it can never change.
const markKey, markValue = "longshore:managed", "true"

var errInUse = errors.New("a policy uses it")

// unlessDenied turns a denial into a warning, so that a role that may only manage policies still can.
func (p *planner) unlessDenied(err error) error {
	if aws.IsDenied(err) {
		p.task.Warn("scalable target %s is left as it is: %v", p.ResourceID, err)
		return nil
	}
	return err
}

// findTarget returns the scalable target, or nil.
func (p *planner) findTarget(ctx context.Context) (document.Doc, error) {
	request := document.Doc{"ServiceNamespace": p.Namespace, "ResourceIds": []string{p.ResourceID}, "ScalableDimension": p.Dimension}
	targets, err := aws.List[document.Doc](ctx, p.scaling.DescribeScalableTargets, request, "ScalableTargets")
	if err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("reading scalable target %s: %w", p.ResourceID, err), "Failed to describe scalable targets")
	}
	if len(targets) == 0 {
		return nil, nil
	}
	return targets[0], nil
}

func (p *planner) planTarget(ctx context.Context, current document.Doc) error {
	request := p.request(document.Doc{"MinCapacity": p.Minimum, "MaxCapacity": p.Maximum})
	p.target = diff.Overlay(current, request)
	minimum, maximum := p.target.Int("MinCapacity"), p.target.Int("MaxCapacity")
	switch {
	case current == nil && (p.Minimum == nil || p.Maximum == nil):
		err := fmt.Errorf("%s is not a scalable target yet, and minimum_tasks and maximum_tasks are required to register it", p.ResourceID)
		return p.task.Unmet(err)
	case diff.Equal(p.settings(current, nil), p.settings(p.target, nil)):
	case current != nil && p.OverrideCapacity != nil && !*p.OverrideCapacity:
		p.target = current
	case minimum > maximum:
		return p.checkRange(minimum, maximum)
	default:
		if current != nil && p.OverrideCapacity == nil {
			p.Refuse(p.checkOwned(ctx, current))
		}
		p.Do("registering scalable target "+p.ResourceID, ansible.StepWithPhrase("Failed to register scalable target", func(ctx context.Context) error {
			return p.register(ctx, request, current == nil)
		}))
	}
	return nil
}

func (p *planner) register(ctx context.Context, request document.Doc, isNew bool) error {
	send := func(request document.Doc) error {
		return propagation.Retry(ctx, isPassing, aws.Step(p.scaling.RegisterScalableTarget, request))
	}
	if !isNew {
		return send(request)
	}
	marking := send(diff.Overlay(request, document.Doc{"Tags": document.Doc{markKey: markValue}}))
	if aws.Is(marking, "ValidationException", "already exists") { // Only a new target takes tags.
		return ansible.Conflict(marking)
	}
	if !aws.IsDenied(marking) {
		return marking
	}
	if err := send(request); err != nil {
		return err
	}
	p.task.Warn("scalable target %s could not be tagged, so it will stay when its last policy is deleted: %v", p.ResourceID, marking)
	return nil
}

// findLeftover returns the target if this module registered it and no scheduled action uses it.
func (p *planner) findLeftover(ctx context.Context) (document.Doc, error) {
	target, err := p.findTarget(ctx)
	if err != nil {
		return nil, err
	}
	if isOurs, err := p.isOurs(ctx, target); !isOurs {
		return nil, err
	}
	actions, err := aws.List[document.Doc](ctx, p.scaling.DescribeScheduledActions, p.request(nil), "ScheduledActions")
	if err != nil {
		return nil, fmt.Errorf("reading the scheduled actions of %s: %w", p.ResourceID, err)
	}
	if len(actions) > 0 {
		return nil, nil
	}
	return target, nil
}

// deregister removes the target unless a policy uses it. AWS would delete that
// policy too, so it takes a last look for one that was put since the plan.
// The task's own policy does not count once deleted, though a lagging read shows it.
func (p *planner) deregister(ctx context.Context) error {
	own, others, err := p.findPolicy(ctx)
	if err != nil {
		return err
	}
	if others || own != nil && p.State == "present" {
		return errInUse
	}
	return propagation.Retry(ctx, isPassing, aws.Step(p.scaling.DeregisterScalableTarget, p.request(nil), notFound))
}

// undoRegistration takes back a target that was registered for a policy that AWS then refused.
func (p *planner) undoRegistration(ctx context.Context, cause error) error {
	if err := p.deregister(ctx); err != nil {
		return fmt.Errorf("%w; the new scalable target stays registered: %w", cause, err)
	}
	return fmt.Errorf("%w; the new scalable target was deregistered again", cause)
}

// isOurs reports whether this module registered the target, which may be nil.
func (p *planner) isOurs(ctx context.Context, target document.Doc) (bool, error) {
	if target["ScalableTargetARN"] == nil {
		return false, nil
	}
	reply, err := aws.Call(ctx, p.scaling.ListTagsForResource, document.Doc{"ResourceARN": target["ScalableTargetARN"]})
	if err != nil && !aws.Is(err, "ResourceNotFoundException") {
		return false, fmt.Errorf("reading the tags of scalable target %s: %w", p.ResourceID, err)
	}
	return reply.Doc("Tags")[markKey] == markValue, nil
}

// checkOwned refuses to change the range of a target that someone else may govern.
func (p *planner) checkOwned(ctx context.Context, target document.Doc) error {
	isOurs, err := p.isOurs(ctx, target)
	if isOurs {
		return nil
	}
	return fmt.Errorf("%s has a range of %d to %d, which differs from the task's; %w. Set override_task_capacity to true to change the range, or to false to leave it",
		p.ResourceID, target.Int("MinCapacity"), target.Int("MaxCapacity"), cmp.Or(err, errors.New("this module did not register it")))
}
