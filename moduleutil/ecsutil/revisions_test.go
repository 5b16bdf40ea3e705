package ecsutil

import (
	"context"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/awsutil/awstest"
	"longshore.containers/moduleutil/moduletest"
)

func TestACopyHasTheContentAndOwnTagsOfAnInactiveRevision(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeTaskDefinition", aws.YAML(`{tags: [{key: team, value: a}, {key: "aws:x", value: b}],
		taskDefinition: {family: web, revision: 1, status: INACTIVE, compatibilities: [EC2], containerDefinitions: [{name: app}]}}`))
	aws.On("RegisterTaskDefinition", aws.YAML(`{taskDefinition: {taskDefinitionArn: "web:3"}}`))
	type options struct{ awsutil.Connection }
	copier := ansible.Module[options]{Name: "copier", Plan: func(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
		client, err := Connect(ctx, task, opts.Connection)
		plan := &ansible.Plan{}
		plan.Do("copying", func(ctx context.Context) error {
			copied, err := client.RegisterCopy(ctx, "web:1")
			plan.Result = awsutil.Doc{"arn": copied}
			return err
		})
		return plan, err
	}}
	moduletest.Run(t, copier, `{}`).WantChanged().Want("arn", `"web:3"`)
	aws.Only("RegisterTaskDefinition").Want("@this", `{family: web, containerDefinitions: [{name: app}], tags: [{key: team, value: a}]}`)
}
