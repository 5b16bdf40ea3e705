package ecsecr

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

var missing = awstest.Refuse("RepositoryNotFoundException", "no such repository")

func TestACreateSurvivesALostReplyAndPropagation(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeRepositories", missing, aws.YAML(`{repositories: [{repositoryUri: there}]}`))
	aws.On("CreateRepository", awstest.HangUp)
	aws.On("SetRepositoryPolicy", missing, awstest.Refuse("InvalidParameterException", "Invalid repository policy provided"), aws.YAML(`{}`))
	result := moduletest.Run(t, Module, `{name: web, registry_id: "210987654321", scan_on_push: true, force_set_policy: true,
		policy: {Statement: [{Effect: Allow}]}, encryption_configuration: {encryption_type: KMS, kms_key: alias/images}}`).WantChanged()
	result.Want("[created,repository.repositoryUri]", `[true, there]`)
	aws.Calls("DescribeRepositories")[0].Want("@this", `{repositoryNames: [web], registryId: "210987654321"}`)
	aws.Only("CreateRepository").Want("@this", `{repositoryName: web, registryId: "210987654321", imageTagMutability: MUTABLE,
		imageScanningConfiguration: {scanOnPush: true}, encryptionConfiguration: {encryptionType: KMS, kmsKey: alias/images}}`)
	aws.Calls("SetRepositoryPolicy")[2].Want("[force,registryId]", `[true, "210987654321"]`)
}

func TestARefusedPolicyKeepsTheChange(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeRepositories", missing)
	aws.On("CreateRepository", aws.YAML(`{repository: {repositoryName: web}}`))
	aws.On("SetRepositoryPolicy", awstest.Refuse("InvalidParameterException", "Invalid repository policy provided"))
	moduletest.Run(t, Module, `{name: web, policy: {Statement: [{Effect: Allow}]}}`).
		WantFailure("setting the policy of ECR repository web", "Invalid repository policy").Want("changed", `true`)
}

func TestEncryptionCannotChange(t *testing.T) {
	const key = "arn:aws:kms:us-east-1:123456789012:key/1111"
	aws := awstest.Start(t)
	aws.On("DescribeRepositories",
		aws.YAML(`{repositories: [{imageTagMutability: MUTABLE, encryptionConfiguration: {encryptionType: KMS, kmsKey: "`+key+`"}}]}`))
	aws.On("GetRepositoryPolicy", awstest.Refuse("RepositoryPolicyNotFoundException", "none"))
	aws.On("DescribeKey", aws.YAML(`{KeyMetadata: {Arn: "`+key+`"}}`), aws.YAML(`{KeyMetadata: {Arn: "`+key+`2"}}`))
	with := func(kmsKey string) moduletest.Result {
		return moduletest.Run(t, Module, `{name: web, encryption_configuration: {encryption_type: KMS, kms_key: "`+kmsKey+`"}}`)
	}
	for _, same := range []string{key, "1111", "alias/images"} {
		with(same).WantOK()
	}
	aws.Only("DescribeKey").Want("KeyId", `alias/images`)
	for _, other := range []string{"2222", "alias/other"} {
		with(other).WantFailure("Cannot modify repository encryption type", other)
	}
	moduletest.Run(t, Module, `{name: web, encryption_configuration: {encryption_type: AES256}}`).WantFailure("has KMS", "asks for AES256")
}

func TestBadInputWritesNothing(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeRepositories", missing)
	for args, cause := range map[string]string{
		`{policy: "{"}`:                            "Could not parse policy",
		`{lifecycle_policy: "[]"}`:                 "Could not parse lifecycle_policy",
		`{encryption_configuration: {kms_key: k}}`: "needs an encryption_type of KMS",
	} {
		moduletest.Run(t, Module, `{name: web}`, args).WantFailure(cause).Want("changed", `false`)
	}
}

func TestADeniedReadIsNotAbsence(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeRepositories", awstest.Refuse("AccessDeniedException", "no"), aws.YAML(`{repositories: [{repositoryName: web}]}`))
	aws.On("GetRepositoryPolicy", awstest.Refuse("AccessDeniedException", "no"))
	moduletest.Run(t, Module, `{name: web, state: absent}`).WantFailure("reading ECR repository web: AccessDeniedException")
	moduletest.Run(t, Module, `{name: web, purge_policy: true}`).WantFailure("reading the policy of ECR repository web")
}

func TestAFailureReportsOnlyTheSettingsThatWereWritten(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeRepositories", aws.YAML(`{repositories: [{repositoryName: app, imageTagMutability: MUTABLE}]}`))
	aws.On("GetRepositoryPolicy", awstest.Refuse("RepositoryPolicyNotFoundException", "none"))
	aws.On("PutImageScanningConfiguration", aws.YAML(`{}`))
	aws.On("PutImageTagMutability", awstest.Refuse("AccessDeniedException", "no"))
	moduletest.Run(t, Module, `{name: app, scan_on_push: true, image_tag_mutability: immutable}`).WantFailure("tag mutability").
		Want("[changed,repository.imageScanningConfiguration.scanOnPush,repository.imageTagMutability]", "[true, true, MUTABLE]")
}

func TestWhatTheTaskLeavesOutStays(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeRepositories", aws.YAML(`{repositories: [{imageTagMutability: IMMUTABLE_WITH_EXCLUSION, imageScanningConfiguration: {scanOnPush: true}}]}`))
	aws.On("GetRepositoryPolicy", awstest.Refuse("RepositoryPolicyNotFoundException", "none"))
	moduletest.Run(t, Module, `{name: app}`).WantOK()
	moduletest.Run(t, Module, `{name: app, image_tag_mutability: immutable}`).WantOK()
	aws.On("PutImageTagMutability", aws.YAML(`{}`))
	aws.On("PutImageScanningConfiguration", aws.YAML(`{}`))
	moduletest.Run(t, Module, `{name: app, image_tag_mutability: mutable, scan_on_push: false}`).WantChanged()
	aws.Only("PutImageTagMutability").Want("imageTagMutability", "MUTABLE")
	aws.Only("PutImageScanningConfiguration").Want("imageScanningConfiguration.scanOnPush", "false")
}
