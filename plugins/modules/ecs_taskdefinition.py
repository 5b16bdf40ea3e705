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
  - Register and deregister Amazon ECS task definitions.
  - A new revision is registered only when the definition differs from the family's latest active revision, once AWS's defaults and ordering are allowed for.
    That takes one read, however many revisions the family has. Without C(tags), a new revision gets those of the one before.
  - On top of C(definition) or C(based_on), an option that is a list replaces the whole list, a dict and C(tags) are merged, and an option's default does not
    apply.
  - A variable with no value is left out, and of two with one name the last counts.
  - Options that say they are in the API's form take the keys of RegisterTaskDefinition, in camelCase or snake_case. An unknown key is an error.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_taskdefinition
options:
  all_revisions:
    default: false
    description:
      - With C(state=absent), whether to deregister every active revision of C(family). If a service, task, EventBridge rule or schedule in the region uses
        one, or that cannot be told, the task fails and deregisters none.
    type: bool
  arn:
    description:
      - ARN of the revision to deregister.
    type: str
  based_on:
    description:
      - A family, C(family:revision) or ARN to start from, with every field and tag. The task's other options go on top.
    type: str
  containers:
    description:
      - Container definitions, in the API's form. Required with C(state=present), unless C(definition) or C(based_on) has them.
    elements: dict
    type: list
  cpu:
    description:
      - CPU of the whole task, as C(512) or C(0.5 vCPU).
    type: str
  definition:
    description:
      - 'A whole definition, as a dict or JSON text: as C(aws ecs register-task-definition) takes it, or as C(describe-task-definition) or the console gives
        it. The task''s other options go on top.'
    type: raw
  enable_fault_injection:
    description:
      - Whether the task accepts fault injection requests.
    type: bool
  ephemeral_storage:
    description:
      - 'Scratch space on Fargate, in the API''s form: C({size_in_gib: 50}).'
    type: dict
  execution_role_arn:
    description:
      - Role, by name or ARN, with which ECS pulls images, reads secrets and writes logs.
    type: str
  family:
    description:
      - Name that the revisions share. Omitted, it is that of C(definition) or C(based_on).
    type: str
  force_create:
    default: false
    description:
      - Whether to register a revision even if nothing differs.
    type: bool
  images:
    description:
      - Images to set, by the name of the container. An unknown container is an error.
    type: dict
  inference_accelerators:
    description:
      - Elastic Inference accelerators, in the API's form.
    elements: dict
    type: list
  ipc_mode:
    choices:
      - host
      - task
      - none
    description:
      - IPC namespace that the containers share.
    type: str
  keep_revisions:
    description:
      - How many of the family's newest active revisions to keep. Older ones are deregistered, but never the task's own, the one in C(based_on), or one that a
        service or task in any cluster of the region uses.
    type: int
  launch_type:
    choices:
      - EC2
      - FARGATE
      - EXTERNAL
      - MANAGED_INSTANCES
    description:
      - Launch type that ECS checks the definition against. C(FARGATE) needs C(cpu) and C(memory).
    type: str
  memory:
    description:
      - Memory of the whole task, as C(1024) (MiB) or C(1GB).
    type: str
  network_mode:
    choices:
      - default
      - bridge
      - host
      - none
      - awsvpc
    default: bridge
    description:
      - How the containers are networked. C(default) leaves the choice to ECS, as Windows needs.
    type: str
  pid_mode:
    choices:
      - host
      - task
    description:
      - Process namespace that the containers share.
    type: str
  placement_constraints:
    description:
      - Limits on the instances that may run the task. Not for Fargate.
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
  proxy_configuration:
    description:
      - App Mesh proxy, in the API's form.
    type: dict
  purge_tags:
    default: true
    description:
      - Whether to remove tags that C(tags) does not list. AWS's own C(aws:) tags always stay.
    type: bool
  requires_compatibilities:
    choices:
      - EC2
      - FARGATE
      - EXTERNAL
      - MANAGED_INSTANCES
    description:
      - Several launch types, in the place of C(launch_type).
    elements: str
    type: list
  revision:
    description:
      - With C(state=present), the number that the revision must have; the task fails if that revision exists with other content or cannot be the next one.
    type: int
  runtime_platform:
    default:
      cpuArchitecture: X86_64
      operatingSystemFamily: LINUX
    description:
      - Operating system and processor that the task needs.
    suboptions:
      cpuArchitecture:
        aliases:
          - cpu_architecture
        choices:
          - X86_64
          - ARM64
        description:
          - Processor architecture.
        type: str
      operatingSystemFamily:
        aliases:
          - operating_system_family
        choices:
          - LINUX
          - WINDOWS_SERVER_2016_FULL
          - WINDOWS_SERVER_2019_FULL
          - WINDOWS_SERVER_2019_CORE
          - WINDOWS_SERVER_2004_CORE
          - WINDOWS_SERVER_20H2_CORE
          - WINDOWS_SERVER_2022_FULL
          - WINDOWS_SERVER_2022_CORE
          - WINDOWS_SERVER_2025_FULL
          - WINDOWS_SERVER_2025_CORE
        description:
          - Operating system.
        type: str
    type: dict
  state:
    choices:
      - present
      - absent
    description:
      - C(absent) deregisters one revision, named by C(arn) or by C(family) and C(revision), or with C(all_revisions) the whole family.
    required: true
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - Tags that the resource should have. Omitted, its tags are left alone.
    type: dict
  task_role_arn:
    description:
      - Role, by name or ARN, that the containers' own code gets.
    type: str
  trusted_execution_configuration:
    description:
      - Trusted execution environment, in the API's form.
    type: dict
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
  volumes:
    description:
      - Volumes that the containers can mount, in the API's form.
    elements: dict
    type: list
short_description: Register and deregister Amazon ECS task definitions
"""

EXAMPLES = r"""
- name: A web server for Fargate
  longshore.containers.ecs_taskdefinition:
    family: web
    state: present
    launch_type: FARGATE
    network_mode: awsvpc
    cpu: 0.5 vCPU
    memory: 1GB
    execution_role_arn: ecsTaskExecutionRole
    containers:
      - name: web
        image: nginx:1.27
        portMappings:
          - containerPort: 80
        environment:
          - {name: MODE, value: production}
    tags:
      team: shop
  register: web

- name: Deregister the first revision
  longshore.containers.ecs_taskdefinition:
    family: web
    revision: 1
    state: absent

- name: The repository's own file, with this build's image
  longshore.containers.ecs_taskdefinition:
    state: present
    definition: "{{ lookup('ansible.builtin.file', 'task-definition.json') }}"
    images: {web: "registry.example.com/app:{{ release }}"}
    keep_revisions: 20

- name: A family for migrations, like the latest of web
  longshore.containers.ecs_taskdefinition:
    state: present
    family: migrate
    based_on: web
    variables: {web: {ROLE: migrate, PORT: null}}

- name: Deregister a whole family, unless something uses it
  longshore.containers.ecs_taskdefinition:
    family: migrate
    state: absent
    all_revisions: true
"""

RETURN = r"""
deregistered:
  description: ARNs of the revisions that were deregistered.
  elements: str
  returned: with keep_revisions or all_revisions; a failure keeps it
  type: list
tags:
  description: The revision's tags.
  returned: with state=present
  type: dict
taskdefinition:
  description: The revision under the API's keys, such as C(taskDefinitionArn), C(family), C(revision), C(status) and C(containerDefinitions).
  returned: when the revision exists
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_taskdefinition",
        argument_spec={
            "state": {'choices': ['present', 'absent'], 'required': True, 'type': 'str'},
            "family": {'type': 'str'},
            "definition": {'type': 'raw'},
            "based_on": {'type': 'str'},
            "images": {'type': 'dict'},
            "variables": {'type': 'dict'},
            "verify": {'default': False, 'type': 'bool'},
            "keep_revisions": {'type': 'int'},
            "revision": {'type': 'int'},
            "arn": {'type': 'str'},
            "all_revisions": {'default': False, 'type': 'bool'},
            "force_create": {'default': False, 'type': 'bool'},
            "containers": {'elements': 'dict', 'type': 'list'},
            "volumes": {'elements': 'dict', 'type': 'list'},
            "network_mode": {'choices': ['default', 'bridge', 'host', 'none', 'awsvpc'], 'default': 'bridge', 'type': 'str'},
            "task_role_arn": {'type': 'str'},
            "execution_role_arn": {'type': 'str'},
            "launch_type": {'choices': ['EC2', 'FARGATE', 'EXTERNAL', 'MANAGED_INSTANCES'], 'type': 'str'},
            "requires_compatibilities": {'choices': ['EC2', 'FARGATE', 'EXTERNAL', 'MANAGED_INSTANCES'], 'elements': 'str', 'type': 'list'},
            "cpu": {'type': 'str'},
            "memory": {'type': 'str'},
            "placement_constraints": {'elements': 'dict', 'options': {'expression': {'type': 'str'}, 'type': {'type': 'str'}}, 'type': 'list'},
            "runtime_platform": {
                'default': {'cpuArchitecture': 'X86_64', 'operatingSystemFamily': 'LINUX'},
                'options': {
                    'cpuArchitecture': {'aliases': ['cpu_architecture'], 'choices': ['X86_64', 'ARM64'], 'type': 'str'},
                    'operatingSystemFamily': {
                        'aliases': ['operating_system_family'],
                        'choices': [
                            'LINUX',
                            'WINDOWS_SERVER_2016_FULL',
                            'WINDOWS_SERVER_2019_FULL',
                            'WINDOWS_SERVER_2019_CORE',
                            'WINDOWS_SERVER_2004_CORE',
                            'WINDOWS_SERVER_20H2_CORE',
                            'WINDOWS_SERVER_2022_FULL',
                            'WINDOWS_SERVER_2022_CORE',
                            'WINDOWS_SERVER_2025_FULL',
                            'WINDOWS_SERVER_2025_CORE',
                        ],
                        'type': 'str',
                    },
                },
                'type': 'dict',
            },
            "ephemeral_storage": {'type': 'dict'},
            "pid_mode": {'choices': ['host', 'task'], 'type': 'str'},
            "ipc_mode": {'choices': ['host', 'task', 'none'], 'type': 'str'},
            "proxy_configuration": {'type': 'dict'},
            "inference_accelerators": {'elements': 'dict', 'type': 'list'},
            "enable_fault_injection": {'type': 'bool'},
            "trusted_execution_configuration": {'type': 'dict'},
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
        mutually_exclusive=[['launch_type', 'requires_compatibilities'], ['definition', 'based_on']],
    )


if __name__ == "__main__":
    main()
