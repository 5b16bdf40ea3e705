package ecstaskdefinition

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestRemovingAWholeFamily(t *testing.T) {
	const all = `{state: absent, family: web, all_revisions: true}`
	aws := awstest.Start(t)
	for _, wrong := range []string{`{family: ""}`, `{family: "web:1"}`, `{revision: 1}`, `{state: present}`} {
		moduletest.Run(t, Module, all, wrong).WantFailure("all_revisions")
	}
	moduletest.Run(t, Module, all, `{all_revisions: false}`).WantFailure("an arn or family and revision", "give all_revisions")

	aws.On("ListTaskDefinitions", aws.YAML(`{taskDefinitionArns: ["x/web:2", "x/web-admin:1", "x/web:10"]}`))
	aws.On("ListClusters", aws.YAML(`{}`))
	aws.On("ListEventBuses", awstest.Refuse("AccessDeniedException", "no"), aws.YAML(`{}`))
	moduletest.Run(t, Module, all).WantFailure("cannot be told whether", "events:ListEventBuses")

	aws.On("ListSchedules", aws.YAML(`{Schedules: [{Name: nightly, Target: {Arn: "arn:aws:ecs:::cluster/prod"}}]}`), aws.YAML(`{}`))
	aws.On("GetSchedule", aws.YAML(`{Target: {EcsParameters: {TaskDefinitionArn: x/web}}}`))
	moduletest.Run(t, Module, all).WantFailure("nothing is deregistered: schedule nightly uses web").Want("deregistered", `[]`)

	aws.On("DeregisterTaskDefinition", aws.YAML(`{}`))
	moduletest.Run(t, Module, all).WantChanged().Want("deregistered", `["x/web:2", "x/web:10"]`)
}
