package ecsschedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/choice"
	"longshore.containers/moduleutil/aws/ecs/launch"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/aws/timing"
	"longshore.containers/moduleutil/diff"
)

const maxCount = 10

type planner struct {
	options
	ansible.Plan
	task      *ansible.Task
	ecs       ecs.Client
	scheduler aws.RawAPI
	result    result
	// exists is whether Scheduler has the schedule.
	exists bool
}

func validate(task *ansible.Task, opts *options) error {
	var faults document.Faults
	isName := regexp.MustCompile(`^[\w.-]{1,64}$`).MatchString
	faults.If(!isName(opts.Name) || strings.Trim(opts.Name, ".") == "", "name must be 1 to 64 letters, digits, dots, hyphens and underscores")
	faults.If(!isName(opts.ScheduleGroup), "schedule_group must be 1 to 64 letters, digits, dots, hyphens and underscores")
	faults = append(faults, resource.RefuseEmpty(task, "cluster", opts.Cluster))
	if opts.State == "absent" {
		return faults.Err()
	}
	faults.If(task.Given("role_arn") && !arn.IsARN(opts.RoleARN), "role_arn must be the ARN of a role")
	faults.If(task.Given("from_rule") && !isName(opts.FromRule), "from_rule must be the name of a rule")
	faults.If(opts.Count != nil && (*opts.Count < 1 || *opts.Count > maxCount), "count must be from 1 to %d", maxCount)
	return errors.Join(faults.Err(), timing.CheckSchedule(task, opts.Schedule), timing.CheckZone(task, opts.Timezone),
		resource.RefuseEmpty(task, "task_definition", opts.TaskDefinition), resource.RefuseEmpty(task, "like_service", opts.LikeService),
		resource.RefuseEmpty(task, "from_target", opts.FromTarget), opts.Validate(task))
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	p := &planner{options: opts, task: task}
	p.Result = &p.result
	if p.ecs, err = ecs.Connect(ctx, task, opts.Connection); err != nil {
		return nil, err
	}
	if p.scheduler, err = p.ecs.Scheduler(ctx); err != nil {
		return nil, err
	}
	current, err := p.find(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.checkOwn(current); err != nil {
		return nil, err
	}
	if opts.State == "present" {
		return &p.Plan, p.ensure(ctx, current)
	}
	if p.exists {
		p.Before = settings(current)
		p.Do("deleting "+p.Resource(), p.remove)
	}
	return &p.Plan, nil
}

// checkOwn keeps a task for one cluster away from another's schedule of the same name.
func (p *planner) checkOwn(current document.Doc) error {
	switch target := current.String("Target.Arn"); {
	case current == nil:
	case current.Get(parameters) == nil:
		return fmt.Errorf("%s is no schedule of an ECS task: its target is %s", p.Resource(), target)
	case p.Cluster != "" && !resource.SameResource(p.Cluster, target):
		return fmt.Errorf("%s runs in %s, not in %s: use another name or schedule_group, or remove it there first", p.Resource(), ecs.ClusterName(target), p.Cluster)
	}
	return nil
}

func (p *planner) ensure(ctx context.Context, current document.Doc) error {
	start, move, err := p.startingPoint(ctx, current)
	if err != nil {
		return err
	}
	cluster := start.String("Target.Arn")
	if cluster == "" {
		if cluster, err = p.findCluster(ctx); err != nil {
			return err
		}
	}
	kept := resource.ShortName(start.String(parameters + ".TaskDefinitionArn"))
	run, err := p.Resolve(ctx, launch.Site{Task: p.task, ECS: p.ecs, Plan: &p.Plan, Cluster: resource.ShortName(cluster), Kept: kept})
	if err != nil {
		return err
	}
	request := maps.Clone(run.Request)
	setText(request, "taskDefinition", run.Upcoming)
	wanted, err := p.wanted(start, cluster, request)
	if err != nil {
		return err
	}
	p.noteVariables(wanted)
	p.report(wanted)
	p.Before, p.After = settings(start), settings(wanted)
	if move == nil && !p.Changes() && diff.Equal(p.Before, p.After) {
		return nil
	}
	if err := p.showDefinition(ctx, kept, run.Chosen); err != nil {
		return err
	}
	// A schedule that cannot run must still be possible to pause.
	if isPause := wanted["State"] == disabled && diff.Equal(start["Target"], wanted["Target"]); !isPause {
		p.checkRunnable(run, wanted)
	}
	if !p.exists && p.ScheduleGroup != "default" {
		p.Check(resource.Foresee(p.task, "schedule group "+p.ScheduleGroup, p.lookAtGroup))
	}
	p.write(run, wanted, move)
	return nil
}

// showDefinition adds to the diff how the chosen revision differs from the schedule's own, which need not be the service's.
func (p *planner) showDefinition(ctx context.Context, kept string, chosen *choice.Chosen) error {
	if chosen == nil || chosen.Content == nil {
		return nil
	}
	own, err := choice.Read(ctx, p.task, p.ecs, kept)
	before, after := taskdef.Compare(own.Definition, chosen.Content)
	p.Before, p.After = diff.Overlay(p.Before, document.Doc{"definition": before}), diff.Overlay(p.After, document.Doc{"definition": after})
	return err
}

// findCluster returns the ARN of the task's cluster, which in check mode may be a prediction.
func (p *planner) findCluster(ctx context.Context) (string, error) {
	name := cmp.Or(p.Cluster, "default")
	var found document.Doc
	var readErr error
	err := resource.Need(p.task, ecs.ClusterName(name), func(ctx context.Context) (unmet, err error) {
		found, readErr = p.ecs.FindCluster(ctx, name)
		if ecs.IsGone(found) && p.task.Predicted(ecs.ClusterName(name)) == "" {
			unmet = fmt.Errorf("%s does not exist", ecs.ClusterName(name))
		}
		return unmet, readErr
	})(ctx)
	switch {
	case err != nil || arn.IsARN(name):
		return name, err
	case readErr != nil:
		return "", fmt.Errorf("reading %s, which its ARN in cluster would spare: %w", ecs.ClusterName(name), readErr)
	}
	return cmp.Or(found.String("clusterArn"), p.ecs.Session.PredictARN("ecs", "cluster/"+name)), nil
}

// checkRunnable looks for what Scheduler accepts and ECS then refuses at every run, which shows only as a metric.
func (p *planner) checkRunnable(run *launch.Run, wanted document.Doc) {
	run.Request["overrides"], _ = parseInput(wanted)
	p.Check(run.Check())
	name := run.Request.String("taskDefinition")
	if wanted.Get(parameters+".NetworkConfiguration") != nil || p.LikeService != "" || name == "" {
		return
	}
	p.Check(func(ctx context.Context) error {
		found, _ := choice.Read(ctx, p.task, p.ecs, name) // The other check reports a failure.
		if run.Chosen != nil {
			found.Definition = run.Chosen.Content
		}
		if found.Definition.String("networkMode") == "awsvpc" {
			return fmt.Errorf("%s has the awsvpc network mode, so the schedule needs network_configuration", ecs.FamilyName(name))
		}
		return nil
	})
}

// write adds the steps that make the schedule the wanted one.
func (p *planner) write(run *launch.Run, wanted document.Doc, move *takeover) {
	put := func(ctx context.Context, changes document.Doc) error {
		if run.Chosen != nil && run.Chosen.Registered != "" {
			wanted.Doc(parameters)["TaskDefinitionArn"] = run.Chosen.Registered
			p.After = diff.Overlay(p.After, document.Doc{"Target": document.Doc{"EcsParameters": wanted.Doc(parameters).Pick("TaskDefinitionArn")}})
		}
		err := p.put(ctx, diff.Overlay(wanted, changes))
		p.report(wanted)
		return err
	}
	if move != nil {
		p.takeOver(move, put)
	} else {
		p.Do("putting "+p.Resource(), func(ctx context.Context) error { return put(ctx, nil) })
	}
	hasSucceeded := false
	p.Await("finishing", func(context.Context) error { hasSucceeded = true; return nil })
	p.Last = func(ctx context.Context) {
		if !hasSucceeded {
			p.result.Deregistered = run.Retire(ctx)
		}
	}
}

func (p *planner) report(schedule document.Doc) {
	p.result.ARN = cmp.Or(p.result.ARN, p.ecs.Session.PredictARN("scheduler", "schedule/"+p.ScheduleGroup+"/"+p.Name))
	p.result.TaskDefinition = schedule.String(parameters + ".TaskDefinitionArn")
	p.result.Schedule = document.SnakeCase(withParsedInput(schedule), "Input", "Tags")
}
