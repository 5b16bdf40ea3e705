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
  - Create, change and delete a CloudWatch Logs group.
  - A setting that the task leaves out is left as it is. Deleting a group, or overwriting it, deletes its logs.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: cloudwatchlogs_log_group
options:
  kms_key_id:
    description:
      - ARN of the KMS key that encrypts events from now on.
    type: str
  log_group_name:
    description:
      - Name of the group, such as C(/ecs/web).
    required: true
    type: str
  overwrite:
    default: false
    description:
      - Whether to delete the group with all its logs and create it anew, on every run. It keeps its class, and the key, retention and tags that the task
        leaves out.
    type: bool
  purge_retention_policy:
    default: false
    description:
      - Whether to keep events forever.
    type: bool
  purge_tags:
    default: true
    description:
      - Whether to remove tags that C(tags) does not list. AWS's own C(aws:) tags always stay.
    type: bool
  retention:
    description:
      - 'Days for which events are kept, one of the periods that CloudWatch offers: 1, 3, 5, 7, 14, 30, 60, 90 and so on. 0 is forever.'
    type: int
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the group should exist.
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - Tags that the resource should have. Omitted, its tags are left alone.
    type: dict
short_description: Create, change and delete a CloudWatch Logs group
"""

EXAMPLES = r"""
- name: Keep a service's logs for a month
  longshore.containers.cloudwatchlogs_log_group:
    log_group_name: /ecs/web
    retention: 30
    tags: {team: shop}

- name: Delete the group and its logs
  longshore.containers.cloudwatchlogs_log_group:
    log_group_name: /ecs/web
    state: absent
"""

RETURN = r"""
arn:
  description: Its ARN, which ends in C(:*).
  returned: with state=present
  type: str
creation_time:
  description: When it was made, in milliseconds since 1970.
  returned: when the group exists
  type: int
kms_key_id:
  description: ARN of its KMS key.
  returned: when it has one
  type: str
log_group_name:
  description: Name of the group.
  returned: with state=present
  type: str
log_groups:
  contains:
    arn:
      description: As above.
      returned: success
      type: str
    creation_time:
      description: As above.
      returned: when the group exists
      type: int
    kms_key_id:
      description: As above.
      returned: when it has one
      type: str
    log_group_name:
      description: As above.
      returned: success
      type: str
    metric_filter_count:
      description: As above.
      returned: success
      type: int
    retention_in_days:
      description: As above.
      returned: when events expire
      type: int
    stored_bytes:
      description: As above.
      returned: success
      type: int
    tags:
      description: As above.
      returned: success
      type: dict
  description: The same values once more, as the only item of a list.
  elements: dict
  returned: with state=present
  type: list
metric_filter_count:
  description: How many metric filters it has.
  returned: with state=present
  type: int
retention_in_days:
  description: Days for which events are kept.
  returned: when events expire
  type: int
stored_bytes:
  description: Size of its events.
  returned: with state=present
  type: int
tags:
  description: Its tags.
  returned: with state=present
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "cloudwatchlogs_log_group",
        argument_spec={
            "log_group_name": {'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "retention": {'type': 'int'},
            "purge_retention_policy": {'default': False, 'type': 'bool'},
            "kms_key_id": {'type': 'str'},
            "overwrite": {'default': False, 'type': 'bool'},
            "tags": {'aliases': ['resource_tags'], 'type': 'dict'},
            "purge_tags": {'default': True, 'type': 'bool'},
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
        mutually_exclusive=[['retention', 'purge_retention_policy'], ['purge_retention_policy', 'overwrite']],
    )


if __name__ == "__main__":
    main()
