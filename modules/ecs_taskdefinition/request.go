package ecstaskdefinition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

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

// start returns the content and tags that the other options go on top of; nil if the task has only those.
func (p *planner) start(ctx context.Context) (document.Doc, map[string]string, error) {
	switch {
	case p.Definition != nil:
		document, tags, err := definitionForm.Read(p.Definition)
		resource.NoteSecrets(p.task, document)
		return document, tags, err
	case p.BasedOn == "":
		return nil, nil, resource.RefuseEmpty(p.task, "based_on", p.BasedOn)
	case resource.PredictedRevision(p.task, ecs.FamilyName(p.BasedOn), p.BasedOn) != "":
		p.task.Warn("an earlier task would register the revision that based_on names, so check mode cannot tell whether this task changes anything")
		return nil, nil, errUnforeseen
	}
	base, tags, err := p.find(ctx, p.BasedOn)
	if base == nil && err == nil {
		err = cmp.Or(p.task.Unmet(resource.UnusableRevision("based_on: ECS task definition", p.BasedOn, nil)), errUnforeseen)
	}
	return taskdef.Content(base), document.OwnTags(tags), err
}

// request lays the options over start, and returns RegisterTaskDefinition's request, all but the tags.
func (p *planner) request(start document.Doc) (document.Doc, error) {
	given, err := p.members(start != nil)
	if err != nil {
		return nil, err
	}
	definition := document.Doc(diff.Overlay(start, given))
	if p.NetworkMode == "default" {
		delete(definition, "networkMode")
	}
	missing := slices.DeleteFunc([]string{"cpu", "memory"}, func(key string) bool { return definition[key] != nil || p.task.Given(key) })
	if p.LaunchType == "FARGATE" && len(missing) > 0 {
		return nil, fmt.Errorf("launch_type is FARGATE but all of the following are missing: %s", strings.Join(missing, ", "))
	}
	var faults document.Faults
	faults.If(len(definition.Docs("containerDefinitions")) == 0, "To use task definitions, a list of containers must be specified, or come from definition or based_on")
	faults.If(definition.String("family") == "", "To use task definitions, a family must be specified")
	if faults == nil {
		faults = append(faults, p.Apply(definition), resource.RefuseEmpty(p.task, "family", p.Family))
	}
	return definition, append(faults, taskdef.Check(definition)...).Err()
}

// vet returns the faults of the options that show without a call.
func (p *planner) vet(ctx context.Context) error {
	if p.BasedOn != "" {
		_, err := p.members(true)
		return err
	}
	start, _, err := p.start(ctx)
	if err == nil {
		_, err = p.request(start)
	}
	return err
}

// members maps the options to the request's members. On top of a definition, an option's default does not count.
func (p *planner) members(onTop bool) (document.Doc, error) {
	launchTypes := p.RequiresCompatibilities
	if p.LaunchType != "" {
		launchTypes = []string{p.LaunchType}
	}
	request := document.NewRequest(schemas.RegisterTaskDefinitionRequest)
	request.Set("family", "family", p.Family)
	request.Set("containerDefinitions", "containers", p.Containers)
	request.Set("volumes", "volumes", p.Volumes)
	request.Set("taskRoleArn", "task_role_arn", p.TaskRoleARN)
	request.Set("executionRoleArn", "execution_role_arn", p.ExecutionRoleARN)
	request.Set("requiresCompatibilities", "launch_type", launchTypes)
	request.Set("cpu", "cpu", p.CPU)
	request.Set("memory", "memory", p.Memory)
	request.Set("placementConstraints", "placement_constraints", p.PlacementConstraints)
	request.Set("ephemeralStorage", "ephemeral_storage", p.EphemeralStorage)
	request.Set("pidMode", "pid_mode", p.PIDMode)
	request.Set("ipcMode", "ipc_mode", p.IPCMode)
	request.Set("proxyConfiguration", "proxy_configuration", p.ProxyConfiguration)
	request.Set("inferenceAccelerators", "inference_accelerators", p.InferenceAccelerators)
	request.Set("enableFaultInjection", "enable_fault_injection", p.EnableFaultInjection)
	request.Set("trustedExecutionConfiguration", "trusted_execution_configuration", p.TrustedExecutionConfiguration)
	if !onTop || p.task.Given("network_mode") {
		request.Set("networkMode", "network_mode", p.NetworkMode)
	}
	if !onTop || p.task.Given("runtime_platform") {
		request.Set("runtimePlatform", "runtime_platform", p.RuntimePlatform)
	}
	if onTop && p.task.Given("enable_fault_injection") {
		request.Set("enableFaultInjection", "enable_fault_injection", &p.EnableFaultInjection)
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
