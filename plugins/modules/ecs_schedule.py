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
  - Run an Amazon ECS task on a schedule, with EventBridge Scheduler.
  - What to run is said as for C(ecs_task). With C(images) or C(variables), the schedule gets the revision that C(ecs_service) would deploy, or keeps its own
    if that is the same. A bare family in C(task_definition) means its latest active revision at each run. A service with launch-time volumes cannot be
    scheduled.
  - 'What the task leaves out stays, also what no option models, such as a retry policy or a dead-letter queue. C(command) and C(overrides) are merged into the
    schedule''s overrides by container and variable. A variable with a null C(value) is removed, and C(overrides: {}) removes them all. C(tags) is the whole
    set.'
  - C(from_rule) moves a job here from an EventBridge rule. The schedule is created disabled, with all the settings of the rule and its target; then the target
    is removed and the schedule enabled. So the two are never on together, and only a run that is due at that moment can be missed. If the move fails, the
    target is put back; after a kill, run the task again. The rule itself stays, with its other targets. A C(rate) counts anew from the move.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_schedule
options:
  based_on:
    choices:
      - running
      - latest
    description:
      - Which revision C(images) and C(variables) start from. Omitted, it is the one that runs, but the task stops if the family has a newer one with other
        changes, such as Terraform's. Give C(latest) to take those along, or C(running) to leave them.
    type: str
  capacity_provider_strategy:
    description:
      - Capacity providers to run on, in the place of C(launch_type). Managed Instances need them.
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
  cluster:
    description:
      - Name or ARN of the cluster. The task fails if the schedule belongs to another. Omitted, it is the schedule's own, that of C(from_rule), or C(default).
    type: str
  command:
    description:
      - 'Command to run in the place of the container''s own, as a list: C([bin/rails, "db:migrate"]). No shell reads it. C(--diff) shows it.'
    type: raw
  container:
    description:
      - Container that runs C(command). Omitted, it is the only essential one; with several, the task fails.
    type: str
  count:
    description:
      - Number of tasks for each run, from 1 to 10. A new schedule runs 1.
    type: int
  description:
    description:
      - What the schedule is for.
    type: str
  enable_execute_command:
    description:
      - Whether the tasks accept ECS Exec. Unless it is set, they do not.
    type: bool
  enabled:
    description:
      - Whether it runs. A new schedule does, unless it comes from a disabled rule.
    type: bool
  from_rule:
    description:
      - Name of an EventBridge rule whose ECS target becomes this schedule. Once it has, the option changes nothing.
    type: str
  from_target:
    description:
      - Id of that target, if the rule has several in the cluster.
    type: str
  group:
    description:
      - Task group, for placement. Omitted, it is the task definition's family.
    type: str
  images:
    description:
      - Images to set, by the name of the container. An unknown container is an error.
    type: dict
  launch_type:
    choices:
      - EC2
      - FARGATE
      - EXTERNAL
    description:
      - Where to run the tasks.
    type: str
  like_service:
    description:
      - A service of the cluster whose revision, network, capacity, C(memberOf) constraints and launch-time volumes the tasks get, as a migration needs. The
        task's other options go on top. Service Connect cannot come along.
    type: str
  name:
    description:
      - Name of the schedule. It is unique in its group, not in its cluster.
    required: true
    type: str
  network_configuration:
    description:
      - Subnets and security groups, for the awsvpc network mode.
    suboptions:
      assign_public_ip:
        aliases:
          - assignPublicIp
        description:
          - 'Whether each task gets a public address: true or false, or C(ENABLED) or C(DISABLED).'
        type: raw
      awsvpc_configuration:
        aliases:
          - awsvpcConfiguration
        description:
          - The same keys, nested as the API has them.
        suboptions:
          assign_public_ip:
            aliases:
              - assignPublicIp
            description:
              - 'Whether each task gets a public address: true or false, or C(ENABLED) or C(DISABLED).'
            type: raw
          security_groups:
            aliases:
              - securityGroups
            description:
              - Security groups, by id or by name. Names are looked up in the VPC of the first subnet.
            elements: str
            type: list
          subnets:
            description:
              - Ids of the subnets that tasks may run in.
            elements: str
            type: list
        type: dict
      security_groups:
        aliases:
          - securityGroups
        description:
          - Security groups, by id or by name. Names are looked up in the VPC of the first subnet.
        elements: str
        type: list
      subnets:
        description:
          - Ids of the subnets that tasks may run in.
        elements: str
        type: list
    type: dict
  overrides:
    description:
      - 'Departures from the task definition, under the keys of RunTask in camelCase or snake_case: C(containerOverrides), C(cpu), C(memory), C(taskRoleArn)
        and the rest. An unknown key is an error.'
    type: dict
  placement_constraints:
    description:
      - Limits on the instances that may run the tasks.
    elements: dict
    suboptions:
      expression:
        description:
          - Query that an instance must match, for C(memberOf).
        type: str
      type:
        description:
          - C(memberOf), or for a service or task C(distinctInstance).
        type: str
    type: list
  placement_strategy:
    description:
      - Rules for choosing among instances, in order.
    elements: dict
    suboptions:
      field:
        description:
          - What to spread over or pack by, such as C(instanceId) or C(memory).
        type: str
      type:
        description:
          - C(spread), C(binpack) or C(random).
        type: str
    type: list
  platform_version:
    description:
      - Fargate platform version to run on.
    type: str
  propagate_tags:
    choices:
      - TASK_DEFINITION
      - NONE
    description:
      - Whether the tasks also get the tags of their task definition.
    type: str
  role_arn:
    description:
      - ARN of the role that starts the tasks. A new schedule needs it. The role must trust C(scheduler.amazonaws.com), and allow C(ecs:RunTask) on every
        revision, C(iam:PassRole) on the task's roles and, for tags, C(ecs:TagResource).
    type: str
  schedule:
    description:
      - 'When to run: C(cron(0 3 * * ? *)), C(rate(15 minutes)) or C(at(2030-01-31T08:00:00)). A new schedule needs it. A C(rate) first runs at once.'
    type: str
  schedule_group:
    default: default
    description:
      - Schedule group that holds it, which must exist.
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the schedule should exist. Deleting it stops no task.
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - Tags for the new tasks.
    type: dict
  task_definition:
    description:
      - 'What to run: C(family:revision), an ARN, or a family, which means its latest active revision. Needed unless C(like_service) is given.'
    type: str
  timezone:
    description:
      - IANA time zone of C(schedule), such as C(Europe/Paris). A new schedule without one uses UTC.
    type: str
  variables:
    description:
      - 'Environment variables to set, by the name of the container and then of the variable: C({web: {RELEASE: "42", DEBUG: null}}). Null removes one; the
        others stay.'
    type: dict
short_description: Run an Amazon ECS task on a schedule, with EventBridge Scheduler
"""

EXAMPLES = r"""
- name: A nightly job on the web service's settings, with this release's image
  longshore.containers.ecs_schedule:
    name: prod-nightly-report
    cluster: prod
    schedule: cron(0 3 * * ? *)
    timezone: Europe/Paris
    role_arn: arn:aws:iam::123456789012:role/scheduler
    like_service: web
    images: {web: "registry.example.com/app:{{ release }}"}
    command: [bin/report, --yesterday]

- name: Move a job from an EventBridge rule, with all its settings
  longshore.containers.ecs_schedule:
    name: prod-cleanup
    cluster: prod
    from_rule: cleanup
    role_arn: arn:aws:iam::123456789012:role/scheduler

- name: Pause it
  longshore.containers.ecs_schedule:
    name: prod-cleanup
    enabled: false

- name: Delete it
  longshore.containers.ecs_schedule:
    name: prod-cleanup
    state: absent
"""

RETURN = r"""
deregistered_task_definition:
  description: ARN of the revision that this task registered and, having failed, deregistered.
  returned: when a revision was deregistered; a failure keeps it
  type: str
schedule:
  description: 'The schedule, with the API''s keys in snake_case: C(schedule_expression), C(state), C(target) and more. The target''s C(input) is parsed, and
    keeps its own keys.'
  returned: with state=present
  type: dict
schedule_arn:
  description: ARN of the schedule.
  returned: with state=present
  type: str
task_definition:
  description: ARN of the revision that it runs, or of the family if it follows the latest.
  returned: with state=present
  type: str
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_schedule",
        argument_spec={
            "name": {'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "schedule_group": {'default': 'default', 'type': 'str'},
            "cluster": {'type': 'str'},
            "schedule": {'type': 'str'},
            "timezone": {'type': 'str'},
            "enabled": {'type': 'bool'},
            "role_arn": {'type': 'str'},
            "description": {'type': 'str'},
            "count": {'type': 'int'},
            "task_definition": {'type': 'str'},
            "like_service": {'type': 'str'},
            "images": {'type': 'dict'},
            "variables": {'type': 'dict'},
            "based_on": {'choices': ['running', 'latest'], 'type': 'str'},
            "command": {'type': 'raw'},
            "container": {'type': 'str'},
            "overrides": {'type': 'dict'},
            "group": {'type': 'str'},
            "network_configuration": {
                'options': {
                    'assign_public_ip': {'aliases': ['assignPublicIp'], 'type': 'raw'},
                    'awsvpc_configuration': {
                        'aliases': ['awsvpcConfiguration'],
                        'options': {
                            'assign_public_ip': {'aliases': ['assignPublicIp'], 'type': 'raw'},
                            'security_groups': {'aliases': ['securityGroups'], 'elements': 'str', 'type': 'list'},
                            'subnets': {'elements': 'str', 'type': 'list'},
                        },
                        'type': 'dict',
                    },
                    'security_groups': {'aliases': ['securityGroups'], 'elements': 'str', 'type': 'list'},
                    'subnets': {'elements': 'str', 'type': 'list'},
                },
                'type': 'dict',
            },
            "launch_type": {'choices': ['EC2', 'FARGATE', 'EXTERNAL'], 'type': 'str'},
            "capacity_provider_strategy": {
                'elements': 'dict',
                'options': {
                    'base': {'default': 0, 'type': 'int'},
                    'capacity_provider': {'aliases': ['capacityProvider'], 'type': 'str'},
                    'weight': {'type': 'int'},
                },
                'type': 'list',
            },
            "platform_version": {'type': 'str'},
            "placement_constraints": {'elements': 'dict', 'options': {'expression': {'type': 'str'}, 'type': {'type': 'str'}}, 'type': 'list'},
            "placement_strategy": {'elements': 'dict', 'options': {'field': {'type': 'str'}, 'type': {'type': 'str'}}, 'type': 'list'},
            "enable_execute_command": {'type': 'bool'},
            "tags": {'aliases': ['resource_tags'], 'type': 'dict'},
            "propagate_tags": {'choices': ['TASK_DEFINITION', 'NONE'], 'type': 'str'},
            "from_rule": {'type': 'str'},
            "from_target": {'type': 'str'},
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
        mutually_exclusive=[['launch_type', 'capacity_provider_strategy'], ['based_on', 'task_definition']],
        required_by={'from_target': ['from_rule']},
    )


if __name__ == "__main__":
    main()
