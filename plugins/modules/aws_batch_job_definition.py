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
  - Register and deregister AWS Batch job definitions.
  - The task describes the whole definition. A new revision is registered only when that differs from the latest active one; tags alone are changed in place.
    Without C(tags), a new revision gets those of the one before.
  - Keys inside dicts and lists may be in snake_case or in the API's camelCase.
  - An older name of C(batch_job_definition).
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: aws_batch_job_definition
options:
  attempts:
    description:
      - How often a job is tried, from 1 to 10. Short for C(retry_strategy.attempts).
    type: int
  command:
    default: []
    description:
      - Command and arguments, in place of the image's.
    elements: str
    type: list
  definition:
    description:
      - 'A whole definition, as a dict or JSON text: as C(aws batch register-job-definition) takes it, or as C(describe-job-definitions) or the console gives
        it. Multi-node, multi-container and EKS jobs need it. The task''s other options go on top: a list replaces a list, and a dict and C(tags) are merged.'
    type: raw
  environment:
    default: []
    description:
      - Variables, each a C(name) and a C(value). Batch drops those with an empty value. Of two with one name the last counts.
    elements: dict
    type: list
  ephemeral_storage:
    description:
      - 'On Fargate, the scratch space: C(size_in_gib).'
    type: dict
  execution_role_arn:
    description:
      - ARN of the role that pulls the image, reads secrets and writes logs. Fargate needs one.
    type: str
  fargate_platform_configuration:
    description:
      - On Fargate, the C(platform_version).
    type: dict
  image:
    description:
      - Image of the container. Required with C(state=present), unless C(definition) is given.
    type: str
  job_definition_arn:
    description:
      - The one revision to deregister with C(state=absent), as an ARN or C(name:revision).
    type: str
  job_definition_name:
    description:
      - Name of the job definition. Required, unless C(definition) has it.
    type: str
  job_role_arn:
    description:
      - ARN of the role that the job's own code acts under.
    type: str
  linux_parameters:
    description:
      - Linux settings, such as C(init_process_enabled), C(shared_memory_size), C(devices) and C(tmpfs).
    type: dict
  log_configuration:
    description:
      - 'Where output goes: C(log_driver), C(options) and C(secret_options).'
    type: dict
  memory:
    description:
      - Memory limit in MiB. Either this or a C(MEMORY) resource requirement is needed.
    type: int
  mount_points:
    default: []
    description:
      - Where volumes appear, each with C(source_volume), C(container_path) and C(read_only).
    elements: dict
    type: list
  network_configuration:
    description:
      - 'On Fargate, C(assign_public_ip): C(ENABLED) or C(DISABLED).'
    type: dict
  parameters:
    description:
      - Default values for the C(Ref::name) placeholders in C(command).
    type: dict
  platform_capabilities:
    description:
      - 'Where jobs can run: C(EC2), which is Batch''s default, or C(FARGATE).'
    elements: str
    type: list
  privileged:
    description:
      - 'Whether the container has root''s powers on its host: true or false.'
    type: str
  propagate_tags:
    default: false
    description:
      - Whether a job's tags are copied to its ECS task.
    type: bool
  purge_tags:
    default: true
    description:
      - Whether to remove tags that C(tags) does not list. AWS's own C(aws:) tags always stay.
    type: bool
  readonly_root_filesystem:
    description:
      - 'Whether the root file system is read-only: true or false.'
    type: str
  repository_credentials:
    description:
      - 'Login to a private registry: C(credentials_parameter), the ARN of a secret.'
    type: dict
  resource_requirements:
    description:
      - Sizes, each a C(type) (C(VCPU), C(MEMORY) or C(GPU)) and a C(value), such as 0.25 vCPU on Fargate.
    elements: dict
    type: list
  retry_strategy:
    description:
      - 'When to try a job again: C(attempts), and C(evaluate_on_exit) rules of C(action) with C(on_exit_code), C(on_reason) or C(on_status_reason).'
    type: dict
  runtime_platform:
    description:
      - On Fargate, the C(cpu_architecture) and C(operating_system_family).
    type: dict
  scheduling_priority:
    description:
      - Rank of the jobs within their share of a fair-share queue.
    type: int
  secrets:
    description:
      - Variables read from Secrets Manager or Parameter Store, each a C(name) and a C(value_from).
    elements: dict
    type: list
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - C(absent) deregisters the revision in C(job_definition_arn), or else every active revision.
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - Tags that the resource should have. Omitted, its tags are left alone.
    type: dict
  timeout:
    description:
      - 'When Batch ends an attempt: C(attempt_duration_seconds), at least 60.'
    type: dict
  type:
    description:
      - Kind of job; C(container) if omitted.
    type: str
  ulimits:
    default: []
    description:
      - Resource limits, each with C(name), C(soft_limit) and C(hard_limit).
    elements: dict
    type: list
  user:
    description:
      - User that the command runs as.
    type: str
  vcpus:
    description:
      - Whole vCPUs to reserve. Either this or a C(VCPU) resource requirement is needed.
    type: int
  volumes:
    default: []
    description:
      - Volumes, each a C(name) with C(host) or C(efs_volume_configuration).
    elements: dict
    type: list
short_description: Register and deregister AWS Batch job definitions
"""

EXAMPLES = r"""
- name: A job for Fargate that is retried when it loses its host
  longshore.containers.batch_job_definition:
    job_definition_name: report
    platform_capabilities: [FARGATE]
    image: registry.example.com/report:1.4
    command: [report, --day, "Ref::day"]
    parameters: {day: yesterday}
    resource_requirements:
      - {type: VCPU, value: 0.5}
      - {type: MEMORY, value: 1024}
    execution_role_arn: arn:aws:iam::123456789012:role/batch-execution
    secrets:
      - {name: DATABASE_URL, value_from: "arn:aws:ssm:us-east-1:123456789012:parameter/report/database"}
    retry_strategy:
      attempts: 3
      evaluate_on_exit:
        - {on_status_reason: "Your Spot Task was interrupted*", action: RETRY}
        - {on_reason: "*", action: EXIT}
    timeout: {attempt_duration_seconds: 1800}

- name: Deregister one revision
  longshore.containers.batch_job_definition:
    job_definition_name: report
    job_definition_arn: report:3
    state: absent

- name: Deregister every revision
  longshore.containers.batch_job_definition:
    job_definition_name: report
    state: absent

- name: A job of several containers, from a file
  longshore.containers.batch_job_definition:
    definition: "{{ lookup('ansible.builtin.file', 'job-definition.json') }}"
    attempts: 3
"""

RETURN = r"""
batch_job_definition_action:
  description: 'What was done: C(none), C(added), C(updated with new version), C(updated) (tags only) or C(deregistered).'
  returned: success; a failure keeps it
  type: str
response:
  description: 'The latest active revision in snake_case: C(job_definition_arn), C(job_definition_name), C(revision), C(status), C(type),
    C(container_properties), C(parameters), C(tags) and more. Null with C(state=absent).'
  returned: success
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "batch_job_definition",
        argument_spec={
            "job_definition_name": {'type': 'str'},
            "definition": {'type': 'raw'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "job_definition_arn": {'type': 'str'},
            "type": {'type': 'str'},
            "platform_capabilities": {'elements': 'str', 'type': 'list'},
            "parameters": {'type': 'dict'},
            "attempts": {'type': 'int'},
            "retry_strategy": {'type': 'dict'},
            "timeout": {'type': 'dict'},
            "scheduling_priority": {'type': 'int'},
            "propagate_tags": {'default': False, 'type': 'bool'},
            "image": {'type': 'str'},
            "vcpus": {'type': 'int'},
            "memory": {'type': 'int'},
            "resource_requirements": {'elements': 'dict', 'type': 'list'},
            "command": {'default': [], 'elements': 'str', 'type': 'list'},
            "environment": {'default': [], 'elements': 'dict', 'type': 'list'},
            "secrets": {'elements': 'dict', 'no_log': False, 'type': 'list'},
            "job_role_arn": {'type': 'str'},
            "execution_role_arn": {'type': 'str'},
            "log_configuration": {'type': 'dict'},
            "volumes": {'default': [], 'elements': 'dict', 'type': 'list'},
            "mount_points": {'default': [], 'elements': 'dict', 'type': 'list'},
            "readonly_root_filesystem": {'type': 'str'},
            "privileged": {'type': 'str'},
            "ulimits": {'default': [], 'elements': 'dict', 'type': 'list'},
            "user": {'type': 'str'},
            "linux_parameters": {'type': 'dict'},
            "repository_credentials": {'type': 'dict'},
            "network_configuration": {'type': 'dict'},
            "fargate_platform_configuration": {'type': 'dict'},
            "ephemeral_storage": {'type': 'dict'},
            "runtime_platform": {'type': 'dict'},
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
