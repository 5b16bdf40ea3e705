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
  - Set and remove the tags of an Amazon ECS resource.
  - The resource may be a cluster, a service, a task, a task definition or a container instance. AWS's own C(aws:) tags are never touched.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_tag
options:
  cluster_name:
    description:
      - Name or ARN of the cluster to tag, or of the one that holds the resource. A task definition is in no cluster, so there any name will do.
    required: true
    type: str
  purge_tags:
    default: false
    description:
      - Whether to remove the tags that C(tags) does not list, in either state.
    type: bool
  resource:
    description:
      - Name, id or ARN of the resource. Needed for everything but a cluster.
    type: str
  resource_type:
    choices:
      - cluster
      - task
      - service
      - task_definition
      - container
    default: cluster
    description:
      - Kind of resource. C(container) is a container instance.
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether to set or to remove C(tags).
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - The tags. With C(state=absent) a tag is removed only if it has the value given here; null matches any value.
    type: dict
short_description: Set and remove the tags of an Amazon ECS resource
"""

EXAMPLES = r"""
- name: Tag a cluster
  longshore.containers.ecs_tag:
    cluster_name: prod
    tags: {team: platform}

- name: Give a service these tags and no others
  longshore.containers.ecs_tag:
    cluster_name: prod
    resource_type: service
    resource: web
    tags: {team: shop, tier: frontend}
    purge_tags: true

- name: Remove a tag, whatever its value
  longshore.containers.ecs_tag:
    cluster_name: prod
    state: absent
    tags: {team: null}
"""

RETURN = r"""
added_tags:
  description: The tags that were added or given another value.
  returned: when there are any
  type: dict
removed_tags:
  description: The tags that were removed, with the values they had.
  returned: when there are any
  type: dict
tags:
  description: All the tags that the resource now has.
  returned: success; a failure keeps it
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_tag",
        argument_spec={
            "cluster_name": {'required': True, 'type': 'str'},
            "resource_type": {'choices': ['cluster', 'task', 'service', 'task_definition', 'container'], 'default': 'cluster', 'type': 'str'},
            "resource": {'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "tags": {'aliases': ['resource_tags'], 'type': 'dict'},
            "purge_tags": {'default': False, 'type': 'bool'},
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
        required_if=[['state', 'present', ['tags'], False], ['state', 'absent', ['tags'], False]],
    )


if __name__ == "__main__":
    main()
