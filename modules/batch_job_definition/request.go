package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/batchutil"
	"longshore.containers/moduleutil/diff"
)

// request returns the definition as RegisterJobDefinition takes it, without tags.
func (o options) request() (awsutil.Doc, error) {
	if o.Image == "" {
		return nil, errors.New("image must not be empty")
	}
	request := awsutil.NewRequest(schemas.RegisterJobDefinitionRequest)
	request.Set("jobDefinitionName", "job_definition_name", o.Name)
	request.Set("type", "type", cmp.Or(o.Type, "container"))
	request.Set("platformCapabilities", "platform_capabilities", o.PlatformCapabilities)
	request.Set("parameters", "parameters", o.Parameters)
	request.Set("retryStrategy", "retry_strategy", o.RetryStrategy)
	request.Set("timeout", "timeout", o.Timeout)
	request.Set("schedulingPriority", "scheduling_priority", o.SchedulingPriority)
	request.Set("propagateTags", "propagate_tags", o.PropagateTags)
	definition, err := request.Doc()
	if err != nil {
		return nil, err
	}
	if o.Attempts != nil {
		if definition.Get("retryStrategy.attempts") != nil {
			return nil, errors.New("attempts and retry_strategy.attempts are mutually exclusive")
		}
		definition["retryStrategy"] = diff.Overlay(definition["retryStrategy"], awsutil.Doc{"attempts": o.Attempts})
	}
	container, err := o.container()
	if err != nil {
		return nil, err
	}
	putAsStored(container)
	definition["containerProperties"] = container
	return definition, o.checkContainer(container)
}

func (o options) onFargate() bool { return slices.Contains(o.PlatformCapabilities, "FARGATE") }

func (o options) container() (awsutil.Doc, error) {
	request := awsutil.NewRequest(schemas.ContainerProperties)
	for member, value := range map[string]any{
		"image": o.Image, "vcpus": o.VCPUs, "memory": o.Memory, "resourceRequirements": o.ResourceRequirements,
		"command": o.Command, "environment": o.Environment, "secrets": o.Secrets, "user": o.User,
		"jobRoleArn": o.JobRoleARN, "executionRoleArn": o.ExecutionRoleARN, "logConfiguration": o.LogConfiguration,
		"volumes": o.Volumes, "mountPoints": o.MountPoints, "readonlyRootFilesystem": o.ReadonlyRootFilesystem,
		"privileged": o.Privileged, "ulimits": o.Ulimits, "linuxParameters": o.LinuxParameters,
		"repositoryCredentials": o.RepositoryCredentials, "networkConfiguration": o.NetworkConfiguration,
		"fargatePlatformConfiguration": o.FargatePlatformConfiguration, "ephemeralStorage": o.EphemeralStorage,
		"runtimePlatform": o.RuntimePlatform,
	} {
		request.Set(member, awsutil.SnakeKey(member), value)
	}
	container, err := request.Doc()
	// Fargate refuses the old form. Elsewhere it stays, for submitters that still override it.
	if err == nil && o.onFargate() {
		err = batchutil.MoveSizes(container)
	}
	return container, err
}

func (o options) checkContainer(container awsutil.Doc) error {
	container = diff.Overlay(container, nil)
	if err := batchutil.MoveSizes(container); err != nil {
		return err
	}
	for _, size := range []struct{ option, kind string }{{"vcpus", "VCPU"}, {"memory", "MEMORY"}} {
		if !slices.ContainsFunc(container.Docs("resourceRequirements"), func(given awsutil.Doc) bool { return given["type"] == size.kind }) {
			return fmt.Errorf("%s or a resource requirement of type %s is required", size.option, size.kind)
		}
	}
	if o.onFargate() && o.ExecutionRoleARN == "" {
		return errors.New("execution_role_arn is required on Fargate")
	}
	return nil
}
