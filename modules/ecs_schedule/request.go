package ecsschedule

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

const (
	parameters = "Target.EcsParameters"
	vpc        = parameters + ".NetworkConfiguration.awsvpcConfiguration"

	enabled, disabled = "ENABLED", "DISABLED"
)

var sameness = diff.Rules{
	Defaults: map[string]any{
		"ScheduleExpressionTimezone": "UTC", "Description": "", "FlexibleTimeWindow.Mode": "OFF",
		parameters + ".TaskCount": 1, parameters + ".EnableExecuteCommand": false, vpc + ".AssignPublicIp": disabled,
		parameters + ".CapacityProviderStrategy.base": 0, parameters + ".CapacityProviderStrategy.weight": 0,
	},
	Sets: []string{
		vpc + ".Subnets", vpc + ".SecurityGroups", parameters + ".Tags", parameters + ".CapacityProviderStrategy", parameters + ".PlacementConstraints",
		"Target.Input.containerOverrides", "Target.Input.containerOverrides.environment",
	},
}

// settings returns a schedule ready to compare.
func settings(schedule document.Doc) map[string]any {
	return sameness.Normalize(withParsedInput(schedule))
}

// parseInput returns the overrides, which a target holds as JSON text.
func parseInput(schedule document.Doc) (overrides document.Doc, err error) {
	if text := schedule.String("Target.Input"); text != "" && json.Unmarshal([]byte(text), &overrides) != nil {
		return nil, errors.New("the target's input is no JSON object, so nothing can be merged into it: remove it with overrides: {}")
	}
	return overrides, nil
}

// withParsedInput returns a copy in which the runner can find the variables to mask.
func withParsedInput(schedule document.Doc) document.Doc {
	overrides, err := parseInput(schedule)
	parsed := document.Doc(diff.Overlay(schedule, nil))
	if err != nil {
		parsed.Doc("Target")["Input"] = "(not a JSON object)"
	} else if overrides != nil {
		parsed.Doc("Target")["Input"] = overrides
	}
	return parsed
}

// noteVariables has the runner mask the variables of a schedule's input, also as that JSON text spells them:
// a message that quotes the request has them escaped twice.
func (p *planner) noteVariables(schedule document.Doc) {
	p.task.NoteVariables(withParsedInput(schedule))
	var input struct {
		ContainerOverrides []struct {
			Environment []struct {
				Name  string
				Value json.RawMessage
			}
		}
	}
	_ = json.Unmarshal([]byte(schedule.String("Target.Input")), &input) // What is no JSON has no variables.
	for _, container := range input.ContainerOverrides {
		for _, variable := range container.Environment {
			if spelt := string(variable.Value); strings.Contains(spelt, `\`) {
				p.task.NoteVariables(map[string]any{"environment": map[string]any{variable.Name: spelt[1 : len(spelt)-1]}})
			}
		}
	}
}

// wanted lays the task over the schedule that it starts from. run is what the task runs, as members of RunTask.
func (p *planner) wanted(start document.Doc, cluster string, run document.Doc) (document.Doc, error) {
	wanted := document.Doc(diff.Overlay(document.Doc{
		"State": enabled, "FlexibleTimeWindow": document.Doc{"Mode": "OFF"},
		"Target": document.Doc{"Arn": cluster, "EcsParameters": document.Doc{}},
	}, start))
	setText(wanted, "ScheduleExpression", p.Schedule)
	setText(wanted, "ScheduleExpressionTimezone", p.Timezone)
	setText(wanted.Doc("Target"), "RoleArn", p.RoleARN)
	if p.Description != nil {
		wanted["Description"] = *p.Description
	}
	if p.Enabled != nil {
		wanted["State"] = map[bool]string{true: enabled, false: disabled}[*p.Enabled]
	}
	if name := run.String("taskDefinition"); name != "" { // Scheduler takes only an ARN.
		account, _, _ := strings.Cut(cluster, ":cluster/")
		wanted.Doc(parameters)["TaskDefinitionArn"] = account + ":task-definition/" + resource.ShortName(name)
	}
	p.setParameters(wanted.Doc(parameters), run)
	inputErr := p.setInput(wanted, run.Doc("overrides"))
	wanted = diff.Rules{}.Normalize(wanted)
	p.task.NoteVariables(withParsedInput(wanted))

	var faults document.Faults
	var missing []string
	for option, path := range map[string]string{"schedule": "ScheduleExpression", "role_arn": "Target.RoleArn"} {
		if wanted.Get(path) == nil {
			missing = append(missing, option)
		}
	}
	if wanted.Get(parameters+".TaskDefinitionArn") == nil && p.LikeService == "" {
		missing = append(missing, "task_definition or like_service")
	}
	slices.Sort(missing)
	faults.If(run["volumeConfigurations"] != nil, "like_service names a service with launch-time volumes, which a schedule cannot give its tasks")
	faults.If(wanted.Get(vpc) != nil && wanted.Get(vpc+".Subnets") == nil, "network_configuration needs subnets")
	if missing != nil {
		faults = append(faults, p.task.Unmet(fmt.Errorf("%s does not exist, and creating it requires: %s", p.Resource(), strings.Join(missing, ", "))))
	}
	return wanted, errors.Join(faults.Err(), inputErr)
}

func setText(holder document.Doc, key, text string) {
	if text != "" {
		holder[key] = text
	}
}

func capitalized(key string) string { return strings.ToUpper(key[:1]) + key[1:] }

// setParameters edits a target's EcsParameters, which are RunTask's members with a capital, apart from those inside lists.
func (p *planner) setParameters(target, run document.Doc) {
	givesCapacity := run["launchType"] != nil || len(run.Docs("capacityProviderStrategy")) > 0
	if givesCapacity {
		delete(target, "LaunchType")
		delete(target, "CapacityProviderStrategy")
	}
	if givesCapacity && !usesFargate(run) {
		delete(target, "PlatformVersion")
	}
	for member, value := range run.Pick("launchType", "capacityProviderStrategy", "platformVersion", "group",
		"placementConstraints", "placementStrategy", "enableExecuteCommand", "propagateTags") {
		target[capitalized(member)] = value
	}
	if target["PropagateTags"] == "NONE" { // Scheduler has no word for it.
		delete(target, "PropagateTags")
	}
	if p.LikeService != "" {
		delete(target, "NetworkConfiguration")
	}
	network := document.Doc{}
	for member, value := range run.Doc("networkConfiguration.awsvpcConfiguration") {
		network[capitalized(member)] = value
	}
	target["NetworkConfiguration"] = diff.Overlay(target["NetworkConfiguration"], document.Doc{"awsvpcConfiguration": network})
	if p.Count != nil {
		target["TaskCount"] = *p.Count
	}
	if p.Tags != nil {
		target["Tags"] = tagList(p.Tags)
	}
}

func usesFargate(run document.Doc) bool {
	return run["launchType"] == "FARGATE" || slices.ContainsFunc(run.Docs("capacityProviderStrategy"), func(share document.Doc) bool {
		return strings.HasPrefix(share.String("capacityProvider"), "FARGATE")
	})
}

// tagList returns tags as Scheduler takes them, [{team: shop}]. It would take RunTask's form for two tags named key and value.
func tagList(tags map[string]string) (list []document.Doc) {
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, document.Doc{key: tags[key]})
	}
	return list
}

// setInput merges the task's overrides into the target's, and leaves the text alone if that changes nothing.
func (p *planner) setInput(schedule, given document.Doc) error {
	if p.Overrides != nil && len(p.Overrides) == 0 {
		delete(schedule.Doc("Target"), "Input")
	}
	kept, err := parseInput(schedule)
	if len(given) == 0 && (kept == nil || len(p.Variables) == 0) {
		return nil
	}
	merged := diff.Rules{}.Normalize(mergeOverrides(p.withoutOwnVariables(kept), given))
	if err != nil || diff.Equal(merged, diff.Rules{}.Normalize(kept)) {
		return err
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // Scheduler fills in words such as <aws.scheduler.scheduled-time>.
	err = encoder.Encode(merged)
	schedule.Doc("Target")["Input"] = strings.TrimSpace(text.String())
	return err
}

// withoutOwnVariables returns a copy of overrides without what would hide the option variables.
func (o options) withoutOwnVariables(overrides document.Doc) document.Doc {
	overrides = diff.Overlay(overrides, nil)
	for _, container := range overrides.Docs("containerOverrides") {
		own := document.Doc(o.Variables).Doc(container.String("name"))
		container["environment"] = slices.DeleteFunc(container.Docs("environment"), func(variable document.Doc) bool {
			_, isOwn := own[variable.String("name")]
			return isOwn
		})
	}
	return overrides
}

func mergeOverrides(kept, given document.Doc) document.Doc {
	containers := kept.Docs("containerOverrides")
	had := len(containers)
	for _, container := range given.Docs("containerOverrides") {
		containers = mergeByName(containers, container, mergeContainer)
	}
	hasOnlyAName := func(container document.Doc) bool { return len(diff.Rules{}.Normalize(container)) == 1 }
	containers = slices.Concat(containers[:had], slices.DeleteFunc(containers[had:], hasOnlyAName))
	return diff.Overlay(diff.Overlay(kept, given), document.Doc{"containerOverrides": containers})
}

func mergeContainer(kept, given document.Doc) document.Doc {
	variables := kept.Docs("environment")
	for _, variable := range given.Docs("environment") {
		variables = mergeByName(variables, variable, func(_, given document.Doc) document.Doc { return given })
	}
	merged := diff.Overlay(kept, given)
	merged["environment"] = slices.DeleteFunc(variables, func(variable document.Doc) bool { return variable["value"] == nil })
	return merged
}

// mergeByName merges an item into the one of its name, or into nothing at the list's end.
func mergeByName(list []document.Doc, item document.Doc, merge func(kept, given document.Doc) document.Doc) []document.Doc {
	at := slices.IndexFunc(list, func(kept document.Doc) bool { return kept["name"] == item["name"] })
	if at < 0 {
		return append(list, merge(nil, item))
	}
	list[at] = merge(list[at], item)
	return list
}
