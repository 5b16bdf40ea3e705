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
  - Create, change and delete an Amazon ECS service.
  - Whatever UpdateService can change is changed in place, and only what differs is sent. A setting that the task leaves out is left as it is, so an omitted
    C(desired_count) stays with the autoscaler. A setting that cannot be changed fails the task.
  - 'Under CodeDeploy, a task definition, load balancers, network, platform version or capacity provider strategy that differs is left alone with a warning.
    Naming a later revision than the one that runs fails: deploy it with CodeDeploy.'
  - C(images) and C(variables) start from the revision that the service runs, or from C(task_definition) if it is given. A revision is registered only if
    something differs, with every other field and tag.
  - Options that say they are in the API's form take the keys of CreateService, in camelCase or snake_case. An unknown key is an error.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.rollout
  - longshore.containers.runner
module: ecs_service
options:
  availability_zone_rebalancing:
    choices:
      - ENABLED
      - DISABLED
    description:
      - Whether ECS moves tasks to keep the availability zones even.
    type: str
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
      - Capacity providers to run on, in the place of C(launch_type). Managed Instances need them. A change starts a deployment.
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
  client_token:
    description:
      - Idempotency token for the create, 36 characters at most. Omitted, a random one is used.
    type: str
  cluster:
    description:
      - Name or ARN of the cluster. Omitted, it is that of C(definition), or else C(default).
    type: str
  definition:
    description:
      - 'A whole service, as a dict or JSON text: what C(create-service) takes, what C(describe-services) gives, or an ecspresso file. Read-only keys and
        blanks are dropped, and the task''s other options go on top. Each key counts as its option would: take C(desiredCount) out to leave the count to an
        autoscaler. C(based_on) and C(rollback_from) overrule its C(taskDefinition); C(images) and C(variables) start from it, and stop if that would leave a
        newer revision''s changes behind.'
    type: raw
  delay:
    default: 10
    description:
      - Longest pause between two looks, in seconds. With C(state=deleting), or when the task gives C(delay) or C(repeat), a wait lasts C(delay) times
        C(repeat) seconds unless C(wait_timeout) is given.
    type: int
  deployment_configuration:
    description:
      - 'How deployments proceed, in the API''s form: C(maximum_percent), C(minimum_healthy_percent), C(deployment_circuit_breaker), C(alarms), C(strategy),
        C(bake_time_in_minutes), C(lifecycle_hooks) and the rest. Keys that are left out keep their values.'
    type: dict
  deployment_controller:
    description:
      - 'Who runs deployments, as C({type: ECS}), C(CODE_DEPLOY) or C(EXTERNAL).'
    type: dict
  desired_count:
    description:
      - Number of tasks. Omitted, a new service gets 1 and an existing one keeps its count.
    type: int
  enable_ecs_managed_tags:
    description:
      - Whether ECS tags new tasks with their cluster and service.
    type: bool
  enable_execute_command:
    description:
      - Whether new tasks accept ECS Exec.
    type: bool
  force_deletion:
    default: false
    description:
      - Whether to delete a service that has not been scaled to zero.
    type: bool
  force_new_deployment:
    default: false
    description:
      - Whether to start a deployment even if nothing differs, to pull a moved image tag for one.
    type: bool
  gateway_connectors:
    description:
      - Gateway connectors, in the API's form. An empty list removes them.
    elements: dict
    type: list
  health_check_grace_period_seconds:
    description:
      - Seconds for which a new task's failing health checks are ignored.
    type: int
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
      - Where the tasks run. It cannot be changed, except to return from a capacity provider strategy.
    type: str
  load_balancers:
    description:
      - Load balancers, in the API's form. An empty list changes nothing.
    elements: dict
    type: list
  monitoring:
    description:
      - Resolution of the service's metrics, in the API's form.
    type: dict
  must_exist:
    default: false
    description:
      - Whether to fail rather than create the service. Check mode fails too, unless an earlier task would have created it.
    type: bool
  name:
    aliases:
      - service
    description:
      - Name of the service. With C(state=present) it may come from C(definition).
    type: str
  network_configuration:
    description:
      - Subnets and security groups, for the awsvpc network mode. Keys that are left out keep their values.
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
      - Fargate platform version.
    type: str
  propagate_tags:
    choices:
      - TASK_DEFINITION
      - SERVICE
      - NONE
    description:
      - Whose tags new tasks get.
    type: str
  purge_load_balancers:
    default: false
    description:
      - Whether an omitted or empty C(load_balancers) removes the service's load balancers.
    type: bool
  purge_placement_constraints:
    default: false
    description:
      - Whether an omitted or empty C(placement_constraints) removes the service's constraints.
    type: bool
  purge_placement_strategy:
    default: false
    description:
      - Whether an omitted or empty C(placement_strategy) removes the service's strategy.
    type: bool
  purge_service_registries:
    default: false
    description:
      - Whether an omitted or empty C(service_registries) removes the service's registries.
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
  role:
    description:
      - Role, by name or ARN, with which ECS registers tasks with the load balancer. It cannot be changed, and no longer applies once ECS has put its
        service-linked role in its place.
    type: str
  rollback_from:
    description:
      - 'A revision to get away from: its number, C(family:revision) or ARN. If the service runs it, it goes back to the last one that completed before, and
        this one is deregistered unless it is in use. If the service has left it already, nothing is done.'
    type: str
  scheduling_strategy:
    choices:
      - DAEMON
      - REPLICA
    description:
      - C(DAEMON) runs one task on each instance. It cannot be changed.
    type: str
  service_connect_configuration:
    description:
      - 'Service Connect, in the API''s form. Keys that are left out keep their values, and an empty one is removed. C({enabled: false}) turns it off.'
    type: dict
  service_registries:
    description:
      - Cloud Map registries, in the API's form. An empty list changes nothing.
    elements: dict
    type: list
  state:
    choices:
      - present
      - absent
      - deleting
    description:
      - 'C(deleting) writes nothing: it waits until a service that was deleted is INACTIVE.'
    required: true
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - Tags that the resource should have. Omitted, its tags are left alone.
    type: dict
  task_definition:
    description:
      - C(family:revision), an ARN, or a family, which means its latest active revision. Needed to create a service.
    type: str
  variables:
    description:
      - 'Environment variables to set, by the name of the container and then of the variable: C({web: {RELEASE: "42", DEBUG: null}}). Null removes one; the
        others stay.'
    type: dict
  verify:
    default: false
    description:
      - 'Whether to check first what the tasks will need, and fail with every fault before any write: each image exists, for the definition''s architecture;
        the roles exist and trust ECS tasks; secrets, parameters and environment files exist (their values are never read); each C(awslogs) group exists or has
        C(awslogs-create-group); a service''s target groups exist and have a load balancer. It does not check what the roles are allowed to do. What may not be
        read, or is out of reach, is a warning. Registries other than ECR are asked over HTTPS without credentials, so a private one is a warning too. So, in
        check mode, is a fault, which an earlier task may mend. Check mode leaves out the architecture of an image in ECR, which would count the look as a
        pull. It runs when a revision is registered or a service is created or updated, except to scale down.'
    type: bool
  volume_configurations:
    description:
      - Volumes that are made when a task starts, in the API's form. An empty list removes them.
    elements: dict
    type: list
  vpc_lattice_configurations:
    description:
      - VPC Lattice target groups, in the API's form. An empty list removes them.
    elements: dict
    type: list
short_description: Create, change and delete an Amazon ECS service
"""

EXAMPLES = r"""
- name: Two tasks on Fargate behind a load balancer
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    task_definition: web
    desired_count: 2
    launch_type: FARGATE
    network_configuration:
      subnets: [subnet-0a1b2c3d, subnet-4e5f6a7b]
      security_groups: [web]
    load_balancers:
      - targetGroupArn: "{{ target_group_arn }}"
        containerName: web
        containerPort: 80
    deployment_configuration:
      deployment_circuit_breaker: {enable: true, rollback: true}

- name: A service from a file, with this build's revision
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    definition: "{{ lookup('ansible.builtin.template', 'ecs-service-def.json') }}"
    task_definition: web:42

- name: Deploy a revision, and go back if it does not come up
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    task_definition: web:42
    wait: true
    on_failure: rollback

- name: Delete the service and wait until it has drained
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: absent
    force_deletion: true
    wait: true

- name: Release one image, and keep everything else that the service runs with
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    must_exist: true
    images: {web: "registry.example.com/app:{{ release }}"}
    on_failure: rollback

- name: Get away from revision 42, if the service runs it
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    rollback_from: web:42
    wait: true

- name: Release three services side by side
  longshore.containers.ecs_service:
    cluster: prod
    state: present
    images: {app: "registry.example.com/app:{{ release }}"}
    on_failure: rollback
    for_each:
      - {name: web}
      - {name: worker}
      - {name: admin, desired_count: 1}
"""

RETURN = r"""
ansible_facts:
  description: The service as it was before its deletion, without C(events) and C(deployments), both under C(service) and key by key.
  returned: with state=absent, when ECS knows the service
  type: dict
deregistered_task_definition:
  description: ARN of the revision that was gone back from, and deregistered. Check mode predicts it for C(rollback_from).
  returned: when a revision was deregistered; a failure keeps it
  type: str
previous_task_definition:
  description: ARN of the revision that the service had before this task; null for a new service.
  returned: success; a failure keeps it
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
  description: How the rollout went.
  returned: when the task waited for a rollout; a failure keeps it
  type: dict
service:
  description: The service under the API's keys, such as C(serviceArn), C(status), C(taskDefinition), C(desiredCount), C(runningCount) and C(deployments), with
    C(tags) as a dict.
  returned: with state=present; a failure keeps it
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_service",
        argument_spec={
            "name": {'aliases': ['service'], 'type': 'str'},
            "state": {'choices': ['present', 'absent', 'deleting'], 'required': True, 'type': 'str'},
            "cluster": {'type': 'str'},
            "definition": {'type': 'raw'},
            "task_definition": {'type': 'str'},
            "images": {'type': 'dict'},
            "variables": {'type': 'dict'},
            "based_on": {'choices': ['running', 'latest'], 'type': 'str'},
            "verify": {'default': False, 'type': 'bool'},
            "rollback_from": {'type': 'str'},
            "must_exist": {'default': False, 'type': 'bool'},
            "desired_count": {'type': 'int'},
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
            "scheduling_strategy": {'choices': ['DAEMON', 'REPLICA'], 'type': 'str'},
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
            "load_balancers": {'elements': 'dict', 'type': 'list'},
            "purge_load_balancers": {'default': False, 'type': 'bool'},
            "role": {'type': 'str'},
            "health_check_grace_period_seconds": {'type': 'int'},
            "service_registries": {'elements': 'dict', 'type': 'list'},
            "purge_service_registries": {'default': False, 'type': 'bool'},
            "service_connect_configuration": {'type': 'dict'},
            "volume_configurations": {'elements': 'dict', 'type': 'list'},
            "vpc_lattice_configurations": {'elements': 'dict', 'type': 'list'},
            "gateway_connectors": {'elements': 'dict', 'type': 'list'},
            "monitoring": {'type': 'dict'},
            "deployment_configuration": {'type': 'dict'},
            "deployment_controller": {'type': 'dict'},
            "force_new_deployment": {'default': False, 'type': 'bool'},
            "availability_zone_rebalancing": {'choices': ['ENABLED', 'DISABLED'], 'type': 'str'},
            "placement_constraints": {'elements': 'dict', 'options': {'expression': {'type': 'str'}, 'type': {'type': 'str'}}, 'type': 'list'},
            "purge_placement_constraints": {'default': False, 'type': 'bool'},
            "placement_strategy": {'elements': 'dict', 'options': {'field': {'type': 'str'}, 'type': {'type': 'str'}}, 'type': 'list'},
            "purge_placement_strategy": {'default': False, 'type': 'bool'},
            "enable_execute_command": {'type': 'bool'},
            "enable_ecs_managed_tags": {'type': 'bool'},
            "propagate_tags": {'choices': ['TASK_DEFINITION', 'SERVICE', 'NONE'], 'type': 'str'},
            "client_token": {'no_log': False, 'type': 'str'},
            "force_deletion": {'default': False, 'type': 'bool'},
            "delay": {'default': 10, 'type': 'int'},
            "repeat": {'default': 10, 'type': 'int'},
            "wait": {'default': False, 'type': 'bool'},
            "wait_timeout": {'type': 'int'},
            "on_failure": {'choices': ['leave', 'rollback'], 'default': 'leave', 'type': 'str'},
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
        mutually_exclusive=[
            ['launch_type', 'capacity_provider_strategy'],
            ['rollback_from', 'task_definition'],
            ['rollback_from', 'images'],
            ['rollback_from', 'variables'],
            ['based_on', 'task_definition'],
            ['based_on', 'rollback_from'],
        ],
        required_one_of=[['name', 'definition']],
    )


if __name__ == "__main__":
    main()
