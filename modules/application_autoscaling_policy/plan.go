package applicationautoscalingpolicy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/scaling"
	"longshore.containers/moduleutil/diff"
)

type planner struct {
	options
	ansible.Plan
	task           *ansible.Task
	scaling        scaling.Client
	what           string
	target, policy document.Doc // As they are known or predicted to end up.
}

func validate(task *ansible.Task, opts *options) (err error) {
	if opts.Name == "" || opts.ResourceID == "" { // AWS would list the policies of every resource.
		return errors.New("policy_name and resource_id must not be empty")
	}
	if opts.State == "absent" {
		return nil
	}
	if opts.Minimum != nil && opts.Maximum != nil {
		task.Refuse(opts.CheckRange(*opts.Minimum, *opts.Maximum))
	}
	opts.wanted, err = opts.wantedPolicy(task)
	return err
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := scaling.Connect(ctx, task, opts.Connection, opts.Target)
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, task: task, scaling: client, what: fmt.Sprintf("scaling policy %s of %s", opts.Name, opts.ResourceID)}
	if opts.State == "absent" {
		p.Together(func() { err = p.remove(ctx) })
	} else {
		err = p.ensure(ctx)
	}
	p.Serial = p.Changes() // A resource's policies share its target.
	return &p.Plan, err
}

// findPolicy returns the task's policy, or nil, and whether the target has others.
func (p *planner) findPolicy(ctx context.Context) (policy document.Doc, others bool, err error) {
	policies, err := p.scaling.Policies(ctx)
	if i := slices.IndexFunc(policies, func(policy document.Doc) bool { return policy.String("PolicyName") == p.Name }); i >= 0 {
		return policies[i], len(policies) > 1, nil
	}
	return nil, len(policies) > 0, err
}

func (p *planner) ensure(ctx context.Context) error {
	target, err := p.scaling.FindTarget(ctx)
	if err != nil {
		return err
	}
	var policy document.Doc
	if target != nil {
		if policy, _, err = p.findPolicy(ctx); err != nil {
			return err
		}
	}
	p.Together(func() {
		p.Refuse(p.planTarget(ctx, target))
		p.Refuse(p.planPolicy(policy, p.wanted, target == nil))
	})
	p.Before, p.After = p.settings(target, policy), p.settings(p.target, p.policy)
	p.report()
	if policy == nil {
		p.Await("reading back "+p.what, func(ctx context.Context) error { return p.readBack(ctx, target == nil) })
	}
	return nil
}

// readBack fetches what the replies to the writes lack. A read that lags behind leaves what is known.
func (p *planner) readBack(ctx context.Context, targetIsNew bool) error {
	defer p.report()
	if targetIsNew {
		target, err := p.scaling.FindTarget(ctx)
		if err != nil {
			return err
		}
		maps.Copy(p.target, target)
	}
	policy, _, err := p.findPolicy(ctx)
	maps.Copy(p.policy, policy)
	return err
}

func (p *planner) report() {
	response := document.SnakeCase(diff.Overlay(p.target, p.policy))
	p.Result = diff.Overlay(response, document.Doc{"response": response})
}

func (p *planner) remove(ctx context.Context) error {
	policy, others, err := p.findPolicy(ctx)
	if err != nil {
		return err
	}
	var leftover document.Doc
	if !others {
		if leftover, err = p.findLeftover(ctx); p.scaling.UnlessDenied(err) != nil {
			return err
		}
	}
	p.Before = p.settings(leftover, policy)
	if policy != nil {
		remove := aws.Step(p.scaling.DeleteScalingPolicy, p.Request(document.Doc{"PolicyName": p.Name}), scaling.NotFound)
		p.Do("deleting "+p.what, ansible.StepWithPhrase("Failed to delete scaling policy", func(ctx context.Context) error { return scaling.Propagation.Retry(ctx, scaling.IsPassing, remove) }))
	}
	if leftover != nil {
		p.scaling.PlanRemoval(&p.Plan, p.isTargetUsed)
	}
	return nil
}
