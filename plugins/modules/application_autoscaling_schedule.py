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
  - Create, change and delete a scheduled action of Application Auto Scaling.
  - 'At its time, an action rewrites the range of the resource''s scalable target, and the range stays so until something else rewrites it. A busy period
    therefore takes two actions: one to raise the range and one to lower it. Neither putting an action nor deleting one changes the range now. What the task
    leaves out stays.'
  - C(application_autoscaling_policy) leaves a bound that one of these actions has set, unless it has C(override_task_capacity=true). It knows by the target's
    tag C(longshore:scheduled).
  - With C(state=absent), a target that either module registered is deregistered once no policy or action uses it.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: application_autoscaling_schedule
options:
  end_time:
    description:
      - Time after which the action does nothing. The empty string removes it.
    type: str
  initial_range:
    description:
      - Range with which to register a resource that is no scalable target yet, which at once moves it into that range. It never changes a registered target.
    suboptions:
      maximum_tasks:
        description:
          - Highest capacity until an action runs.
        required: true
        type: int
      minimum_tasks:
        description:
          - Lowest capacity until an action runs.
        required: true
        type: int
    type: dict
  maximum_tasks:
    description:
      - Highest capacity from then on.
    type: int
  minimum_tasks:
    description:
      - Lowest capacity from then on. A new action needs this, C(maximum_tasks) or both.
    type: int
  name:
    aliases:
      - scheduled_action_name
    description:
      - Name of the action.
    required: true
    type: str
  resource_id:
    description:
      - The resource to scale, such as C(service/prod/web) for service web in ECS cluster prod.
    required: true
    type: str
  scalable_dimension:
    choices:
      - ecs:service:DesiredCount
      - ec2:spot-fleet-request:TargetCapacity
      - elasticmapreduce:instancegroup:InstanceCount
      - appstream:fleet:DesiredCapacity
      - dynamodb:table:ReadCapacityUnits
      - dynamodb:table:WriteCapacityUnits
      - dynamodb:index:ReadCapacityUnits
      - dynamodb:index:WriteCapacityUnits
    description:
      - The property of the resource that is scaled.
    required: true
    type: str
  schedule:
    description:
      - 'When to act: C(cron(0 8 ? * MON-FRI *)), C(rate(1 day)) or C(at(2030-01-31T08:00:00)). A new action needs it.'
    type: str
  service_namespace:
    choices:
      - appstream
      - dynamodb
      - ec2
      - ecs
      - elasticmapreduce
    description:
      - The AWS service that the resource belongs to.
    required: true
    type: str
  start_time:
    description:
      - Time before which the action does nothing, as C(2030-01-31T08:00:00Z). The empty string removes it.
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the action should exist.
    type: str
  timezone:
    description:
      - IANA time zone of C(schedule), such as C(Europe/Paris). A new action without one uses UTC.
    type: str
short_description: Create, change and delete a scheduled action of Application Auto Scaling
"""

EXAMPLES = r"""
- name: At least ten tasks during office hours
  longshore.containers.application_autoscaling_schedule:
    service_namespace: ecs
    resource_id: service/prod/web
    scalable_dimension: ecs:service:DesiredCount
    timezone: Europe/Paris
    name: "{{ item.name }}"
    schedule: "{{ item.schedule }}"
    minimum_tasks: "{{ item.minimum }}"
  loop:
    - {name: morning, schedule: "cron(0 8 ? * MON-FRI *)", minimum: 10}
    - {name: evening, schedule: "cron(0 19 ? * MON-FRI *)", minimum: 2}

- name: Stop a service that has no policy every night
  longshore.containers.application_autoscaling_schedule:
    name: night
    service_namespace: ecs
    resource_id: service/staging/web
    scalable_dimension: ecs:service:DesiredCount
    schedule: cron(0 20 * * ? *)
    minimum_tasks: 0
    maximum_tasks: 0
    initial_range: {minimum_tasks: 1, maximum_tasks: 1}

- name: Delete an action
  longshore.containers.application_autoscaling_schedule:
    name: night
    state: absent
    service_namespace: ecs
    resource_id: service/staging/web
    scalable_dimension: ecs:service:DesiredCount
"""

RETURN = r"""
scheduled_action:
  description: 'The action, with the API''s keys in snake_case: C(scheduled_action_name), C(schedule), C(timezone), C(start_time), C(end_time), and
    C(min_capacity) and C(max_capacity) under C(scalable_target_action).'
  returned: with state=present
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "application_autoscaling_schedule",
        argument_spec={
            "name": {'aliases': ['scheduled_action_name'], 'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "service_namespace": {'choices': ['appstream', 'dynamodb', 'ec2', 'ecs', 'elasticmapreduce'], 'required': True, 'type': 'str'},
            "resource_id": {'required': True, 'type': 'str'},
            "scalable_dimension": {
                'choices': [
                    'ecs:service:DesiredCount',
                    'ec2:spot-fleet-request:TargetCapacity',
                    'elasticmapreduce:instancegroup:InstanceCount',
                    'appstream:fleet:DesiredCapacity',
                    'dynamodb:table:ReadCapacityUnits',
                    'dynamodb:table:WriteCapacityUnits',
                    'dynamodb:index:ReadCapacityUnits',
                    'dynamodb:index:WriteCapacityUnits',
                ],
                'required': True,
                'type': 'str',
            },
            "schedule": {'type': 'str'},
            "timezone": {'type': 'str'},
            "start_time": {'type': 'str'},
            "end_time": {'type': 'str'},
            "minimum_tasks": {'type': 'int'},
            "maximum_tasks": {'type': 'int'},
            "initial_range": {
                'options': {'maximum_tasks': {'required': True, 'type': 'int'}, 'minimum_tasks': {'required': True, 'type': 'int'}},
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
    )


if __name__ == "__main__":
    main()
