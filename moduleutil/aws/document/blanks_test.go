package document

import (
	"testing"

	batch "github.com/aws/aws-sdk-go-v2/service/batch/schemas"
	ecs "github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/diff"
)

func TestBlanksGoUnlessTheyMeanSomething(t *testing.T) {
	task := Form{Request: ecs.RegisterTaskDefinitionRequest, Record: ecs.TaskDefinition}
	job := Form{Request: batch.RegisterJobDefinitionRequest, Record: batch.JobDefinition}
	service := Form{Request: ecs.CreateServiceRequest, Record: ecs.Service}
	for _, test := range []struct {
		form        Form
		given, want string
	}{
		{task, `{tags: [{key: "", value: ""}], containerDefinitions: [{name: a, user: "", memory: "", repository_credentials: {credentialsParameter: ""},
			dnsServers: [""], entryPoint: [""], dockerLabels: {a: ""}, environment: [{name: A, value: ""}, {name: "", value: ""}]}]}`,
			`{containerDefinitions: [{name: a, dnsServers: [], entryPoint: [""], dockerLabels: {a: ""}, environment: [{name: A, value: ""}]}]}`},
		{job, `{containerProperties: {image: a, jobRoleArn: "", logConfiguration: {logDriver: ""}}}`, `{containerProperties: {image: a}}`},
		{job, `{eksProperties: {podProperties: {volumes: [{name: a, emptyDir: {}}]}}}`, `{eksProperties: {podProperties: {volumes: [{name: a, emptyDir: {}}]}}}`},
		{service, `{loadBalancers: [{targetGroupArn: a, loadBalancerName: ""}], networkConfiguration: {awsvpcConfiguration: {securityGroups: [""], assignPublicIp: ""}}}`,
			`{loadBalancers: [{targetGroupArn: a}], networkConfiguration: {awsvpcConfiguration: {securityGroups: [""]}}}`},
		{service, `{desiredCount: 1, networkConfiguration: {awsvpcConfiguration: {securityGroups: [], subnets: []}}}`, `{desiredCount: 1}`},
	} {
		got, tags, err := test.form.Read(moduletest.Parse(t, test.given))
		if err != nil || len(tags) > 0 || !diff.Equal(got, moduletest.Parse(t, test.want)) {
			t.Errorf("got %v and %v (%v), want %s", got, tags, err, test.want)
		}
	}
}
