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
  - List Amazon ECS tasks, with why they stopped and what they logged.
  - ECS forgets a task about an hour after it has stopped. The filters add up. A task that does not exist is left out.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_task_info
options:
  cluster:
    default: default
    description:
      - Name or ARN of the cluster.
    type: str
  desired_status:
    choices:
      - all
      - running
      - stopped
    default: all
    description:
      - Only the tasks that ECS means to run, or those that it has stopped or is stopping.
    type: str
  family:
    description:
      - Only the tasks of this family of task definitions.
    type: str
  limit:
    description:
      - How many of the newest tasks to return. Omitted, it is all.
    type: int
  log_lines:
    default: 20
    description:
      - How many lines of each log to return, up to 10000.
    type: int
  logs:
    default: false
    description:
      - Whether to return the end of each container's log, from CloudWatch Logs.
    type: bool
  service:
    description:
      - Only the tasks of this service.
    type: str
  started_by:
    description:
      - Only the tasks that were started under this label.
    type: str
  tasks:
    aliases:
      - task
    description:
      - Ids or ARNs of the tasks. Omitted, it is all of the cluster's.
    elements: str
    type: list
short_description: List Amazon ECS tasks, with why they stopped and what they logged
"""

EXAMPLES = r"""
- name: Why did the service's last tasks stop?
  longshore.containers.ecs_task_info:
    cluster: prod
    service: web
    desired_status: stopped
    limit: 3
    logs: true
  register: stopped

- name: Show the causes
  ansible.builtin.debug:
    msg: "{{ stopped.tasks | map(attribute='cause', default='still stopping') }}"
"""

RETURN = r"""
tasks:
  description: 'The tasks, newest first, under the API''s keys: C(taskArn), C(taskDefinitionArn), C(lastStatus), C(stopCode), C(stoppedReason), C(containers)
    and more, with C(tags) as a dict. One that has stopped also has C(cause), in plain words. With C(logs), each container that has run has C(logs), a list of
    lines with secrets masked, or else C(logs_error).'
  elements: dict
  returned: success
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_task_info",
        argument_spec={
            "cluster": {'default': 'default', 'type': 'str'},
            "tasks": {'aliases': ['task'], 'elements': 'str', 'type': 'list'},
            "service": {'type': 'str'},
            "family": {'type': 'str'},
            "started_by": {'type': 'str'},
            "desired_status": {'choices': ['all', 'running', 'stopped'], 'default': 'all', 'type': 'str'},
            "limit": {'type': 'int'},
            "logs": {'default': False, 'type': 'bool'},
            "log_lines": {'default': 20, 'type': 'int'},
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
