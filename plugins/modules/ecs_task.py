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
  - Run, start or stop Amazon ECS tasks, and wait for their outcome.
  - C(run) and C(start) launch new tasks every time, so they always report a change. Whatever ECS lists as a failure to launch fails the task. C(stop) changes
    nothing if the task is already stopped or stopping.
  - 'With C(wait_complete) it suits one-off jobs such as database migrations: a failure names its cause, and C(rollout) holds the end of the container''s log,
    as it does after a success. A wait that fails or times out stops no task.'
  - With C(like_service), C(images) and C(command), a migration runs the next release on the service's own settings. It registers the revision that
    C(ecs_service) then deploys, given the same C(images) and C(variables). If the task fails, a revision that it registered is deregistered, unless it is in
    use.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_task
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
    default: default
    description:
      - Name or ARN of the cluster.
    type: str
  command:
    description:
      - 'Command to run in the place of the container''s own, as a list: C([bin/rails, "db:migrate"]). No shell reads it. C(--diff) shows it.'
    type: raw
  container:
    description:
      - Container that runs C(command). Omitted, it is the only essential one; with several, the task fails.
    type: str
  container_instances:
    description:
      - Ids or ARNs of the container instances to start a task on.
    elements: str
    type: list
  count:
    description:
      - Number of tasks to run. Omitted, it is 1.
    type: int
  deciding_containers:
    description:
      - Containers whose exit codes decide a wait. Omitted, they are those whose C(command) is overridden, or else the essential ones; of those, one that ECS
        stopped after another's success only draws a warning.
    elements: str
    type: list
  enable_execute_command:
    description:
      - Whether the tasks accept ECS Exec. Unless it is set, they do not.
    type: bool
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
  operation:
    choices:
      - run
      - start
      - stop
    description:
      - C(run) lets ECS place the tasks, C(start) puts one on each of C(container_instances), and C(stop) stops C(task).
    required: true
    type: str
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
  started_by:
    description:
      - Label by which the tasks can be listed later.
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - Tags for the new tasks.
    type: dict
  task:
    description:
      - Id or ARN of the task to stop.
    type: str
  task_definition:
    description:
      - 'What to run: C(family:revision), an ARN, or a family, which means its latest active revision. Needed unless C(like_service) is given.'
    type: str
  variables:
    description:
      - 'Environment variables to set, by the name of the container and then of the variable: C({web: {RELEASE: "42", DEBUG: null}}). Null removes one; the
        others stay.'
    type: dict
  volume_configurations:
    description:
      - Volumes that are made when a task starts, under the keys of RunTask. Omitted, they are those of C(like_service).
    elements: dict
    type: list
  wait:
    default: false
    description:
      - Whether to wait until the tasks are running or, for C(stop), stopped. A task that has already ended well counts as having run.
    type: bool
  wait_complete:
    default: false
    description:
      - Whether to wait until the tasks have ended. The task fails if a deciding container exits with a code other than 0, or if something stops a task before
        it is done.
    type: bool
  wait_timeout:
    default: 600
    description:
      - Seconds to wait at most.
    type: int
short_description: Run, start or stop Amazon ECS tasks, and wait for their outcome
"""

EXAMPLES = r"""
- name: Migrate the database, and fail if the migration does
  longshore.containers.ecs_task:
    operation: run
    cluster: prod
    task_definition: web
    launch_type: FARGATE
    network_configuration: {subnets: [subnet-0a1b2c3d], security_groups: [web]}
    overrides:
      containerOverrides:
        - {name: web, command: [./manage, migrate]}
    wait_complete: true
    wait_timeout: 1800

- name: Run a task on Fargate Spot that accepts ECS Exec
  longshore.containers.ecs_task:
    operation: run
    cluster: prod
    task_definition: toolbox
    capacity_provider_strategy: [{capacity_provider: FARGATE_SPOT, weight: 1}]
    network_configuration: {subnets: [subnet-0a1b2c3d]}
    enable_execute_command: true
    wait: true
  register: toolbox

- name: Stop it
  longshore.containers.ecs_task:
    operation: stop
    cluster: prod
    task: "{{ toolbox.task[0].taskArn }}"
    wait: true

- name: Migrate with the next release's image, on the settings of a service
  longshore.containers.ecs_task:
    operation: run
    cluster: prod
    like_service: web
    images: {web: "registry.example.com/web:42"}
    command: [bin/rails, "db:migrate"]
    wait_complete: true
"""

RETURN = r"""
containers:
  contains:
    exit_code:
      description: Its exit code; null if it never ran or has not ended.
      returned: success
      type: int
    name:
      description: Name of the container.
      returned: success
      type: str
    reason:
      description: ECS's reason for the container's end, or else for the task's.
      returned: success
      type: str
    task_arn:
      description: ARN of the container's task.
      returned: success
      type: str
  description: How each container of each task ended.
  elements: dict
  returned: with wait_complete; a failure keeps it
  type: list
deregistered_task_definition:
  description: ARN of the revision that this task registered and, having failed, deregistered.
  returned: when a revision was deregistered; a failure keeps it
  type: str
rollout:
  contains:
    cause:
      description: Why it did not complete, in one line.
      returned: on failure
      type: str
    duration:
      description: Seconds spent waiting.
      returned: success
      type: float
    events:
      description: The platform's recent events, oldest first.
      elements: str
      returned: success
      type: list
    exit_code:
      description: The exit code of a job or one-off task that succeeded.
      returned: when a job or one-off task succeeded
      type: int
    failed_tasks:
      contains:
        container:
          description: The container that failed.
          returned: when known
          type: str
        exit_code:
          description: The container's exit code.
          returned: when the container ran
          type: int
        id:
          description: The task's id or ARN.
          returned: success
          type: str
        reason:
          description: The platform's reason.
          returned: success
          type: str
        service:
          description: The service that it belongs to.
          returned: on Swarm
          type: str
      description: The tasks that failed, newest first.
      elements: dict
      returned: success
      type: list
    logs:
      description: The last lines that the newest failed container logged, or else a job or one-off task that succeeded.
      elements: str
      returned: success
      type: list
    logs_error:
      description: Why C(logs) could not be read.
      returned: when the log cannot be read
      type: str
    logs_from:
      contains:
        container:
          description: The container that failed.
          returned: when known
          type: str
        exit_code:
          description: The container's exit code.
          returned: when the container ran
          type: int
        id:
          description: The task's id or ARN.
          returned: success
          type: str
        reason:
          description: The platform's reason.
          returned: success
          type: str
        service:
          description: The service that it belongs to.
          returned: on Swarm
          type: str
      description: The task that C(exit_code) and C(logs) are from.
      returned: with exit_code or logs
      type: dict
    rollback:
      description: 'How the return to the previous version ended: a value of C(state).'
      returned: after a failure with on_failure=rollback
      type: str
    state:
      description: 'How the wait ended: C(completed), C(failed), C(rolled_back) (by the platform) or C(timed_out).'
      returned: success
      type: str
  description: How the wait went.
  returned: after a wait for new tasks, or when ECS could not launch one; a failure keeps it
  type: dict
task:
  description: 'The list of new tasks or, for C(stop), the one task, as last seen and under the API''s keys: C(taskArn), C(clusterArn), C(taskDefinitionArn),
    C(containerInstanceArn), C(launchType), C(lastStatus), C(desiredStatus), C(containers), C(overrides), C(startedBy), C(stoppedReason), C(createdAt),
    C(startedAt), C(stoppedAt) and more.'
  returned: success; a failure keeps it
  type: raw
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_task",
        argument_spec={
            "operation": {'choices': ['run', 'start', 'stop'], 'required': True, 'type': 'str'},
            "cluster": {'default': 'default', 'type': 'str'},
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
            "task": {'type': 'str'},
            "count": {'type': 'int'},
            "container_instances": {'elements': 'str', 'type': 'list'},
            "started_by": {'type': 'str'},
            "volume_configurations": {'elements': 'dict', 'type': 'list'},
            "wait": {'default': False, 'type': 'bool'},
            "wait_complete": {'default': False, 'type': 'bool'},
            "deciding_containers": {'elements': 'str', 'type': 'list'},
            "wait_timeout": {'default': 600, 'type': 'int'},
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
        required_if=[['operation', 'start', ['container_instances'], False], ['operation', 'stop', ['task'], False]],
    )


if __name__ == "__main__":
    main()
