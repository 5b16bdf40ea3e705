// Package verify looks, before anything is written, for what a task definition or a service refers to.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/resource"
)

// Option is the option that asks for these checks.
type Option struct {
	// Whether to check first what the tasks will need, and fail with every fault before any write:
	// each image exists, for the definition's architecture; the roles exist and trust ECS tasks; secrets, parameters and
	// environment files exist (their values are never read); each `awslogs` group exists or has `awslogs-create-group`;
	// a service's target groups exist and have a load balancer. It does not check what the roles are allowed to do.
	// What may not be read, or is out of reach, is a warning. Registries other than ECR are asked over HTTPS without
	// credentials, so a private one is a warning too. So, in check mode, is a fault, which an earlier task may mend.
	// Check mode leaves out the architecture of an image in ECR, which would count the look as a pull.
	// It runs when a revision is registered or a service is created or updated, except to scale down.
	Verify bool `arg:"verify" default:"false"`
}

const concurrentLooks = 6

type verifier struct {
	task *ansible.Task
	ecs  ecs.Client
}

// A need is one thing to look for. look returns a fault if it is wrong, and any other error if it could not tell.
type need struct {
	what string
	look func(context.Context) error
}

// A fault completes a sentence about a need, such as "does not exist".
type fault string

func (f fault) Error() string { return string(f) }

const errAbsent fault = "does not exist"

// unknowable says why a need cannot be checked from here.
type unknowable string

func (u unknowable) Error() string { return string(u) }

// calling names the action in the error of a call.
func calling(action string, err error) error {
	switch {
	case err == nil:
		return nil
	case aws.IsDenied(err):
		return unknowable(fmt.Sprintf("that needs %s (%v)", action, err))
	case aws.IsUnreachable(err):
		return unknowable(fmt.Sprintf("%s got no answer (%v)", action, err))
	}
	return fmt.Errorf("%s: %w", action, err)
}

// Definition returns a check for [ansible.Plan.Check] of a definition's images, roles, secrets, environment files and log groups.
func Definition(task *ansible.Task, client ecs.Client, definition document.Doc) func(context.Context) error {
	v := verifier{task, client}
	return func(ctx context.Context) error {
		needs := slices.Concat(v.images(definition), v.roles(definition), v.secrets(definition), v.environmentFiles(definition), v.logGroups(definition))
		return errors.Join(taskdef.CheckSecrets(definition).Err(), v.check(needs)(ctx))
	}
}

// TargetGroups returns a check for [ansible.Plan.Check] of a service's load balancers.
func TargetGroups(task *ansible.Task, client ecs.Client, balancers []document.Doc) func(context.Context) error {
	v := verifier{task, client}
	return v.check(v.targetGroups(balancers))
}

func (v verifier) check(needs []need) func(context.Context) error {
	var distinct []need
	for _, next := range needs {
		if !slices.ContainsFunc(distinct, func(known need) bool { return known.what == next.what }) {
			distinct = append(distinct, next)
		}
	}
	return func(ctx context.Context) error {
		faults, err := ansible.Map(ctx, distinct, concurrentLooks, func(ctx context.Context, each need) (error, error) {
			return v.judge(ctx, each), nil
		})
		return errors.Join(append(faults, err)...)
	}
}

func (v verifier) judge(ctx context.Context, each need) error {
	return resource.Need(v.task, each.what, func(ctx context.Context) (unmet, err error) {
		err = each.look(ctx)
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case errors.As(err, new(fault)):
			return fmt.Errorf("%s %w", each.what, err), nil
		case errors.As(err, new(unknowable)):
			v.task.Warn("verify could not check %s: %v", each.what, err)
			return nil, nil
		}
		return nil, err
	})(ctx)
}
