package batchjobdefinition

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

const (
	inContainer = "containerProperties."
	inNode      = "nodeProperties.nodeRangeProperties."
	inTask      = "ecsProperties.taskProperties."
	inPod       = "eksProperties.podProperties."
	inEFS       = inContainer + "volumes.efsVolumeConfiguration."
)

var namesOrARNs = resource.NamePaths(inEveryKind(inContainer+"jobRoleArn", inContainer+"executionRoleArn"))

var sameness = forEveryKind(diff.Rules{
	Defaults: map[string]any{
		"platformCapabilities":                 []string{"EC2"},
		"propagateTags":                        false,
		"retryStrategy.attempts":               1,
		inContainer + "privileged":             false,
		inContainer + "readonlyRootFilesystem": false,
		inContainer + "enableExecuteCommand":   false,
		inContainer + "mountPoints.readOnly":   false,

		inContainer + "linuxParameters.initProcessEnabled":           false,
		inContainer + "networkConfiguration.assignPublicIp":          "DISABLED",
		inContainer + "fargatePlatformConfiguration.platformVersion": "LATEST",
		inContainer + "runtimePlatform.cpuArchitecture":              "X86_64",
		inContainer + "runtimePlatform.operatingSystemFamily":        "LINUX",

		inEFS + "rootDirectory":           "/",
		inEFS + "transitEncryption":       "DISABLED",
		inEFS + "authorizationConfig.iam": "DISABLED",
	},
	Sets: []string{
		"platformCapabilities", inContainer + "environment", inContainer + "secrets", inContainer + "resourceRequirements",
		inContainer + "volumes", inContainer + "mountPoints", inContainer + "ulimits", inContainer + "logConfiguration.secretOptions",
		inContainer + "linuxParameters.devices", inContainer + "linuxParameters.devices.permissions", inContainer + "linuxParameters.tmpfs",
	},
})

// elsewhere returns where multi-node and multi-container jobs have a member of a single container.
func elsewhere(path string) []string {
	rest, found := strings.CutPrefix(path, inContainer)
	if !found {
		return nil
	}
	// A task has some of a single container's members, and its containers have the others.
	member, _, _ := strings.Cut(rest, ".")
	inECS := inTask + strings.Replace(rest, "jobRoleArn", "taskRoleArn", 1)
	if schemas.TaskContainerProperties.Member(member) != nil {
		inECS = inTask + "containers." + rest
	}
	inECS = strings.Replace(inECS, "fargatePlatformConfiguration.", "", 1)
	return []string{inNode + "container." + rest, inECS, inNode + inECS}
}

func inEveryKind(paths ...string) []string {
	for _, path := range slices.Clone(paths) {
		paths = append(paths, elsewhere(path)...)
	}
	return paths
}

// forEveryKind repeats the rules on a single container for those of multi-node and multi-container jobs, and adds those of pods.
func forEveryKind(rules diff.Rules) diff.Rules {
	for path, value := range maps.Clone(rules.Defaults) {
		for _, other := range elsewhere(path) {
			rules.Defaults[other] = value
		}
	}
	rules.Sets = inEveryKind(rules.Sets...)
	for _, holder := range []string{"", inNode} {
		rules.Defaults[holder+inTask+"containers.essential"] = true
		rules.Defaults[holder+inPod+"hostNetwork"] = true
		rules.Sets = append(rules.Sets, holder+inTask+"containers", holder+inPod+"containers.env")
	}
	return rules
}

// putAsStored leaves one variable of each name, and none with an empty value, which Batch drops.
func putAsStored(container document.Doc) {
	isEmpty := func(variable document.Doc) bool { return variable.String("value") == "" }
	if slices.ContainsFunc(container.Docs("environment"), isEmpty) {
		container["environment"] = slices.DeleteFunc(container.Docs("environment"), isEmpty)
	}
	container.KeepLastOfEachName("environment")
	container.KeepLastOfEachName("secrets")
}

// settings returns what a revision was registered with, in one spelling and without tags.
func settings(revision document.Doc) document.Doc {
	definition := document.Settable(schemas.RegisterJobDefinitionRequest, revision)
	if definition["type"] != nil {
		definition["type"] = strings.ToLower(definition.String("type"))
	}
	for _, rule := range definition.Docs("retryStrategy.evaluateOnExit") {
		rule["action"] = strings.ToUpper(rule.String("action"))
	}
	for _, container := range ecsContainers(definition) {
		// A revision with one size in both forms stays so, and differs from any task.
		_ = batch.MoveSizes(container)
		for _, requirement := range container.Docs("resourceRequirements") {
			if number, err := strconv.ParseFloat(requirement.String("value"), 64); err == nil {
				requirement["value"] = strconv.FormatFloat(number, 'f', -1, 64)
			}
		}
		putAsStored(container)
	}
	return sameness.Normalize(document.WithoutBlanks(schemas.RegisterJobDefinitionRequest, definition))
}
