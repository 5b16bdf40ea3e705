package taskdef

import (
	"math"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

const inContainer = "containerDefinitions."

var namesOrARNs = resource.NamePaths{"taskRoleArn", "executionRoleArn"}

var sameness = diff.Rules{
	Defaults: map[string]any{
		"networkMode":                           "bridge",
		"taskRoleArn":                           "", // community.aws registers empty roles.
		"executionRoleArn":                      "",
		"enableFaultInjection":                  false,
		"runtimePlatform.cpuArchitecture":       "X86_64",
		"runtimePlatform.operatingSystemFamily": "LINUX",
		"proxyConfiguration.type":               "APPMESH",

		"volumes.configuredAtLaunch":                             false,
		"volumes.efsVolumeConfiguration.rootDirectory":           "/",
		"volumes.efsVolumeConfiguration.transitEncryption":       "DISABLED",
		"volumes.efsVolumeConfiguration.authorizationConfig.iam": "DISABLED",
		"volumes.efsVolumeConfiguration.transitEncryptionPort":   0,
		"volumes.host.sourcePath":                                "",
		"volumes.dockerVolumeConfiguration.scope":                "task",
		"volumes.dockerVolumeConfiguration.driver":               "local",
		"volumes.dockerVolumeConfiguration.autoprovision":        false,

		inContainer + "cpu":                                0,
		inContainer + "essential":                          true,
		inContainer + "privileged":                         false,
		inContainer + "readonlyRootFilesystem":             false,
		inContainer + "disableNetworking":                  false,
		inContainer + "interactive":                        false,
		inContainer + "pseudoTerminal":                     false,
		inContainer + "versionConsistency":                 "enabled",
		inContainer + "environment.value":                  "",
		inContainer + "portMappings.protocol":              "tcp",
		inContainer + "portMappings.hostPort":              0,
		inContainer + "mountPoints.readOnly":               false,
		inContainer + "volumesFrom.readOnly":               false,
		inContainer + "healthCheck.interval":               30,
		inContainer + "healthCheck.timeout":                5,
		inContainer + "healthCheck.retries":                3,
		inContainer + "restartPolicy.restartAttemptPeriod": 300,
		inContainer + "healthCheck.startPeriod":            0,
		inContainer + "portMappings.appProtocol":           "",
		inContainer + "linuxParameters.initProcessEnabled": false,
	},
	Sets: []string{
		"containerDefinitions", "volumes", "placementConstraints", "requiresCompatibilities",
		"inferenceAccelerators", "proxyConfiguration.properties",
		inContainer + "environment", inContainer + "secrets", inContainer + "portMappings", inContainer + "mountPoints",
		inContainer + "volumesFrom", inContainer + "dependsOn", inContainer + "ulimits", inContainer + "links",
		inContainer + "resourceRequirements", inContainer + "logConfiguration.secretOptions",
		inContainer + "linuxParameters.capabilities.add", inContainer + "linuxParameters.capabilities.drop",
	},
}

// Normalize returns what matters of a request or of a registered revision.
func Normalize(definition document.Doc) map[string]any {
	stored := document.Settable(schemas.RegisterTaskDefinitionRequest, definition)
	for _, container := range stored.Docs("containerDefinitions") {
		putAsStored(container)
	}
	normal := document.Doc(sameness.Normalize(document.WithoutBlanks(schemas.RegisterTaskDefinitionRequest, stored)))
	for key, unit := range map[string]string{"cpu": "vcpu", "memory": "gb"} {
		if size := normal.String(key); size != "" {
			normal[key] = inSmallUnits(size, unit)
		}
	}
	mode := normal.String("networkMode")
	for _, container := range normal.Docs("containerDefinitions") {
		if container["firelensConfiguration"] != nil && container.String("user") == "0" {
			delete(container, "user")
		}
		for _, port := range container.Docs("portMappings") {
			if mode == "awsvpc" || mode == "host" { // There ECS copies the container's ports to the host's.
				delete(port, "hostPortRange")
				if port.Int("hostPort") == port.Int("containerPort") {
					delete(port, "hostPort")
				}
			}
		}
	}
	return sameness.Normalize(normal) // The edits may have changed the order of a set.
}

// inSmallUnits turns "0.5 vCPU" into "512" and "1GB" into "1024", as ECS does.
func inSmallUnits(size, largeUnit string) string {
	digits, large := strings.CutSuffix(strings.ToLower(strings.TrimSpace(size)), largeUnit)
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if err != nil {
		return size
	}
	if large {
		number = math.Round(number * 1024)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// Compare returns both sides in the form in which equal means the same definition.
func Compare(current, wanted document.Doc) (before, after document.Doc) {
	wanted = namesOrARNs.Respell(wanted, current)
	overlookEmptyVariables(current, wanted)
	return Normalize(current), Normalize(wanted)
}

// Same reports whether a revision has the wanted content.
func Same(revision, wanted document.Doc) bool { return diff.Equal(Compare(revision, wanted)) }

// Content returns a copy of what a revision was registered with, apart from the tags.
func Content(revision document.Doc) document.Doc {
	return document.Settable(schemas.RegisterTaskDefinitionRequest, revision)
}
