package main

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/awsutil"
)

// request maps the options to RegisterTaskDefinition, all but the tags.
func (o options) request() (awsutil.Doc, error) {
	var faults awsutil.Faults
	faults.If(len(o.Containers) == 0, "To use task definitions, a list of containers must be specified")
	faults.If(o.Family == "", "To use task definitions, a family must be specified")
	launchTypes := o.RequiresCompatibilities
	if o.LaunchType != "" {
		launchTypes = []string{o.LaunchType}
	}
	networkMode := o.NetworkMode
	if networkMode == "default" {
		networkMode = ""
	}
	request := awsutil.NewRequest(schemas.RegisterTaskDefinitionRequest)
	request.Set("family", "family", o.Family)
	request.Set("containerDefinitions", "containers", o.Containers)
	request.Set("volumes", "volumes", o.Volumes)
	request.Set("networkMode", "network_mode", networkMode)
	request.Set("taskRoleArn", "task_role_arn", o.TaskRoleARN)
	request.Set("executionRoleArn", "execution_role_arn", o.ExecutionRoleARN)
	request.Set("requiresCompatibilities", "launch_type", launchTypes)
	request.Set("cpu", "cpu", o.CPU)
	request.Set("memory", "memory", o.Memory)
	request.Set("placementConstraints", "placement_constraints", o.PlacementConstraints)
	request.Set("runtimePlatform", "runtime_platform", o.RuntimePlatform)
	request.Set("ephemeralStorage", "ephemeral_storage", o.EphemeralStorage)
	request.Set("pidMode", "pid_mode", o.PIDMode)
	request.Set("ipcMode", "ipc_mode", o.IPCMode)
	request.Set("proxyConfiguration", "proxy_configuration", o.ProxyConfiguration)
	request.Set("inferenceAccelerators", "inference_accelerators", o.InferenceAccelerators)
	request.Set("enableFaultInjection", "enable_fault_injection", o.EnableFaultInjection)
	request.Set("trustedExecutionConfiguration", "trusted_execution_configuration", o.TrustedExecutionConfiguration)
	definition, err := request.Doc()
	faults = append(faults, err)
	return definition, append(faults, check(definition)...).Err()
}

// check catches, in check mode too, the mistakes that ECS is sure to refuse.
func check(definition awsutil.Doc) (faults awsutil.Faults) {
	awsvpc := definition.String("networkMode") == "awsvpc"
	fargate := slices.Contains(definition.Strings("requiresCompatibilities"), "FARGATE")
	faults.If(fargate && !awsvpc, "To use FARGATE launch type, network_mode must be awsvpc")
	faults.If(fargate && len(definition.Docs("placementConstraints")) > 0, "Task placement constraints are not supported for tasks run on Fargate")
	for i, container := range definition.Docs("containerDefinitions") {
		for _, fault := range slices.Concat(checkContainer(container, awsvpc), checkLinux(container.Doc("linuxParameters"), fargate)) {
			faults = append(faults, fmt.Errorf("containers[%d].%w", i, fault))
		}
	}
	return faults
}

func checkLinux(parameters awsutil.Doc, fargate bool) (faults awsutil.Faults) {
	const notOnFargate = "linuxParameters.%s parameter is not supported with the FARGATE launch type."
	for _, key := range []string{"maxSwap", "sharedMemorySize"} {
		faults.If(fargate && parameters[key] != nil, notOnFargate, key)
	}
	faults.If(fargate && len(parameters.Docs("devices")) > 0, notOnFargate, "devices")
	faults.If(parameters.Int("maxSwap") < 0, "linuxParameters: Accepted values for maxSwap are 0 or any positive integer.")
	swappiness := parameters.Int("swappiness")
	faults.If(swappiness < 0 || swappiness > 100, "linuxParameters: Accepted values for swappiness are whole numbers between 0 and 100.")
	return faults
}

func checkContainer(container awsutil.Doc, awsvpc bool) (faults awsutil.Faults) {
	for _, key := range []string{"name", "image"} {
		faults.If(container.String(key) == "", "%s is required", key)
	}
	for i, file := range container.Docs("environmentFiles") {
		faults.If(file.String("type") != "s3", "environmentFiles[%d].type is wrong. The only supported value for environmentFiles is s3.", i)
	}
	if !awsvpc {
		return faults
	}
	faults.If(container.String("hostname") != "", "hostname parameter is not supported when the awsvpc network mode is used.")
	faults.If(len(container.Docs("extraHosts")) > 0, "extraHosts parameter is not supported when the awsvpc network mode is used.")
	faults.If(len(container.Strings("links")) > 0,
		"links cannot be used with network_mode awsvpc: links parameter is not supported if network mode is awsvpc.")
	for i, port := range container.Docs("portMappings") {
		host, inside := port.Int("hostPort"), port.Int("containerPort")
		faults.If(host != 0 && host != inside,
			"portMappings[%d].hostPort is %d, but with network_mode awsvpc it must be left out or equal containerPort (%d). "+
				"In awsvpc network mode, host port must be set to the same as container port or not be set", i, host, inside)
	}
	return faults
}
