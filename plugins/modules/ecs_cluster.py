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
  - Create, change and delete an Amazon ECS cluster.
  - It can also wait until an EC2 instance has joined the cluster.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_cluster
options:
  capacity_provider_strategy:
    description:
      - Strategy for services and tasks that name neither a strategy nor a launch type. Omitted, it is left alone.
    elements: dict
    suboptions:
      base:
        default: 0
        description:
          - Tasks that go to this provider before the weights apply.
        type: int
      capacity_provider:
        aliases:
          - capacityProvider
        description:
          - Name of the capacity provider, such as C(FARGATE_SPOT).
        type: str
      weight:
        description:
          - This provider's share of the tasks, relative to the other weights.
        type: int
    type: list
  capacity_providers:
    description:
      - Capacity providers that the cluster's services and tasks may use. Omitted, they are left alone. A Managed Instances provider belongs to its cluster,
        and always stays.
    elements: str
    type: list
  configuration:
    description:
      - C(executeCommandConfiguration) and C(managedStorageConfiguration), under the keys of UpdateCluster in camelCase or snake_case. What the task leaves out
        stays, at any depth; the empty string removes a value.
    type: dict
  delay:
    default: 10
    description:
      - Longest pause between two looks, in seconds. A wait for instances, or for a cluster to empty before it is deleted, lasts C(delay) times C(repeat)
        seconds.
    type: int
  name:
    description:
      - Name of the cluster.
    required: true
    type: str
  purge_capacity_providers:
    default: true
    description:
      - Whether a list that the task gives replaces the cluster's. If false, C(capacity_providers) only adds. Set to true in the task itself, it also empties a
        list that the task leaves out.
    type: bool
  purge_tags:
    default: true
    description:
      - Whether to remove tags that C(tags) does not list. AWS's own C(aws:) tags always stay.
    type: bool
  repeat:
    default: 10
    description:
      - How many times C(delay) a wait may last.
    type: int
  service_connect_defaults:
    description:
      - 'The Cloud Map namespace of services that name none for Service Connect: C({namespace: shop}), by name or ARN. ECS creates one of that name if there is
        none. The empty string removes the default.'
    type: dict
  settings:
    description:
      - Settings of the cluster. One that the task leaves out stays.
    elements: dict
    suboptions:
      name:
        choices:
          - containerInsights
        description:
          - Name of the setting.
        required: true
        type: str
      value:
        choices:
          - enabled
          - enhanced
          - disabled
        description:
          - Its value.
        required: true
        type: str
    type: list
  state:
    choices:
      - present
      - absent
      - has_instances
    description:
      - 'C(has_instances) changes nothing: it waits until a container instance has registered.'
    required: true
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - Tags that the resource should have. Omitted, its tags are left alone.
    type: dict
short_description: Create, change and delete an Amazon ECS cluster
"""

EXAMPLES = r"""
- name: A cluster that runs most tasks on Fargate Spot
  longshore.containers.ecs_cluster:
    name: prod
    state: present
    capacity_providers: [FARGATE, FARGATE_SPOT]
    capacity_provider_strategy:
      - {capacity_provider: FARGATE, base: 1, weight: 1}
      - {capacity_provider: FARGATE_SPOT, weight: 3}

- name: Container Insights, a log of ECS Exec sessions, a Service Connect namespace and tags
  longshore.containers.ecs_cluster:
    name: prod
    state: present
    settings: [{name: containerInsights, value: enhanced}]
    configuration:
      execute_command_configuration: {logging: OVERRIDE, log_configuration: {cloud_watch_log_group_name: /ecs/exec}}
    service_connect_defaults: {namespace: shop}
    tags: {team: shop}

- name: Wait up to five minutes for an EC2 instance to join
  longshore.containers.ecs_cluster:
    name: prod
    state: has_instances
    repeat: 30

- name: Delete the cluster
  longshore.containers.ecs_cluster:
    name: prod
    state: absent
"""

RETURN = r"""
cluster:
  description: 'The cluster under the API''s keys: C(clusterArn), C(clusterName), C(status), C(capacityProviders), C(defaultCapacityProviderStrategy),
    C(activeServicesCount), C(runningTasksCount), C(pendingTasksCount), C(registeredContainerInstancesCount) and more.'
  returned: when ECS knows the cluster; a failure keeps it
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_cluster",
        argument_spec={
            "name": {'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent', 'has_instances'], 'required': True, 'type': 'str'},
            "capacity_providers": {'elements': 'str', 'type': 'list'},
            "capacity_provider_strategy": {
                'elements': 'dict',
                'options': {
                    'base': {'default': 0, 'type': 'int'},
                    'capacity_provider': {'aliases': ['capacityProvider'], 'type': 'str'},
                    'weight': {'type': 'int'},
                },
                'type': 'list',
            },
            "purge_capacity_providers": {'default': True, 'type': 'bool'},
            "settings": {
                'elements': 'dict',
                'options': {
                    'name': {'choices': ['containerInsights'], 'required': True, 'type': 'str'},
                    'value': {'choices': ['enabled', 'enhanced', 'disabled'], 'required': True, 'type': 'str'},
                },
                'type': 'list',
            },
            "configuration": {'type': 'dict'},
            "service_connect_defaults": {'type': 'dict'},
            "delay": {'default': 10, 'type': 'int'},
            "repeat": {'default': 10, 'type': 'int'},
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
    )


if __name__ == "__main__":
    main()
