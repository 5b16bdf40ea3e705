package batchjobdefinition

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// request lays the options over base, which may be nil, and returns what RegisterJobDefinition takes, without tags.
func (o options) request(task *ansible.Task, base document.Doc) (document.Doc, error) {
	request := document.NewRequest(schemas.RegisterJobDefinitionRequest)
	request.Set("jobDefinitionName", "job_definition_name", o.Name)
	request.Set("type", "type", cmp.Or(o.Type, base.String("type"), "container"))
	request.Set("platformCapabilities", "platform_capabilities", o.PlatformCapabilities)
	request.Set("parameters", "parameters", o.Parameters)
	request.Set("retryStrategy", "retry_strategy", o.RetryStrategy)
	request.Set("timeout", "timeout", o.Timeout)
	request.Set("schedulingPriority", "scheduling_priority", o.SchedulingPriority)
	if o.PropagateTags || base != nil && task.Given("propagate_tags") {
		request.Set("propagateTags", "propagate_tags", &o.PropagateTags)
	}
	given, givenErr := request.Doc()
	container, containerErr := o.container(func(option string) bool { return base == nil || task.Given(option) })
	faults := document.Faults{resource.RefuseEmpty(task, "image", o.Image), givenErr, containerErr}
	faults.If(o.Attempts != nil && given.Get("retryStrategy.attempts") != nil, "attempts and retry_strategy.attempts are mutually exclusive")
	if givenErr != nil || containerErr != nil {
		return nil, faults.Err()
	}
	definition := document.Doc(diff.Overlay(base, given))
	if o.Attempts != nil {
		definition["retryStrategy"] = diff.Overlay(definition["retryStrategy"], document.Doc{"attempts": o.Attempts})
	}
	if !hasOwnContainers(definition) {
		faults = append(faults, putContainer(definition, container))
	} else if len(container) > 0 {
		faults = append(faults, errOwnContainers)
	}
	for _, each := range ecsContainers(definition) {
		putAsStored(each)
	}
	return definition, faults.Err()
}

// container maps the options of the container. counts tells whether an option's value is to be used, were it only the default.
func (o options) container(counts func(option string) bool) (document.Doc, error) {
	request := document.NewRequest(schemas.ContainerProperties)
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
		if option := document.SnakeKey(member); counts(option) {
			request.Set(member, option, members[member])
		}
	}
	return request.Doc()
}

// putContainer lays the options of the container over the definition's, and checks the outcome.
func putContainer(definition, given document.Doc) error {
	under := definition.Doc("containerProperties")
	for member, kind := range map[string]string{"vcpus": "VCPU", "memory": "MEMORY"} { // A size may come in the other form.
		isIt := func(requirement document.Doc) bool { return requirement["type"] == kind }
		if under != nil && given[member] != nil {
			under["resourceRequirements"] = slices.DeleteFunc(under.Docs("resourceRequirements"), isIt)
		}
		if slices.ContainsFunc(given.Docs("resourceRequirements"), isIt) {
			delete(under, member)
		}
	}
	container := document.Doc(diff.Overlay(under, given))
	definition["containerProperties"] = container
	onFargate := slices.Contains(definition.Strings("platformCapabilities"), "FARGATE")
	faults := document.Faults{checkSizes(container)}
	faults.If(container.String("image") == "", "image must not be empty")
	faults.If(onFargate && container.String("executionRoleArn") == "", "execution_role_arn is required on Fargate")
	if onFargate { // It refuses the old form. Elsewhere that stays, for submitters that still override it.
		_ = batch.MoveSizes(container) // checkSizes has reported any fault.
	}
	return faults.Err()
}

func checkSizes(container document.Doc) error {
	container = diff.Overlay(container, nil)
	if err := batch.MoveSizes(container); err != nil {
		return err
	}
	var faults document.Faults
	for _, size := range []struct{ option, kind string }{{"vcpus", "VCPU"}, {"memory", "MEMORY"}} {
		isGiven := slices.ContainsFunc(container.Docs("resourceRequirements"), func(given document.Doc) bool { return given["type"] == size.kind })
		faults.If(!isGiven, "%s or a resource requirement of type %s is required", size.option, size.kind)
	}
	return faults.Err()
}
