package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/awsutil"
)

// request maps the options to RegisterTaskDefinition, all but the tags.
func (o options) request() (awsutil.Doc, error) {
	if len(o.Containers) == 0 {
		return nil, errors.New("To use task definitions, a list of containers must be specified")
	}
	if o.Family == "" {
		return nil, errors.New("To use task definitions, a family must be specified")
	}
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
	if err != nil {
		return nil, err
	}
	return definition, check(definition)
}

// check catches, in check mode too, the mistakes that ECS is sure to refuse.
func check(definition awsutil.Doc) error {
	awsvpc := definition.String("networkMode") == "awsvpc"
	fargate := slices.Contains(definition.Strings("requiresCompatibilities"), "FARGATE")
	if fargate {
		if !awsvpc {
			return errors.New("To use FARGATE launch type, network_mode must be awsvpc")
		}
		if len(definition.Docs("placementConstraints")) > 0 {
			return errors.New("Task placement constraints are not supported for tasks run on Fargate")
		}
	}
	for i, container := range definition.Docs("containerDefinitions") {
		err := cmp.Or(checkContainer(container, awsvpc), checkLinux(container.Doc("linuxParameters"), fargate))
		if err != nil {
			return fmt.Errorf("containers[%d].%w", i, err)
		}
	}
	return nil
}

func checkLinux(parameters awsutil.Doc, fargate bool) error {
	for _, key := range []string{"maxSwap", "sharedMemorySize"} {
		if fargate && parameters[key] != nil {
			return fmt.Errorf("linuxParameters.%s parameter is not supported with the FARGATE launch type.", key)
		}
	}
	switch {
	case fargate && len(parameters.Docs("devices")) > 0:
		return errors.New("linuxParameters.devices parameter is not supported with the FARGATE launch type.")
	case parameters.Int("maxSwap") < 0:
		return errors.New("linuxParameters: Accepted values for maxSwap are 0 or any positive integer.")
	case parameters.Int("swappiness") < 0, parameters.Int("swappiness") > 100:
		return errors.New("linuxParameters: Accepted values for swappiness are whole numbers between 0 and 100.")
	}
	return nil
}

func checkContainer(container awsutil.Doc, awsvpc bool) error {
	for _, key := range []string{"name", "image"} {
		if container.String(key) == "" {
			return fmt.Errorf("%s is required", key)
		}
	}
	for i, file := range container.Docs("environmentFiles") {
		if file.String("type") != "s3" {
			return fmt.Errorf("environmentFiles[%d].type is wrong. The only supported value for environmentFiles is s3.", i)
		}
	}
	if !awsvpc {
		return nil
	}
	if container.String("hostname") != "" {
		return errors.New("hostname parameter is not supported when the awsvpc network mode is used.")
	}
	if len(container.Docs("extraHosts")) > 0 {
		return errors.New("extraHosts parameter is not supported when the awsvpc network mode is used.")
	}
	if len(container.Strings("links")) > 0 {
		return errors.New("links cannot be used with network_mode awsvpc: links parameter is not supported if network mode is awsvpc.")
	}
	for i, port := range container.Docs("portMappings") {
		if host, inside := port.Int("hostPort"), port.Int("containerPort"); host != 0 && host != inside {
			return fmt.Errorf("portMappings[%d].hostPort is %d, but with network_mode awsvpc it must be left out or equal containerPort (%d). "+
				"In awsvpc network mode, host port must be set to the same as container port or not be set", i, host, inside)
		}
	}
	return nil
}
