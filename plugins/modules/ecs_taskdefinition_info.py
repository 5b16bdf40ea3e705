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
  - Describe a revision of an Amazon ECS task definition.
  - Every field that ECS has for the revision is a return value of its own, with its keys in snake_case. The keys of Docker labels and of driver options stay
    as they were written. If there is no such revision, the task succeeds and returns none of the values, apart from C(revisions).
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_taskdefinition_info
options:
  list_revisions:
    choices:
      - none
      - active
      - inactive
      - all
    default: none
    description:
      - Which of the family's revisions to list as well.
    type: str
  task_definition:
    description:
      - C(family:revision), an ARN, or a family, which means its latest active revision.
    required: true
    type: str
short_description: Describe a revision of an Amazon ECS task definition
"""

EXAMPLES = r"""
- name: Read the latest active revision of a family
  longshore.containers.ecs_taskdefinition_info:
    task_definition: web
  register: web

- name: Show its image
  ansible.builtin.debug:
    msg: "Revision {{ web.revision }} runs {{ web.container_definitions[0].image }}"
  when: web.revision is defined
"""

RETURN = r"""
ansible_facts:
  description: The same values apart from C(tags), as facts.
  returned: when called as ecs_taskdefinition_facts
  type: dict
container_definitions:
  description: The containers, each with C(name), C(image), C(essential), C(port_mappings), C(environment) and the rest.
  elements: dict
  returned: when the revision exists
  type: list
cpu:
  description: CPU units of the whole task.
  returned: when set
  type: str
execution_role_arn:
  description: Role with which ECS pulls images and writes logs.
  returned: when set
  type: str
family:
  description: Name of the family.
  returned: when the revision exists
  type: str
memory:
  description: Memory of the whole task, in MiB.
  returned: when set
  type: str
network_mode:
  description: Docker network mode of the containers.
  returned: when set
  type: str
placement_constraints:
  description: Limits on the instances that may run the task.
  elements: dict
  returned: when the revision exists
  type: list
requires_attributes:
  description: Attributes that an instance needs to run the task.
  elements: dict
  returned: when there are any
  type: list
revision:
  description: Number of the revision.
  returned: when the revision exists
  type: int
revisions:
  contains:
    revision:
      description: Its number.
      returned: success
      type: int
    status:
      description: C(ACTIVE) or C(INACTIVE).
      returned: success
      type: str
    task_definition_arn:
      description: ARN of the revision.
      returned: success
      type: str
  description: The family's revisions, newest first.
  elements: dict
  returned: with list_revisions
  type: list
status:
  description: C(ACTIVE), C(INACTIVE) or C(DELETE_IN_PROGRESS).
  returned: when the revision exists
  type: str
tags:
  description: The revision's tags.
  returned: when the revision exists
  type: dict
task_definition_arn:
  description: ARN of the revision.
  returned: when the revision exists
  type: str
task_role_arn:
  description: Role that the containers assume.
  returned: when set
  type: str
volumes:
  description: Volumes that the containers may mount.
  elements: dict
  returned: when the revision exists
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_taskdefinition_info",
        argument_spec={
            "task_definition": {'required': True, 'type': 'str'},
            "list_revisions": {'choices': ['none', 'active', 'inactive', 'all'], 'default': 'none', 'type': 'str'},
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
