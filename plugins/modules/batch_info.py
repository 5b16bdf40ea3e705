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
  - Describe AWS Batch compute environments, job queues, job definitions and jobs.
  - With no options it returns all kinds but jobs in full. Once a kind is asked for, by names or in C(include), the others come back empty. A name that Batch
    does not know is left out.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: batch_info
options:
  compute_environments:
    description:
      - Compute environments to describe, by name or ARN.
    elements: str
    type: list
  include:
    choices:
      - compute_environments
      - job_queues
      - job_definitions
      - jobs
    description:
      - Kinds to return in full, unless their own option gives names. C(jobs) returns the jobs of C(job_queues), or of all queues, together with those queues.
    elements: str
    type: list
  job_definition_status:
    choices:
      - ACTIVE
      - INACTIVE
      - ALL
    default: ACTIVE
    description:
      - Which revisions of a job definition to return.
    type: str
  job_definitions:
    description:
      - Job definitions to describe. A name means its revisions; C(name:revision) or a revision's ARN means that one, whatever its status.
    elements: str
    type: list
  job_queues:
    description:
      - Job queues to describe, by name or ARN.
    elements: str
    type: list
  job_status:
    choices:
      - SUBMITTED
      - PENDING
      - RUNNABLE
      - STARTING
      - RUNNING
      - SUCCEEDED
      - FAILED
    description:
      - Statuses of the jobs to return; giving it includes C(jobs). Omitted, it is all of them.
    elements: str
    type: list
short_description: Describe AWS Batch compute environments, job queues, job definitions and jobs
"""

EXAMPLES = r"""
- name: Everything in the region
  longshore.containers.batch_info:
  register: batch

- name: One queue, and the active revisions of one job definition
  longshore.containers.batch_info:
    job_queues: [reports]
    job_definitions: [report]
  register: batch

- name: All compute environments, and nothing else
  longshore.containers.batch_info:
    include: [compute_environments]
  register: batch

- name: The jobs that wait or run in a queue
  longshore.containers.batch_info:
    job_queues: [reports]
    job_status: [RUNNABLE, STARTING, RUNNING]
  register: batch
"""

RETURN = r"""
compute_environments:
  description: The environments in order of name, each like the C(response) of C(batch_compute_environment).
  elements: dict
  returned: success
  type: list
job_definitions:
  description: The revisions in order of name and newest first, each like the C(response) of C(batch_job_definition).
  elements: dict
  returned: success
  type: list
job_queues:
  description: The queues in order of name, each like the C(response) of C(batch_job_queue).
  elements: dict
  returned: success
  type: list
jobs:
  description: 'The jobs, newest first: C(job_id), C(job_name), C(job_queue_name), C(status), C(status_reason), C(created_at), C(container) and more. An array
    job is one entry.'
  elements: dict
  returned: when jobs are asked for
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "batch_info",
        argument_spec={
            "compute_environments": {'elements': 'str', 'type': 'list'},
            "job_queues": {'elements': 'str', 'type': 'list'},
            "job_definitions": {'elements': 'str', 'type': 'list'},
            "job_definition_status": {'choices': ['ACTIVE', 'INACTIVE', 'ALL'], 'default': 'ACTIVE', 'type': 'str'},
            "include": {'choices': ['compute_environments', 'job_queues', 'job_definitions', 'jobs'], 'elements': 'str', 'type': 'list'},
            "job_status": {'choices': ['SUBMITTED', 'PENDING', 'RUNNABLE', 'STARTING', 'RUNNING', 'SUCCEEDED', 'FAILED'], 'elements': 'str', 'type': 'list'},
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
