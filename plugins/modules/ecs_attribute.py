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
  - Set and remove the attributes of an Amazon ECS container instance.
  - Placement constraints select instances by these attributes. Those that the task does not name are left alone.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_attribute
options:
  attributes:
    description:
      - 'The attributes. Each is C({name: zone, value: blue}), or C({zone: blue}), or a bare name for one without a value.'
    elements: raw
    required: true
    type: list
  cluster:
    description:
      - Name or ARN of the cluster.
    required: true
    type: str
  ec2_instance_id:
    description:
      - Id of the EC2 instance, which must have joined the cluster.
    required: true
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - C(absent) removes the attributes by name, whatever their values.
    type: str
short_description: Set and remove the attributes of an Amazon ECS container instance
"""

EXAMPLES = r"""
- name: Mark an instance for placement constraints
  longshore.containers.ecs_attribute:
    cluster: prod
    ec2_instance_id: i-0123456789abcdef0
    attributes:
      - stack: blue
      - gpu

- name: Take one mark off again
  longshore.containers.ecs_attribute:
    cluster: prod
    ec2_instance_id: i-0123456789abcdef0
    state: absent
    attributes: [gpu]
"""

RETURN = r"""
attributes:
  contains:
    attributes:
      description: The attributes, in the form in which the task gave them.
      elements: raw
      returned: success
      type: list
    cluster:
      description: The cluster.
      returned: success
      type: str
    ec2_instance_id:
      description: Id of the EC2 instance.
      returned: success
      type: str
  description: One entry, which repeats what the task asked for.
  elements: dict
  returned: success; a failure keeps it
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_attribute",
        argument_spec={
            "cluster": {'required': True, 'type': 'str'},
            "ec2_instance_id": {'required': True, 'type': 'str'},
            "attributes": {'elements': 'raw', 'required': True, 'type': 'list'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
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
    )


if __name__ == "__main__":
    main()
