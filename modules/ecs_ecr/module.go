// Create, change and delete an Amazon ECR repository and its policies.
//
// Policies are compared by meaning. The order of keys, statements, rules and
// list items is no change; nor is a list of one item against that item, or an
// account id against the ARN of its root.
package ecsecr

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

// Module is ecs_ecr.
var Module = ansible.Module[options]{Name: "ecs_ecr", Validate: validate, Plan: plan}

type options struct {
	// Name of the repository.
	Name string `arg:"name,required"`
	// Account whose registry holds the repository. Omitted, it is the caller's.
	RegistryID string `arg:"registry_id"`
	// Whether the repository should exist.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// Whether to delete a repository that still holds images, and the images with it.
	ForceAbsent bool `arg:"force_absent" default:"false"`
	// Who may use the repository: an IAM policy, as a dict or as JSON. Omitted, the policy is left alone.
	Policy *string `arg:"policy" type:"json"`
	// Whether to set `policy` even if it would keep the caller from changing it again.
	ForceSetPolicy bool `arg:"force_set_policy" default:"false"`
	// Whether to remove the repository's policy.
	PurgePolicy bool `arg:"purge_policy"`
	// Which images expire, as a dict or as JSON. Omitted, the lifecycle policy is left alone.
	LifecyclePolicy *string `arg:"lifecycle_policy" type:"json"`
	// Whether to remove the lifecycle policy.
	PurgeLifecyclePolicy bool `arg:"purge_lifecycle_policy"`
	// Whether a tag may be pushed again, to name another image. The default applies only to a new repository.
	// Tags that a repository excludes from its rule go on behaving as they do.
	TagMutability string `arg:"image_tag_mutability" choices:"mutable,immutable" default:"mutable"`
	// Whether each pushed image is scanned for vulnerabilities. The default applies only to a new repository.
	ScanOnPush bool `arg:"scan_on_push" default:"false"`
	// How images are encrypted at rest. It cannot be changed.
	Encryption *encryption `arg:"encryption_configuration"`

	aws.Connection

	// access and lifecycle are the two policies, parsed.
	access, lifecycle document.Doc
}

func (o options) Resource() string { return "ECR repository " + o.Name }

func (o options) Part() string { return o.RegistryID }

func (options) Rules() argspec.Rules {
	return argspec.Rules{MutuallyExclusive: [][]string{{"policy", "purge_policy"}, {"lifecycle_policy", "purge_lifecycle_policy"}}}
}

type encryption struct {
	// `AES256` uses keys that Amazon S3 manages; `KMS_DSSE` encrypts twice with a KMS key.
	EncryptionType string `arg:"encryption_type" aliases:"encryptionType" choices:"AES256,KMS,KMS_DSSE" default:"AES256"`
	// The KMS key, by ARN, id or alias. Checking an alias against an existing repository needs `kms:DescribeKey`.
	KMSKey string `arg:"kms_key,not_secret" aliases:"kmsKey" json:",omitempty"`
}

func (encryption) Rules() argspec.Rules {
	return argspec.Rules{RequiredIf: []argspec.RequiredIf{{Option: "encryption_type", Value: "KMS", Needs: []string{"kms_key"}}}}
}

type result struct {
	// The `state` that the task asked for.
	State string `json:"state" failure:"keep"`
	// Whether the task created the repository.
	Created bool `json:"created" failure:"keep"`
	// Name of the repository.
	Name string `json:"name,omitempty" returned:"with state=absent" failure:"keep"`
	// The repository under the API's keys: `repositoryUri`, `repositoryArn`, `repositoryName`, `registryId`,
	// `createdAt`, `imageTagMutability`, `imageScanningConfiguration` and `encryptionConfiguration`.
	Repository document.Doc `json:"repository,omitempty" returned:"with state=present" failure:"keep"`
	// The repository's policy; null after `purge_policy`.
	Policy *document.Doc `json:"policy,omitempty" returned:"with state=present, when there is one or it is purged"`
	// The lifecycle policy; null after `purge_lifecycle_policy`.
	LifecyclePolicy *document.Doc `json:"lifecycle_policy,omitempty" returned:"when the task sets or purges it"`
}
