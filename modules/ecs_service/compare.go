package ecsservice

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/cloudmap"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/choice"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

var namesOrARNs = resource.NamePaths{"taskDefinition", "role"}

var sameness = diff.Rules{
	Defaults: map[string]any{
		"capacityProviderStrategy.base":                             0,
		"capacityProviderStrategy.weight":                           0,
		"networkConfiguration.awsvpcConfiguration.assignPublicIp":   "DISABLED",
		"deploymentConfiguration.strategy":                          "ROLLING",
		"deploymentConfiguration.bakeTimeInMinutes":                 0,
		"deploymentConfiguration.deploymentCircuitBreaker.enable":   false,
		"deploymentConfiguration.deploymentCircuitBreaker.rollback": false,
		"deploymentConfiguration.alarms.enable":                     false,
		"deploymentConfiguration.alarms.rollback":                   false,
		"deploymentConfiguration.lifecycleHooks.targetType":         "AWS_LAMBDA",
		"serviceConnectConfiguration.enabled":                       false,

		"deploymentConfiguration.lifecycleHooks.timeoutConfiguration.action":           "ROLLBACK",
		"deploymentConfiguration.lifecycleHooks.timeoutConfiguration.timeoutInMinutes": 1440,

		"loadBalancers.loadBalancerName":                                        "",
		"loadBalancers.targetGroupArn":                                          "",
		"serviceRegistries.port":                                                0,
		"serviceRegistries.containerPort":                                       0,
		"serviceRegistries.containerName":                                       "",
		"serviceConnectConfiguration.services.ingressPortOverride":              0,
		"volumeConfigurations.managedEBSVolume.tagSpecifications.propagateTags": "NONE",
	},
	Sets: []string{
		"capacityProviderStrategy", "loadBalancers", "serviceRegistries", "placementConstraints",
		"volumeConfigurations", "vpcLatticeConfigurations",
		"networkConfiguration.awsvpcConfiguration.subnets", "networkConfiguration.awsvpcConfiguration.securityGroups",
		"deploymentConfiguration.alarms.alarmNames", "deploymentConfiguration.lifecycleHooks",
		"deploymentConfiguration.lifecycleHooks.lifecycleStages",
		"serviceConnectConfiguration.services", "serviceConnectConfiguration.services.clientAliases",
		"serviceConnectConfiguration.logConfiguration.secretOptions", "volumeConfigurations.managedEBSVolume.tagSpecifications.tags",
		"monitoring.metricConfigurations", "monitoring.metricConfigurations.metricNames",
	},
}

// impliedSettings is what ECS means when it leaves a setting out of its description.
var impliedSettings = document.Doc{
	"schedulingStrategy": "REPLICA", "deploymentController": document.Doc{"type": "ECS"}, "propagateTags": "NONE",
	"healthCheckGracePeriodSeconds": 0, "enableExecuteCommand": false, "enableECSManagedTags": false,
	"availabilityZoneRebalancing": "DISABLED",
}

// keptOnTheDeployment are the settings that a description has only under its deployments.
var keptOnTheDeployment = []string{"serviceConnectConfiguration", "volumeConfigurations", "vpcLatticeConfigurations"}

func primaryDeployment(service document.Doc) document.Doc {
	for _, deployment := range service.Docs("deployments") {
		if deployment.String("status") == "PRIMARY" {
			return deployment
		}
	}
	return nil
}

// settings returns a service's settings under CreateService's names.
// ECS keeps some on the service, some on its deployment and some on its revision.
func (p *planner) settings(ctx context.Context, service, wanted document.Doc) (document.Doc, error) {
	deployment := primaryDeployment(service)
	current := document.Doc(diff.Overlay(impliedSettings, service))
	current["role"] = service["roleArn"]
	maps.Copy(current, deployment.Pick(keptOnTheDeployment...))
	respellPlacement(current)
	if wanted["monitoring"] == nil && wanted["gatewayConnectors"] == nil {
		return current, nil
	}
	for _, revision := range service.Docs("currentServiceRevisions") {
		if resource.ShortName(revision.String("arn")) != resource.ShortName(deployment.String("id")) {
			continue
		}
		reply, err := aws.Call(ctx, p.ecs.DescribeServiceRevisions, document.Doc{"serviceRevisionArns": []string{revision.String("arn")}})
		if err = cmp.Or(err, ecs.Failures(reply)); err != nil {
			return nil, fmt.Errorf("reading the current revision of %s: %w", p.what, err)
		}
		for _, described := range reply.Docs("serviceRevisions") {
			maps.Copy(current, described.Pick("monitoring", "gatewayConnectors"))
		}
	}
	return current, nil
}

// respellPlacement picks one of the spellings that mean the same: ECS answers MEMORY to memory, and instanceId to host.
func respellPlacement(service document.Doc) {
	for _, rule := range service.Docs("placementStrategy") {
		field := strings.ToLower(rule.String("field"))
		switch field {
		case "memory", "cpu":
			rule["field"] = field
		case "host", "instanceid":
			rule["field"] = "instanceId"
		}
	}
}

// align edits wanted so that it differs from current only where the task means a change.
func (p *planner) align(ctx context.Context, current, wanted document.Doc) error {
	if current.String("schedulingStrategy") == "DAEMON" {
		p.dropDaemonCount(wanted)
	}
	if err := p.pinTaskDefinition(ctx, wanted); err != nil {
		return err
	}
	maps.Copy(wanted, namesOrARNs.Respell(wanted.Pick(namesOrARNs...), current))
	if wanted["networkConfiguration"] != nil {
		wanted["networkConfiguration"] = diff.Overlay(current["networkConfiguration"], wanted["networkConfiguration"])
	}
	p.acceptMoved(current, wanted)
	alignDeployment(current, wanted)
	alignVolumes(current, wanted)
	return p.alignServiceConnect(ctx, current.Doc("serviceConnectConfiguration"), wanted.Doc("serviceConnectConfiguration"))
}

func (p *planner) pinTaskDefinition(ctx context.Context, wanted document.Doc) error {
	if p.TaskDefinition == "" || ecs.HasRevision(p.TaskDefinition) {
		return nil
	}
	predicted := resource.PredictedRevision(p.task, ecs.FamilyName(p.TaskDefinition), p.TaskDefinition)
	if predicted != "" {
		wanted["taskDefinition"] = predicted
		return nil
	}
	found, err := p.readRevision(ctx, resource.ShortName(p.TaskDefinition))
	if err != nil {
		return err
	}
	latest := found.definition
	if unusable := resource.UnusableRevision("ECS task definition", p.TaskDefinition, latest); unusable != nil {
		p.chosen = &choice.Chosen{} // There is nothing more to check.
		p.Refuse(p.task.Unmet(unusable))
		return nil
	}
	wanted["taskDefinition"] = latest["taskDefinitionArn"]
	return nil
}

func alignDeployment(current, wanted document.Doc) {
	change := wanted.Doc("deploymentConfiguration")
	if change == nil {
		return
	}
	kept := maps.Clone(current.Doc("deploymentConfiguration"))
	if change["strategy"] != nil && change["strategy"] != kept["strategy"] { // These belong to the old strategy.
		delete(kept, "canaryConfiguration")
		delete(kept, "linearConfiguration")
	}
	wanted["deploymentConfiguration"] = diff.Overlay(kept, change)
	completeDeployment(wanted)
	fitRebalancing(change, wanted)
}

// fitRebalancing turns off what ECS turns on by itself, and refuses without room for one more task. given is the task's deployment configuration.
func fitRebalancing(given, wanted document.Doc) {
	if given["maximumPercent"] != nil && given.Int("maximumPercent") <= 100 && wanted["availabilityZoneRebalancing"] == nil {
		wanted["availabilityZoneRebalancing"] = "DISABLED"
	}
}

// adopt copies from current the keys that ECS fills in when the task leaves them out.
func adopt(current, wanted document.Doc, keys ...string) {
	for key, value := range current.Pick(keys...) {
		if wanted != nil && wanted[key] == nil {
			wanted[key] = value
		}
	}
}

// counterpart returns the item of list that has the same value under key as item.
func counterpart(list []document.Doc, item document.Doc, key string) document.Doc {
	if i := slices.IndexFunc(list, func(other document.Doc) bool { return other[key] == item[key] }); i >= 0 {
		return list[i]
	}
	return nil
}

func alignVolumes(current, wanted document.Doc) {
	for _, volume := range wanted.Docs("volumeConfigurations") {
		was := counterpart(current.Docs("volumeConfigurations"), volume, "name").Doc("managedEBSVolume")
		adopt(was, volume.Doc("managedEBSVolume"), "volumeType", "filesystemType", "encrypted", "iops", "throughput")
	}
}

func (p *planner) alignServiceConnect(ctx context.Context, current, wanted document.Doc) error {
	if !wanted.Bool("enabled") {
		// Whatever else a switched-off configuration says has no effect.
		maps.DeleteFunc(wanted, func(key string, _ any) bool { return key != "enabled" })
		if !current.Bool("enabled") {
			clear(current)
		}
		return nil
	}
	adopt(current, wanted, "namespace", "services", "logConfiguration", "accessLogConfiguration")
	maps.DeleteFunc(wanted, func(_ string, value any) bool { return diff.Equal(value, document.Doc{}) }) // ECS refuses an empty one.
	for _, service := range wanted.Docs("services") {
		was := counterpart(current.Docs("services"), service, "portName")
		adopt(was, service, "discoveryName")
		for _, alias := range service.Docs("clientAliases") {
			adopt(counterpart(was.Docs("clientAliases"), alias, "port"), alias, "dnsName")
		}
	}
	same, err := cloudmap.SameNamespace(ctx, p.ecs.Session, "service_connect_configuration.namespace", current.String("namespace"), wanted.String("namespace"))
	if same && current["namespace"] != nil {
		wanted["namespace"] = current["namespace"]
	}
	return err
}
