package batchjobdefinition

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

// moto cannot store these kinds. What Batch adds to them follows what it is recorded to add to a single container.
func TestEveryKindRoundTrips(t *testing.T) {
	const sizes = `resourceRequirements: [{type: VCPU, value: "1"}, {type: MEMORY, value: "2048"}]`
	for kind, c := range map[string]struct{ given, stored string }{
		"nodeProperties": {
			`type: multinode, nodeProperties: {numNodes: 2, mainNode: 0, nodeRangeProperties: [{targetNodes: "0:", container: {image: a, vcpus: 1, memory: 2048}}]}`,
			`type: multinode, nodeProperties: {numNodes: 2, mainNode: 0, nodeRangeProperties: [{targetNodes: "0:", container: {image: a, command: [], ` + sizes + `}}]}`,
		},
		"ecsProperties": {
			`ecsProperties: {taskProperties: [{containers: [{name: a, image: a, environment: [{name: B, value: "1"}, {name: A, value: "1"}, {name: C, value: ""}]}]}]}`,
			`type: container, containerOrchestrationType: ECS, ecsProperties: {taskProperties: [{platformVersion: LATEST, volumes: [],
				containers: [{name: a, image: a, essential: true, environment: [{name: A, value: "1"}, {name: B, value: "1"}]}]}]}`,
		},
		"eksProperties": {
			`eksProperties: {podProperties: {containers: [{image: a}]}}`,
			`type: container, eksProperties: {podProperties: {hostNetwork: true, volumes: [], containers: [{image: a, env: [], args: []}]}}`,
		},
	} {
		task, stored := `{definition: {jobDefinitionName: job, `+c.given+`}}`, `{jobDefinitions: [{jobDefinitionName: job, revision: 1, status: ACTIVE, tags: {}, `+c.stored+`}]}`
		aws := awstest.Start(t)
		aws.On("describejobdefinitions", aws.YAML(`{jobDefinitions: []}`), aws.YAML(stored))
		aws.On("registerjobdefinition", aws.YAML(`{jobDefinitionArn: "job:1", revision: 1}`))
		moduletest.Run(t, Module, task).WantChanged()
		if sent := aws.Only("registerjobdefinition"); !sent.Get(kind).Exists() || sent.Get("containerProperties").Exists() {
			t.Errorf("%s: sent %s", kind, sent.JSON)
		}
		moduletest.Run(t, Module, task).WantOK()
		moduletest.Run(t, Module, `{definition: `+stored+`}`).WantOK()
		moduletest.Run(t, Module, task, moduletest.CheckMode, `{attempts: 3}`).WantChanged().Want("diff.after", `{retryStrategy: {attempts: 3}}`)
		moduletest.Run(t, Module, task, `{image: b}`).WantFailure("change the definition itself")
	}
}

func TestOptionsGoOnTopOfASingleContainer(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("describejobdefinitions", aws.YAML(`{jobDefinitions: []}`))
	moduletest.Run(t, Module, moduletest.CheckMode, `{job_definition_name: other, image: b, memory: 64, tags: {b: "2"}, definition: '{"jobDefinitionName": "job", "tags": {"a": "1"},
		"containerProperties": {"image": "a", "command": ["run"], "resourceRequirements": [{"type": "VCPU", "value": "1"}, {"type": "MEMORY", "value": "32"}]}}'}`).
		WantChanged().Want("response.[job_definition_name,tags,container_properties]",
		`[other, {a: "1", b: "2"}, {image: b, command: [run], memory: 64, resource_requirements: [{type: VCPU, value: "1"}]}]`)
}
