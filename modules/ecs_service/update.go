package ecsservice

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// fixed maps the settings that only a create can choose to their options.
var fixed = map[string]string{"launchType": "launch_type", "schedulingStrategy": "scheduling_strategy", "role": "role"}

// knownRefusals are the words of community.aws, which playbooks match on.
var knownRefusals = map[string]string{
	"schedulingStrategy": ". It is not possible to update the scheduling strategy of an existing service",
	"loadBalancers":      ". It is not possible to update the load balancers of an existing service",
	"serviceRegistries":  ". It is not possible to update the service registries of an existing service",
}

// alwaysUpdatable is what UpdateService takes when another controller runs the deployments.
var alwaysUpdatable = []string{
	"desiredCount", "healthCheckGracePeriodSeconds", "placementConstraints", "placementStrategy", "deploymentController",
	"enableECSManagedTags", "enableExecuteCommand", "propagateTags", "availabilityZoneRebalancing",
}

func (p *planner) update(ctx context.Context, service document.Doc) error {
	service = p.takeOpenRelease(service)
	if err := p.planRevision(ctx, service); err != nil {
		return err
	}
	wanted, err := p.wanted(ctx)
	if err != nil {
		return err
	}
	current, err := p.settings(ctx, service, wanted)
	if err != nil {
		return err
	}
	if err := p.align(ctx, current, wanted); err != nil {
		return err
	}
	// Emptying the strategy is the only way back to a launch type.
	if wanted["launchType"] != nil && current["launchType"] == nil && len(current.Docs("capacityProviderStrategy")) > 0 {
		delete(wanted, "launchType")
		wanted["capacityProviderStrategy"] = []any{}
	}
	before, after := sameness.Normalize(current.Pick(slices.Collect(maps.Keys(wanted))...)), sameness.Normalize(wanted)
	change := wanted.Pick(diff.Keys(before, after)...)
	if p.ForceNewDeployment || change["capacityProviderStrategy"] != nil {
		change["forceNewDeployment"], after["forceNewDeployment"] = true, true
	}
	p.Refuse(p.checkUpdatable(current, change))
	if change["taskDefinition"] != nil {
		p.checkDeployed(p.TaskDefinition, current.String("taskDefinition"), document.Doc(diff.Overlay(current, change)).Docs("loadBalancers"))
	} else if p.chosen != nil {
		p.Refuse(checkBalancers(p.chosen.Content, change.Docs("loadBalancers")))
	}
	p.verifyUpdate(service, change)

	tags := p.Change(ecs.TagMap(service))
	p.earlierTags, p.finalTags = maps.Clone(tags.Reached), tags.Result
	before["tags"], after["tags"] = ecs.TagMap(service), tags.Result
	for _, side := range []document.Doc{before, after} {
		if side["taskDefinition"] != nil {
			side["taskDefinition"] = resource.ShortName(side.String("taskDefinition"))
		}
	}
	if p.chosen != nil {
		before["definition"], after["definition"] = p.chosen.Before, p.chosen.After
	}
	p.Before, p.After = before, after
	predicted := diff.Overlay(service, change)
	delete(predicted, "forceNewDeployment")
	p.predict(predicted, service, tags)

	// Tags go first, so that the new tasks inherit them.
	p.ecs.PlanTags(&p.Plan, p.what, service.String("serviceArn"), tags)
	if len(change) > 0 {
		p.Do("updating "+p.what, ansible.StepWithPhrase("Couldn't create service", func(ctx context.Context) error {
			p.chosen.Pin(change)
			if p.chosen != nil && p.chosen.Registered != "" { // The plan has only guessed its number.
				after["taskDefinition"] = resource.ShortName(p.chosen.Registered)
			}
			updated, err := p.sendRelease(ctx, change)
			if err != nil {
				p.report(service)
				return err
			}
			p.report(updated)
			got, asked := updated.String("launchType"), p.request.String("launchType")
			if change["capacityProviderStrategy"] != nil && asked != "" && got != asked {
				return fmt.Errorf("without its capacity provider strategy the service has launch type %q, and launch_type cannot be changed. "+
					"It is not possible to change an existing service from capacity_provider_strategy to launch_type.", got)
			}
			return nil
		}))
	}
	p.follow(ctx, current, change)
	p.predictRetirement(ctx, service)
	ecs.PredictDeployed(p.task, p.Resource(), change.String("taskDefinition"))
	return nil
}

func (p *planner) sendUpdate(ctx context.Context, change document.Doc) (document.Doc, error) {
	request := diff.Overlay(change, document.Doc{"cluster": p.Cluster, "service": p.Name})
	reply, err := p.send(ctx, func(ctx context.Context) (document.Doc, error) { return aws.Call(ctx, p.ecs.UpdateService, request) })
	if aws.Is(err, "ServiceNotActiveException") || aws.Is(err, "ServiceNotFoundException") {
		err = ansible.Conflict(err)
	}
	return reply.Doc("service"), err
}

func (p *planner) checkUpdatable(current, change document.Doc) error {
	controller := controllerAfter(current, change)
	var faults []error
	var refused []string
	var known string
	for _, key := range slices.Sorted(maps.Keys(change)) {
		if option, ok := fixed[key]; ok {
			faults = append(faults, fmt.Errorf("%s of %s cannot be changed from %q to %q: delete the service and create it again%s",
				option, p.what, current.String(key), change.String(key), knownRefusals[key]))
			continue
		}
		if controller != "ECS" && !slices.Contains(alwaysUpdatable, key) && (key != "deploymentConfiguration" || controller != "CODE_DEPLOY") {
			refused = append(refused, document.SnakeKey(key))
			known += knownRefusals[key]
		}
	}
	if refused != nil {
		faults = append(faults, fmt.Errorf("%s cannot be applied to %s, because its deployments belong to the %s controller: deploy there, and leave the option out here%s",
			strings.Join(refused, ", "), p.what, controller, known))
	}
	return errors.Join(faults...)
}
