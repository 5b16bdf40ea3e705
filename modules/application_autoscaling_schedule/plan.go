package applicationautoscalingschedule

import (
	"context"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/aws/scaling"
	"longshore.containers/moduleutil/diff"
)

type planner struct {
	options
	ansible.Plan
	task    *ansible.Task
	scaling scaling.Client
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := scaling.Connect(ctx, task, opts.Connection, opts.Target)
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, task: task, scaling: client}
	current, others, err := p.findAction(ctx)
	if err != nil {
		return nil, err
	}
	p.Before = sameness.Normalize(settings(current))
	p.Together(func() {
		if opts.State == "absent" {
			err = p.remove(ctx, current, others)
		} else {
			err = p.ensure(ctx, current)
		}
	})
	p.Serial = p.Changes() // A resource's actions share its target.
	return &p.Plan, err
}

// findAction returns the task's action, or nil, and whether the target has others.
func (p *planner) findAction(ctx context.Context) (action document.Doc, others bool, err error) {
	actions, err := p.scaling.Actions(ctx)
	if i := slices.IndexFunc(actions, func(action document.Doc) bool { return action.String("ScheduledActionName") == p.Name }); i >= 0 {
		return actions[i], len(actions) > 1, nil
	}
	return nil, len(actions) > 0, err
}

func (p *planner) ensure(ctx context.Context, current document.Doc) error {
	wanted := p.wanted(current)
	request := p.Request(wanted)
	p.After, p.Result = sameness.Normalize(wanted), &result{document.SnakeCase(request)}
	if diff.Equal(p.Before, p.After) {
		return nil
	}
	p.Refuse(p.checkWhole(wanted))
	target, err := p.scaling.FindTarget(ctx)
	if err != nil {
		return err
	}
	if target == nil {
		p.Refuse(p.register())
	}
	willPass := func(err error) bool { return scaling.IsPassing(err) || target == nil && aws.Is(err, scaling.NotFound) }
	p.Do("putting "+p.Resource(), func(ctx context.Context) error {
		if err := p.scaling.UnlessDenied(p.scaling.MarkScheduled(ctx, target)); err != nil {
			return err
		}
		err := scaling.Propagation.Retry(ctx, willPass, aws.Step(p.scaling.PutScheduledAction, request))
		if target != nil && aws.Is(err, scaling.NotFound) { // Someone has deregistered the target since.
			return ansible.Conflict(err)
		}
		return err
	})
	if target == nil {
		p.Rescue(p.scaling.UndoRegistration(p.isTargetUsed))
	}
	return nil
}

func (p *planner) register() error {
	if p.task.Predicted(p.Subject()) != "" {
		return nil
	}
	if p.InitialRange == nil {
		return p.task.Unmet(fmt.Errorf("%s is not a scalable target yet: give initial_range, or put a policy on it first", p.ResourceID))
	}
	resource.PredictReady(p.task, p.Subject(), true)
	p.scaling.ForeseeMissingService(&p.Plan, p.Connection)
	bounds := document.Doc{"MinCapacity": p.InitialRange.Minimum, "MaxCapacity": p.InitialRange.Maximum}
	p.After = diff.Overlay(p.After, document.Doc{"ScalableTarget": bounds})
	p.Do("registering scalable target "+p.ResourceID, func(ctx context.Context) error { return p.scaling.Register(ctx, p.Request(bounds), true) })
	return nil
}

func (p *planner) remove(ctx context.Context, current document.Doc, others bool) error {
	if current != nil {
		remove := aws.Step(p.scaling.DeleteScheduledAction, p.Request(document.Doc{"ScheduledActionName": p.Name}), scaling.NotFound)
		p.Do("deleting "+p.Resource(), func(ctx context.Context) error { return scaling.Propagation.Retry(ctx, scaling.IsPassing, remove) })
	}
	if others {
		return nil
	}
	leftover, err := p.findLeftover(ctx)
	if leftover != nil {
		p.Before = diff.Overlay(p.Before, document.Doc{"ScalableTarget": leftover.Pick("MinCapacity", "MaxCapacity")})
		p.scaling.PlanRemoval(&p.Plan, p.isTargetUsed)
	}
	return p.scaling.UnlessDenied(err)
}

// findLeftover returns the target if it is managed and no policy uses it.
func (p *planner) findLeftover(ctx context.Context) (document.Doc, error) {
	target, err := p.scaling.FindTarget(ctx)
	if err != nil {
		return nil, err
	}
	if marks, err := p.scaling.ReadMarks(ctx, target); !marks.IsManaged {
		return nil, err
	}
	if policies, err := p.scaling.Policies(ctx); err != nil || len(policies) > 0 {
		return nil, err
	}
	return target, nil
}

// isTargetUsed does not count the task's own action once that is deleted, though a lagging read shows it.
func (p *planner) isTargetUsed(ctx context.Context) (bool, error) {
	own, others, err := p.findAction(ctx)
	if err != nil || others || own != nil && p.State == "present" {
		return true, err
	}
	policies, err := p.scaling.Policies(ctx)
	return len(policies) > 0, err
}
