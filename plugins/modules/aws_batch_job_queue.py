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
  - Create, change and delete an AWS Batch job queue.
  - An omitted option leaves an existing queue's setting alone. A new queue needs C(priority) and C(compute_environment_order).
  - C(state=absent) disables the queue and deletes it. If it has unfinished jobs, the task fails first, also in check mode, unless it gives C(force).
  - An older name of C(batch_job_queue).
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: aws_batch_job_queue
options:
  compute_environment_order:
    description:
      - Up to three environments to run jobs in, each with C(compute_environment) (a name or ARN) and C(order). The lowest C(order) is tried first.
    elements: dict
    type: list
  force:
    default: false
    description:
      - Whether to delete a queue that has unfinished jobs, which terminates them.
    type: bool
  job_queue_name:
    description:
      - Name of the queue, or the ARN of one that exists.
    required: true
    type: str
  job_queue_state:
    choices:
      - ENABLED
      - DISABLED
    default: ENABLED
    description:
      - Whether the queue accepts new jobs. The default applies only to a new queue.
    type: str
  job_state_time_limit_actions:
    description:
      - What to do with a job that blocks the head of the queue. An empty list removes all actions.
    elements: dict
    suboptions:
      action:
        choices:
          - CANCEL
        default: CANCEL
        description:
          - What to do then.
        type: str
      max_time_seconds:
        aliases:
          - maxTimeSeconds
        description:
          - Seconds that it may be stuck, from 600 to 86400.
        required: true
        type: int
      reason:
        description:
          - Why the job is stuck, such as C(MISCONFIGURATION:JOB_RESOURCE_REQUIREMENT).
        required: true
        type: str
      state:
        choices:
          - RUNNABLE
        default: RUNNABLE
        description:
          - State that it is stuck in.
        type: str
    type: list
  priority:
    description:
      - Rank among the queues that share an environment. The highest is served first.
    type: int
  purge_tags:
    default: true
    description:
      - Whether to remove tags that C(tags) does not list. AWS's own C(aws:) tags always stay.
    type: bool
  scheduling_policy_arn:
    description:
      - ARN of a fair-share scheduling policy. It can be replaced, but not removed.
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the queue should exist.
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - Tags that the resource should have. Omitted, its tags are left alone.
    type: dict
  wait:
    default: true
    description:
      - Whether to wait until the resource is C(VALID), or gone, and to fail with Batch's reason if it is C(INVALID). The waits that Batch demands between two
        calls, such as disabling and deleting, happen either way.
    type: bool
  wait_timeout:
    default: 1200
    description:
      - Seconds that each wait may last.
    type: int
short_description: Create, change and delete an AWS Batch job queue
"""

EXAMPLES = r"""
- name: A queue that prefers Spot, and cancels jobs that can never run
  longshore.containers.batch_job_queue:
    job_queue_name: renders
    priority: 10
    compute_environment_order:
      - {order: 1, compute_environment: renders-spot}
      - {order: 2, compute_environment: renders-on-demand}
    job_state_time_limit_actions:
      - {reason: "MISCONFIGURATION:JOB_RESOURCE_REQUIREMENT", max_time_seconds: 600}

- name: Stop accepting jobs
  longshore.containers.batch_job_queue:
    job_queue_name: renders
    job_queue_state: DISABLED

- name: Disable and delete the queue
  longshore.containers.batch_job_queue:
    job_queue_name: renders
    state: absent
"""

RETURN = r"""
batch_job_queue_action:
  description: 'What was done: C(none), C(added), C(updated) or C(deleted).'
  returned: success; a failure keeps it
  type: str
response:
  description: 'The queue in snake_case: C(job_queue_arn), C(job_queue_name), C(state), C(status), C(status_reason), C(priority), C(compute_environment_order),
    C(tags) and more. Null with C(state=absent).'
  returned: success; a failure keeps it
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "batch_job_queue",
        argument_spec={
            "job_queue_name": {'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "force": {'default': False, 'type': 'bool'},
            "job_queue_state": {'choices': ['ENABLED', 'DISABLED'], 'default': 'ENABLED', 'type': 'str'},
            "priority": {'type': 'int'},
            "compute_environment_order": {'elements': 'dict', 'type': 'list'},
            "scheduling_policy_arn": {'type': 'str'},
            "job_state_time_limit_actions": {
                'elements': 'dict',
                'options': {
                    'action': {'choices': ['CANCEL'], 'default': 'CANCEL', 'type': 'str'},
                    'max_time_seconds': {'aliases': ['maxTimeSeconds'], 'required': True, 'type': 'int'},
                    'reason': {'required': True, 'type': 'str'},
                    'state': {'choices': ['RUNNABLE'], 'default': 'RUNNABLE', 'type': 'str'},
                },
                'type': 'list',
            },
            "tags": {'aliases': ['resource_tags'], 'type': 'dict'},
            "purge_tags": {'default': True, 'type': 'bool'},
            "wait": {'default': True, 'type': 'bool'},
            "wait_timeout": {'default': 1200, 'type': 'int'},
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
