package taskdef

import (
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

// putAsStored rewrites a container as ECS does when it stores one.
func putAsStored(container document.Doc) {
	for key := range container {
		entries := container.Docs(key)
		isVoid := func(entry document.Doc) bool { return len(entry) == 0 || key == "environment" && entry["value"] == nil }
		if slices.ContainsFunc(entries, isVoid) {
			container[key] = slices.DeleteFunc(entries, isVoid)
		}
	}
	container.KeepLastOfEachName("environment")
	container.KeepLastOfEachName("secrets")
	for _, port := range container.Docs("portMappings") {
		if port["protocol"] != nil {
			port["protocol"] = storedProtocol(port.String("protocol"))
		}
	}
}

func storedProtocol(protocol string) string {
	if strings.EqualFold(protocol, "udp") {
		return "udp"
	}
	return "tcp"
}

func warnOfProtocols(task *ansible.Task, container document.Doc) {
	for _, port := range container.Docs("portMappings") {
		given := port.String("protocol")
		if given != "" && !strings.EqualFold(given, storedProtocol(given)) {
			task.Warn("A port of container %s has protocol %s, which ECS takes for tcp: it knows only tcp and udp", container.String("name"), given)
		}
	}
}

func named(list []document.Doc, name string) document.Doc {
	i := slices.IndexFunc(list, func(item document.Doc) bool { return item.String("name") == name })
	if i < 0 {
		return nil
	}
	return list[i]
}

// Align edits request so that it differs from current only where the task means a change.
// given holds the containers as the task wrote them, if they came from an option of their own.
func Align(task *ansible.Task, current, request document.Doc, given []map[string]any) {
	for i, container := range request.Docs("containerDefinitions") {
		if given != nil {
			keepBooleanSpelling(diff.Overlay(given[i], nil), container, named(current.Docs("containerDefinitions"), container.String("name")))
		}
		warnOfProtocols(task, container)
		putAsStored(container)
	}
}

// keepBooleanSpelling lets an unquoted true stay "True" where community.aws registered it so.
func keepBooleanSpelling(given, container, was document.Doc) {
	for _, variable := range given.Docs("environment") {
		truth, isBoolean := variable["value"].(bool)
		sent, stored := named(container.Docs("environment"), variable.String("name")), named(was.Docs("environment"), variable.String("name"))
		if isBoolean && stored.String("value") == pyvalue.Str(truth) && strings.EqualFold(sent.String("value"), pyvalue.Str(truth)) {
			sent["value"] = stored["value"]
		}
	}
}

// overlookEmptyVariables takes out of wanted the empty variables that ECS may have left out of current.
// Reports disagree on whether it stores them; a revision that holds one settles that.
func overlookEmptyVariables(current, wanted document.Doc) {
	isEmpty := func(variable document.Doc) bool { return variable.String("value") == "" }
	for _, container := range current.Docs("containerDefinitions") {
		if slices.ContainsFunc(container.Docs("environment"), func(variable document.Doc) bool { return variable["value"] == "" }) {
			return
		}
	}
	for _, container := range wanted.Docs("containerDefinitions") {
		was := named(current.Docs("containerDefinitions"), container.String("name"))
		if was != nil {
			container["environment"] = slices.DeleteFunc(container.Docs("environment"), isEmpty)
		}
	}
}

// WarnOfEmptyVariables says so when a revision that is kept lacks an empty variable of the request.
func WarnOfEmptyVariables(task *ansible.Task, current, request document.Doc) {
	for _, container := range request.Docs("containerDefinitions") {
		was := named(current.Docs("containerDefinitions"), container.String("name"))
		for _, variable := range container.Docs("environment") {
			name := variable.String("name")
			if named(was.Docs("environment"), name) == nil {
				task.Warn("The revision lacks the empty variable %s of container %s. That is no change, since ECS may leave such a variable out; force_create sends it, with ecs_taskdefinition",
					name, container.String("name"))
			}
		}
	}
}
