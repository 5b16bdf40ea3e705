#!/usr/bin/python
# Generated from the Go source by `make docs`. Do not edit.
# Longshore contributors; Apache-2.0.
from __future__ import annotations

DOCUMENTATION = r"""
attributes:
  check_mode:
    description: Predicts the result and changes nothing.
    support: full
  diff_mode:
    description: Shows the fields that change.
    support: full
author:
  - Longshore contributors (!UNKNOWN)
description:
  - Create, change and delete an Amazon ECR repository and its policies.
  - Policies are compared by meaning. The order of keys, statements, rules and list items is no change; nor is a list of one item against that item, or an
    account id against the ARN of its root.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_ecr
options:
  encryption_configuration:
    description:
      - How images are encrypted at rest. It cannot be changed.
    suboptions:
      encryption_type:
        aliases:
          - encryptionType
        choices:
          - AES256
          - KMS
          - KMS_DSSE
        default: AES256
        description:
          - C(AES256) uses keys that Amazon S3 manages; C(KMS_DSSE) encrypts twice with a KMS key.
        type: str
      kms_key:
        aliases:
          - kmsKey
        description:
          - The KMS key, by ARN, id or alias. Checking an alias against an existing repository needs C(kms:DescribeKey).
        type: str
    type: dict
  force_absent:
    default: false
    description:
      - Whether to delete a repository that still holds images, and the images with it.
    type: bool
  force_set_policy:
    default: false
    description:
      - Whether to set C(policy) even if it would keep the caller from changing it again.
    type: bool
  image_tag_mutability:
    choices:
      - mutable
      - immutable
    default: mutable
    description:
      - Whether a tag may be pushed again, to name another image. The default applies only to a new repository. Tags that a repository excludes from its rule
        go on behaving as they do.
    type: str
  lifecycle_policy:
    description:
      - Which images expire, as a dict or as JSON. Omitted, the lifecycle policy is left alone.
    type: json
  name:
    description:
      - Name of the repository.
    required: true
    type: str
  policy:
    description:
      - 'Who may use the repository: an IAM policy, as a dict or as JSON. Omitted, the policy is left alone.'
    type: json
  purge_lifecycle_policy:
    description:
      - Whether to remove the lifecycle policy.
    type: bool
  purge_policy:
    description:
      - Whether to remove the repository's policy.
    type: bool
  registry_id:
    description:
      - Account whose registry holds the repository. Omitted, it is the caller's.
    type: str
  scan_on_push:
    default: false
    description:
      - Whether each pushed image is scanned for vulnerabilities. The default applies only to a new repository.
    type: bool
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the repository should exist.
    type: str
short_description: Create, change and delete an Amazon ECR repository and its policies
"""

EXAMPLES = r"""
- name: A repository that another account may pull from, and that keeps 50 images
  longshore.containers.ecs_ecr:
    name: shop/web
    image_tag_mutability: immutable
    scan_on_push: true
    policy:
      Version: "2012-10-17"
      Statement:
        - Effect: Allow
          Principal: {AWS: "210987654321"}
          Action: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
    lifecycle_policy:
      rules:
        - rulePriority: 1
          selection: {tagStatus: any, countType: imageCountMoreThan, countNumber: 50}
          action: {type: expire}
  register: registry

- name: Delete it, images and all
  longshore.containers.ecs_ecr:
    name: shop/web
    state: absent
    force_absent: true
"""

RETURN = r"""
created:
  description: Whether the task created the repository.
  returned: success; a failure keeps it
  type: bool
lifecycle_policy:
  description: The lifecycle policy; null after C(purge_lifecycle_policy).
  returned: when the task sets or purges it
  type: dict
name:
  description: Name of the repository.
  returned: with state=absent; a failure keeps it
  type: str
policy:
  description: The repository's policy; null after C(purge_policy).
  returned: with state=present, when there is one or it is purged
  type: dict
repository:
  description: 'The repository under the API''s keys: C(repositoryUri), C(repositoryArn), C(repositoryName), C(registryId), C(createdAt),
    C(imageTagMutability), C(imageScanningConfiguration) and C(encryptionConfiguration).'
  returned: with state=present; a failure keeps it
  type: dict
state:
  description: The C(state) that the task asked for.
  returned: success; a failure keeps it
  type: str
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_ecr",
        argument_spec={
            "name": {'required': True, 'type': 'str'},
            "registry_id": {'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "force_absent": {'default': False, 'type': 'bool'},
            "policy": {'type': 'json'},
            "force_set_policy": {'default': False, 'type': 'bool'},
            "purge_policy": {'type': 'bool'},
            "lifecycle_policy": {'type': 'json'},
            "purge_lifecycle_policy": {'type': 'bool'},
            "image_tag_mutability": {'choices': ['mutable', 'immutable'], 'default': 'mutable', 'type': 'str'},
            "scan_on_push": {'default': False, 'type': 'bool'},
            "encryption_configuration": {
                'options': {
                    'encryption_type': {'aliases': ['encryptionType'], 'choices': ['AES256', 'KMS', 'KMS_DSSE'], 'default': 'AES256', 'type': 'str'},
                    'kms_key': {'aliases': ['kmsKey'], 'no_log': False, 'type': 'str'},
                },
                'required_if': [['encryption_type', 'KMS', ['kms_key'], False]],
                'type': 'dict',
            },
            "access_key": {'aliases': ['aws_access_key_id', 'aws_access_key', 'ec2_access_key'], 'no_log': False, 'type': 'str'},
            "secret_key": {'aliases': ['aws_secret_access_key', 'aws_secret_key', 'ec2_secret_key'], 'no_log': True, 'type': 'str'},
            "session_token": {'aliases': ['aws_session_token', 'security_token', 'aws_security_token', 'access_token'], 'no_log': True, 'type': 'str'},
            "profile": {'aliases': ['aws_profile'], 'type': 'str'},
            "assume_role": {
                'options': {
                    'external_id': {'type': 'str'},
                    'role_arn': {'aliases': ['arn'], 'required': True, 'type': 'str'},
                    'session_name': {'aliases': ['role_session_name'], 'default': 'longshore', 'type': 'str'},
                },
                'type': 'dict',
            },
            "region": {'aliases': ['aws_region', 'ec2_region'], 'type': 'str'},
            "endpoint_url": {'aliases': ['aws_endpoint_url', 'ec2_url'], 'type': 'str'},
            "aws_ca_bundle": {'type': 'path'},
            "validate_certs": {'default': True, 'type': 'bool'},
            "aws_config": {'type': 'dict'},
            "debug_botocore_endpoint_logs": {'default': False, 'type': 'bool'},
            "for_each": {'elements': 'dict', 'type': 'list'},
            "concurrency": {'default': 32, 'type': 'int'},
            "stop_on_failure": {'default': False, 'type': 'bool'},
            "rollback_together": {'default': False, 'type': 'bool'},
            "strict_check": {'default': False, 'type': 'bool'},
        },
        mutually_exclusive=[['policy', 'purge_policy'], ['lifecycle_policy', 'purge_lifecycle_policy']],
    )


if __name__ == "__main__":
    main()
