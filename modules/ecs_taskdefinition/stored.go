package main

import (
	"slices"
	"strings"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/pyvalue"
)

// putAsStored rewrites a container as ECS does when it stores one.
func putAsStored(container awsutil.Doc) {
	for key := range container {
		entries := container.Docs(key)
		isVoid := func(entry awsutil.Doc) bool { return len(entry) == 0 || key == "environment" && entry["value"] == nil }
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

func (p *planner) warnOfProtocols(container awsutil.Doc) {
	for _, port := range container.Docs("portMappings") {
		given := port.String("protocol")
		if given != "" && !strings.EqualFold(given, storedProtocol(given)) {
			p.task.Warn("A port of container %s has protocol %s, which ECS takes for tcp: it knows only tcp and udp", container.String("name"), given)
		}
	}
}

func named(list []awsutil.Doc, name string) awsutil.Doc {
	i := slices.IndexFunc(list, func(item awsutil.Doc) bool { return item.String("name") == name })
	if i < 0 {
		return nil
	}
	return list[i]
}

// align edits request so that it differs from current only where the task means a change.
func (p *planner) align(current, request awsutil.Doc) {
	for i, container := range request.Docs("containerDefinitions") {
		was := named(current.Docs("containerDefinitions"), container.String("name"))
		keepBooleanSpelling(diff.Overlay(p.Containers[i], nil), container, was)
		p.warnOfProtocols(container)
		putAsStored(container)
	}
}

// keepBooleanSpelling lets an unquoted true stay "True" where community.aws registered it so.
func keepBooleanSpelling(given, container, was awsutil.Doc) {
	variables := container.Docs("environment")
	for i, variable := range given.Docs("environment") {
		truth, isBoolean := variable["value"].(bool)
		stored := named(was.Docs("environment"), variables[i].String("name")).String("value")
		if isBoolean && stored == pyvalue.Str(truth) {
			variables[i]["value"] = stored
		}
	}
}

// overlookEmptyVariables takes out of wanted the empty variables that ECS may have left out of current.
// Reports disagree on whether it stores them; a revision that holds one settles that.
func overlookEmptyVariables(current, wanted awsutil.Doc) {
	isEmpty := func(variable awsutil.Doc) bool { return variable.String("value") == "" }
	for _, container := range current.Docs("containerDefinitions") {
		if slices.ContainsFunc(container.Docs("environment"), func(variable awsutil.Doc) bool { return variable["value"] == "" }) {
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

// warnOfEmptyVariables says so when a revision that is kept lacks an empty variable of the request.
func (p *planner) warnOfEmptyVariables(current, request awsutil.Doc) {
	for _, container := range request.Docs("containerDefinitions") {
		was := named(current.Docs("containerDefinitions"), container.String("name"))
		for _, variable := range container.Docs("environment") {
			name := variable.String("name")
			if named(was.Docs("environment"), name) == nil {
				p.task.Warn("The revision lacks the empty variable %s of container %s. That is no change, since ECS may leave such a variable out; force_create sends it",
					name, container.String("name"))
			}
		}
	}
}
