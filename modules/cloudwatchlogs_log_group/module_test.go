package cloudwatchlogsloggroup

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const web = `{log_group_name: /ecs/web}`

func existing(t *testing.T) *awstest.Server {
	aws := awstest.Start(t)
	aws.On("DescribeLogGroups", aws.YAML(`{logGroups: [{logGroupName: /ecs/web, retentionInDays: 7, kmsKeyId: "arn:old"}, {logGroupName: /ecs/web2}]}`))
	aws.On("ListTagsLogGroup", aws.YAML(`{tags: {}}`))
	return aws
}

func TestAKeyIsChangedInPlace(t *testing.T) {
	aws := existing(t)
	aws.On("AssociateKmsKey", aws.YAML(`{}`))
	moduletest.Run(t, Module, web, `{kms_key_id: "arn:old"}`).WantOK()
	moduletest.Run(t, Module, web, `{kms_key_id: "arn:new"}`).WantChanged().Want("log_groups.0.kms_key_id", `"arn:new"`)
	aws.Only("AssociateKmsKey").Want("@this", `{logGroupName: /ecs/web, kmsKeyId: "arn:new"}`)
}

func TestBadInputDeletesNothing(t *testing.T) {
	aws := existing(t)
	moduletest.Run(t, Module, web, `{retention: 2, kms_key_id: alias/logs, overwrite: true}`).WantFailure("Invalid retention value", "ARN of a key")
	aws.WantCalls()
}

func TestAFailedOverwriteLeavesAGroupToLogTo(t *testing.T) {
	aws := existing(t)
	aws.On("DeleteLogGroup", aws.YAML(`{}`))
	aws.On("CreateLogGroup", awstest.Refuse("AccessDeniedException", "not that key"), aws.YAML(`{}`))
	aws.On("PutRetentionPolicy", aws.YAML(`{}`))
	moduletest.Run(t, Module, web, `{kms_key_id: "arn:new", overwrite: true}`).WantFailure("not that key", "has taken its place")
	aws.Calls("CreateLogGroup")[1].Want("kmsKeyId", `"arn:old"`)
	aws.Only("PutRetentionPolicy").Want("retentionInDays", "7")
}

func TestUnreadableTagsAreNotTakenForNone(t *testing.T) {
	existing(t).On("ListTagsLogGroup", awstest.Refuse("AccessDeniedException", "no"))
	moduletest.Run(t, Module, web).WantOK().Want("warnings.#", "1")
	moduletest.Run(t, Module, web, `{tags: {}}`).WantFailure("reading the tags")
}

func TestAnOverwriteKeepsWhatTheTaskLeavesOut(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeLogGroups", aws.YAML(`{logGroups: [{logGroupName: /ecs/web, retentionInDays: 7, kmsKeyId: "arn:old", logGroupClass: INFREQUENT_ACCESS}]}`))
	aws.On("ListTagsLogGroup", aws.YAML(`{tags: {team: shop}}`))
	for _, write := range []string{"DeleteLogGroup", "CreateLogGroup", "PutRetentionPolicy"} {
		aws.On(write, aws.YAML(`{}`))
	}
	moduletest.Run(t, Module, web, `{overwrite: true}`).WantChanged()
	aws.Only("CreateLogGroup").Want("@this", `{logGroupName: /ecs/web, kmsKeyId: "arn:old", logGroupClass: INFREQUENT_ACCESS, tags: {team: shop}}`)
	aws.Only("PutRetentionPolicy").Want("retentionInDays", "7")
}
