package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/batchutil"
	"longshore.containers/moduleutil/diff"
)

// request returns the definition as RegisterJobDefinition takes it, without tags.
func (o options) request() (awsutil.Doc, error) {
	var faults awsutil.Faults
	faults.If(o.Image == "", "image must not be empty")
	request := awsutil.NewRequest(schemas.RegisterJobDefinitionRequest)
	request.Set("jobDefinitionName", "job_definition_name", o.Name)
	request.Set("type", "type", cmp.Or(o.Type, "container"))
	request.Set("platformCapabilities", "platform_capabilities", o.PlatformCapabilities)
	request.Set("parameters", "parameters", o.Parameters)
	request.Set("retryStrategy", "retry_strategy", o.RetryStrategy)
	request.Set("timeout", "timeout", o.Timeout)
	request.Set("schedulingPriority", "scheduling_priority", o.SchedulingPriority)
	request.Set("propagateTags", "propagate_tags", o.PropagateTags)
	definition, definitionErr := request.Doc()
	container, containerErr := o.container()
	faults = append(faults, definitionErr, containerErr)
	faults.If(o.Attempts != nil && definition.Get("retryStrategy.attempts") != nil, "attempts and retry_strategy.attempts are mutually exclusive")
	faults.If(o.onFargate() && o.ExecutionRoleARN == "", "execution_role_arn is required on Fargate")
	if containerErr == nil {
		faults = append(faults, checkSizes(container))
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	if o.Attempts != nil {
		definition["retryStrategy"] = diff.Overlay(definition["retryStrategy"], awsutil.Doc{"attempts": o.Attempts})
	}
	putAsStored(container)
	definition["containerProperties"] = container
	return definition, nil
}

func (o options) onFargate() bool { return slices.Contains(o.PlatformCapabilities, "FARGATE") }

func (o options) container() (awsutil.Doc, error) {
	request := awsutil.NewRequest(schemas.ContainerProperties)
	members := map[string]any{
		"image": o.Image, "vcpus": o.VCPUs, "memory": o.Memory, "resourceRequirements": o.ResourceRequirements,
		"command": o.Command, "environment": o.Environment, "secrets": o.Secrets, "user": o.User,
		"jobRoleArn": o.JobRoleARN, "executionRoleArn": o.ExecutionRoleARN, "logConfiguration": o.LogConfiguration,
		"volumes": o.Volumes, "mountPoints": o.MountPoints, "readonlyRootFilesystem": o.ReadonlyRootFilesystem,
		"privileged": o.Privileged, "ulimits": o.Ulimits, "linuxParameters": o.LinuxParameters,
		"repositoryCredentials": o.RepositoryCredentials, "networkConfiguration": o.NetworkConfiguration,
		"fargatePlatformConfiguration": o.FargatePlatformConfiguration, "ephemeralStorage": o.EphemeralStorage,
		"runtimePlatform": o.RuntimePlatform,
	}
	for _, member := range slices.Sorted(maps.Keys(members)) {
		request.Set(member, awsutil.SnakeKey(member), members[member])
	}
	container, err := request.Doc()
	// Fargate refuses the old form. Elsewhere it stays, for submitters that still override it.
	if err == nil && o.onFargate() {
		err = batchutil.MoveSizes(container)
	}
	return container, err
}

func checkSizes(container awsutil.Doc) error {
	container = diff.Overlay(container, nil)
	if err := batchutil.MoveSizes(container); err != nil {
		return err
	}
	var faults awsutil.Faults
	for _, size := range []struct{ option, kind string }{{"vcpus", "VCPU"}, {"memory", "MEMORY"}} {
		isGiven := slices.ContainsFunc(container.Docs("resourceRequirements"), func(given awsutil.Doc) bool { return given["type"] == size.kind })
		faults.If(!isGiven, "%s or a resource requirement of type %s is required", size.option, size.kind)
	}
	return faults.Err()
}
