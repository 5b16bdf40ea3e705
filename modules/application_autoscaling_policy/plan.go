package applicationautoscalingpolicy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	scaling "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

const notFound = "ObjectNotFoundException"

// propagation bounds the retries of refusals that pass once a new service, role or target is visible.
var propagation = wait.Poll{Timeout: time.Minute}

func isPassing(err error) bool {
	return aws.Is(err, "ConcurrentUpdateException") || aws.Is(err, "FailedResourceAccessException") ||
		aws.Is(err, "ValidationException", "ECS service doesn't exist", "Unable to assume IAM role")
}

type planner struct {
	options
	ansible.Plan
	task           *ansible.Task
	session        *aws.Session
	scaling        *scaling.Client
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
		task.Refuse(opts.checkRange(*opts.Minimum, *opts.Maximum))
	}
	opts.wanted, err = opts.wantedPolicy(task)
	return err
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	session, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, task: task, session: session, what: fmt.Sprintf("scaling policy %s of %s", opts.Name, opts.ResourceID)}
	p.scaling = scaling.NewFromConfig(session.Config, func(o *scaling.Options) { session.Adapt(&o.Protocol, &o.BaseEndpoint) })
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
	policies, err := aws.List[document.Doc](ctx, p.scaling.DescribeScalingPolicies, p.request(nil), "ScalingPolicies")
	if err != nil {
		return nil, false, ansible.WithPhrase(fmt.Errorf("reading the scaling policies of %s: %w", p.ResourceID, err), "Failed to describe scaling policies")
	}
	if i := slices.IndexFunc(policies, func(policy document.Doc) bool { return policy.String("PolicyName") == p.Name }); i >= 0 {
		return policies[i], len(policies) > 1, nil
	}
	return nil, len(policies) > 0, nil
}

func (p *planner) ensure(ctx context.Context) error {
	target, err := p.findTarget(ctx)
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
		target, err := p.findTarget(ctx)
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
		if leftover, err = p.findLeftover(ctx); p.unlessDenied(err) != nil {
			return err
		}
	}
	p.Before = p.settings(leftover, policy)
	if policy != nil {
		remove := aws.Step(p.scaling.DeleteScalingPolicy, p.request(document.Doc{"PolicyName": p.Name}), notFound)
		p.Do("deleting "+p.what, ansible.StepWithPhrase("Failed to delete scaling policy", func(ctx context.Context) error { return propagation.Retry(ctx, isPassing, remove) }))
	}
	if leftover != nil {
		p.Do("deregistering scalable target "+p.ResourceID, func(ctx context.Context) error {
			switch err := p.deregister(ctx); {
			case errors.Is(err, errInUse):
				return ansible.Conflict(err)
			case policy == nil: // This is the task's only change, so a denial must not pass for one.
				return err
			default:
				return p.unlessDenied(err)
			}
		})
	}
	return nil
}
