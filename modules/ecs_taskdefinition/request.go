package ecstaskdefinition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

var definitionForm = document.Form{
	Option: "definition", Request: schemas.RegisterTaskDefinitionRequest, Record: schemas.TaskDefinition, Wrapper: "taskDefinition",
}

// errUnforeseen ends, in check mode, a plan whose starting point an earlier task has yet to register.
var errUnforeseen = errors.New("the revision to start from does not exist yet")

// parse works out as much of the request as can be without a call.
func (o *options) parse(task *ansible.Task) (err error) {
	if err := resource.RefuseEmpty(task, "based_on", o.BasedOn); err != nil {
		return err
	}
	var start document.Doc
	if o.Definition != nil {
		start, o.definitionTags, err = definitionForm.Read(o.Definition)
		resource.NoteSecrets(task, start)
	}
	if err == nil {
		o.parsed, err = o.members(task, start != nil || o.BasedOn != "")
	}
	if err == nil && o.BasedOn == "" {
		o.parsed, err = o.compose(task, start, o.parsed)
	}
	return err
}

// content returns the request that registers the revision, and the tags that the task's go on top of.
func (p *planner) content(ctx context.Context) (document.Doc, map[string]string, error) {
	switch {
	case p.BasedOn == "":
		return diff.Overlay(p.parsed, nil), p.definitionTags, nil
	case resource.PredictedRevision(p.task, ecs.FamilyName(p.BasedOn), p.BasedOn) != "":
		p.task.Warn("an earlier task would register the revision that based_on names, so check mode cannot tell whether this task changes anything")
		return nil, nil, errUnforeseen
	}
	base, tags, err := p.find(ctx, p.BasedOn)
	if base == nil && err == nil {
		err = cmp.Or(p.task.Unmet(resource.UnusableRevision("based_on: ECS task definition", p.BasedOn, nil)), errUnforeseen)
	}
	if err != nil {
		return nil, nil, err
	}
	request, err := p.compose(p.task, taskdef.Content(base), p.parsed)
	return request, document.OwnTags(tags), err
}

// compose lays the given members over start, and returns RegisterTaskDefinition's request, all but the tags.
func (o options) compose(task *ansible.Task, start, given document.Doc) (document.Doc, error) {
	definition := document.Doc(diff.Overlay(start, given))
	if o.NetworkMode == "default" {
		delete(definition, "networkMode")
	}
	missing := slices.DeleteFunc([]string{"cpu", "memory"}, func(key string) bool { return definition[key] != nil || task.Given(key) })
	if o.LaunchType == "FARGATE" && len(missing) > 0 {
		return nil, fmt.Errorf("launch_type is FARGATE but all of the following are missing: %s", strings.Join(missing, ", "))
	}
	var faults document.Faults
	faults.If(len(definition.Docs("containerDefinitions")) == 0, "To use task definitions, a list of containers must be specified, or come from definition or based_on")
	faults.If(definition.String("family") == "", "To use task definitions, a family must be specified")
	if faults == nil {
		faults = append(faults, o.Apply(definition))
	}
	return definition, append(faults, taskdef.Check(definition)...).Err()
}

// members maps the options to the request's members. On top of a definition, an option's default does not count.
func (o options) members(task *ansible.Task, onTop bool) (document.Doc, error) {
	launchTypes := o.RequiresCompatibilities
	if o.LaunchType != "" {
		launchTypes = []string{o.LaunchType}
	}
	request := document.NewRequest(schemas.RegisterTaskDefinitionRequest)
	request.Set("family", "family", o.Family)
	request.Set("containerDefinitions", "containers", o.Containers)
	request.Set("volumes", "volumes", o.Volumes)
	request.Set("taskRoleArn", "task_role_arn", o.TaskRoleARN)
	request.Set("executionRoleArn", "execution_role_arn", o.ExecutionRoleARN)
	request.Set("requiresCompatibilities", "launch_type", launchTypes)
	request.Set("cpu", "cpu", o.CPU)
	request.Set("memory", "memory", o.Memory)
	request.Set("placementConstraints", "placement_constraints", o.PlacementConstraints)
	request.Set("ephemeralStorage", "ephemeral_storage", o.EphemeralStorage)
	request.Set("pidMode", "pid_mode", o.PIDMode)
	request.Set("ipcMode", "ipc_mode", o.IPCMode)
	request.Set("proxyConfiguration", "proxy_configuration", o.ProxyConfiguration)
	request.Set("inferenceAccelerators", "inference_accelerators", o.InferenceAccelerators)
	request.Set("enableFaultInjection", "enable_fault_injection", o.EnableFaultInjection)
	request.Set("trustedExecutionConfiguration", "trusted_execution_configuration", o.TrustedExecutionConfiguration)
	if !onTop || task.Given("network_mode") {
		request.Set("networkMode", "network_mode", o.NetworkMode)
	}
	if !onTop || task.Given("runtime_platform") {
		request.Set("runtimePlatform", "runtime_platform", o.RuntimePlatform)
	}
	if onTop && task.Given("enable_fault_injection") {
		request.Set("enableFaultInjection", "enable_fault_injection", &o.EnableFaultInjection)
	}
	return request.Doc()
}

// family returns the family that the task is about, as far as that can be told without a call.
func (o options) family() string {
	var document document.Doc
	if o.Definition != nil && o.Family == "" {
		document, _, _ = definitionForm.Read(o.Definition)
	}
	family, _ := resource.SplitRevision(cmp.Or(o.ARN, o.Family, o.BasedOn, document.String("family")))
	return family
}
