package ecsecr

import (
	"context"
	"fmt"
	"time"

	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

// propagation is short, because ECR words a principal that IAM has not yet spread just as it words a mistake.
var propagation = wait.Poll{Timeout: 20 * time.Second}

// A policyKind is one of a repository's two policies: what the task says of it, and how to read and write it.
type policyKind struct {
	option, name string
	given        document.Doc
	purge        bool
	meaning      func(document.Doc) map[string]any
	read         func(context.Context) (string, error)
	notFound     string
	write        func(wanted document.Doc) func(context.Context) error
	remove       func(context.Context) error
	report       **document.Doc
}

func (p *planner) accessPolicy() policyKind {
	const notFound = "RepositoryPolicyNotFoundException"
	return policyKind{
		option: "policy", name: "the policy of " + p.what, given: p.access, purge: p.PurgePolicy,
		meaning: accessMeaning, notFound: notFound, report: &p.result.Policy,
		read: func(ctx context.Context) (string, error) {
			reply, err := aws.Call(ctx, p.ecr.GetRepositoryPolicy, p.request(nil))
			return reply.String("policyText"), err
		},
		write: func(document.Doc) func(context.Context) error {
			return aws.Step(p.ecr.SetRepositoryPolicy, p.request(document.Doc{"policyText": p.Policy, "force": p.ForceSetPolicy}))
		},
		remove: aws.Step(p.ecr.DeleteRepositoryPolicy, p.request(nil), notFound),
	}
}

func (p *planner) lifecyclePolicy() policyKind {
	const notFound = "LifecyclePolicyNotFoundException"
	return policyKind{
		option: "lifecycle_policy", name: "the lifecycle policy of " + p.what, given: p.lifecycle, purge: p.PurgeLifecyclePolicy,
		meaning: lifecycleMeaning, notFound: notFound, report: &p.result.LifecyclePolicy,
		read: func(ctx context.Context) (string, error) {
			reply, err := aws.Call(ctx, p.ecr.GetLifecyclePolicy, p.request(nil))
			return reply.String("lifecyclePolicyText"), err
		},
		write: func(wanted document.Doc) func(context.Context) error {
			return aws.Step(p.ecr.PutLifecyclePolicy, p.request(document.Doc{"lifecyclePolicyText": pyvalue.JSON(lifecycleMeaning(wanted))}))
		},
		remove: aws.Step(p.ecr.DeleteLifecyclePolicy, p.request(nil), notFound),
	}
}

// current returns the policy that the repository has, or nil.
func (k policyKind) current(ctx context.Context) (document.Doc, error) {
	text, err := k.read(ctx)
	if aws.Is(err, k.notFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return parsePolicy(text)
}

// planPolicy adds the step that sets or removes a policy, if one is due, and both its states to the diff.
func (p *planner) planPolicy(ctx context.Context, kind policyKind) (err error) {
	var current document.Doc
	if !p.result.Created {
		if current, err = kind.current(ctx); err != nil {
			return fmt.Errorf("reading %s: %w", kind.name, err)
		}
	}
	wanted := current
	if kind.purge {
		wanted = nil
	} else if kind.given != nil {
		wanted = kind.given
	}
	if current != nil {
		p.before[kind.option] = kind.meaning(current)
	}
	if wanted != nil {
		p.after[kind.option] = kind.meaning(wanted)
	}
	if wanted != nil || kind.purge {
		*kind.report = &wanted
	}
	switch {
	case diff.Equal(p.before[kind.option], p.after[kind.option]):
	case wanted == nil:
		p.Do("removing "+kind.name, kind.remove)
	default:
		p.Do("setting "+kind.name, func(ctx context.Context) error { return propagation.Retry(ctx, p.isPropagating, kind.write(wanted)) })
	}
	return nil
}

func (p *planner) isPropagating(err error) bool {
	return p.result.Created && aws.Is(err, "RepositoryNotFoundException") ||
		aws.Is(err, "InvalidParameterException", "Invalid repository policy provided")
}

func parseOption(option string, text *string) (document.Doc, error) {
	if text == nil {
		return nil, nil
	}
	policy, err := parsePolicy(*text)
	if err != nil {
		return nil, fmt.Errorf("Could not parse %s: %w", option, err)
	}
	return policy, nil
}
