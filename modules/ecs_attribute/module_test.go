package ecsattribute

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const instance = `{cluster: prod, ec2_instance_id: i-1}`

func serve(t *testing.T) *awstest.Server {
	aws := awstest.Start(t)
	aws.On("ListContainerInstances", aws.YAML(`{containerInstanceArns: [old], nextToken: more}`), aws.YAML(`{containerInstanceArns: [new]}`))
	aws.On("DescribeContainerInstances", aws.YAML(`{containerInstances: [
		{containerInstanceArn: old, ec2InstanceId: i-1, agentConnected: false},
		{containerInstanceArn: new, ec2InstanceId: i-1, agentConnected: true, attributes: [{name: a, value: "1"}]}]}`))
	aws.On("PutAttributes", aws.YAML(`{}`))
	aws.On("DeleteAttributes", aws.YAML(`{}`))
	return aws
}

func TestPutsWhatDiffersInBatches(t *testing.T) {
	aws := serve(t)
	moduletest.Run(t, Module, instance, `{attributes: [{a: 1}, {name: b, value: 2}, c=3, {d: true}, e, f, g, h, i, j, k, l]}`).WantChanged()
	aws.Calls("ListContainerInstances")[0].Want("filter", `"ec2InstanceId in ['i-1']"`)
	puts := aws.Calls("PutAttributes")
	puts[0].Want("attributes.#.name", `[b, c, d, e, f, g, h, i, j, k]`)
	puts[0].Want("attributes.#.value", `["2", "3", "true"]`)
	puts[1].Want("@this", `{cluster: prod, attributes: [{name: l, targetId: new}]}`)
}

func TestDeletesByNameAlone(t *testing.T) {
	aws := serve(t)
	moduletest.Run(t, Module, instance, `{state: absent, attributes: [{a: other}, b]}`).WantChanged()
	aws.Only("DeleteAttributes").Want("attributes", `[{name: a, targetId: new}]`)
}

func TestAnInstanceThatHasNotJoined(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("ListContainerInstances", aws.YAML(`{containerInstanceArns: []}`))
	moduletest.Run(t, Module, instance, `{attributes: [a]}`).WantFailure("not found in ECS cluster - prod: i-1")
	moduletest.Run(t, Module, instance, `{attributes: [a]}`, moduletest.CheckMode).WantChanged()
	moduletest.Run(t, Module, instance, `{attributes: [a], state: absent}`, moduletest.CheckMode).WantChanged()
}

func TestBadAttributes(t *testing.T) {
	awstest.Start(t)
	for attributes, cause := range map[string]string{
		`[a, {b: 1, c: 2}]`: "Incorrect attribute format in attributes[1]",
		`[[a]]`:             "Incorrect attribute format in attributes[0]",
		`[{a: [1]}]`:        "attributes[0].value must be a string",
		`[""]`:              "attributes[0] has no name",
		`[{a: 1}, {a: 2}]`:  "attribute a is given twice",
	} {
		moduletest.Run(t, Module, instance, `{attributes: `+attributes+`}`).WantFailure(cause)
	}
}
