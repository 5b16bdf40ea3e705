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
  - Submit an AWS Batch job and wait for it, or cancel or terminate one.
  - Like a command, a task without C(job_id) submits a new job on every run. With C(job_id) it acts on that job, and a second run changes nothing.
  - A task that waits fails when the job fails, or when Batch reports that it can never be placed, and gives the cause in one line. C(rollout) has the failed
    attempts and the end of the log. A job goes on when the wait for it times out.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: batch_job
options:
  array_size:
    description:
      - Makes an array job of this many children, from 2 to 10000.
    type: int
  container_overrides:
    description:
      - 'What differs from the definition''s container: C(command), C(environment), C(resource_requirements), C(instance_type). C(vcpus) and C(memory) are sent
        as resource requirements, which always take effect.'
    type: dict
  depends_on:
    description:
      - Up to 20 jobs that must succeed first. Each is an id, or for array jobs a dict of C(job_id) and C(type) (C(N_TO_N) or C(SEQUENTIAL)).
    elements: raw
    type: list
  ecs_properties_override:
    description:
      - What differs from a definition with C(ecsProperties), in the API's form.
    type: dict
  eks_properties_override:
    description:
      - What differs from a definition with C(eksProperties), in the API's form.
    type: dict
  job_definition:
    description:
      - 'What to run: C(name:revision), an ARN, or a name for its latest active revision.'
    type: str
  job_id:
    description:
      - Id of a job that was submitted earlier. It excludes the options of a new job.
    type: str
  job_name:
    description:
      - Name of the new job. It need not be unique.
    type: str
  job_queue:
    description:
      - Queue to submit to, by name or ARN.
    type: str
  log_lines:
    default: 20
    description:
      - How many lines from the end of the job's log to return after a wait, up to 10000. With 0 the log is not read.
    type: int
  node_overrides:
    description:
      - What differs from a multi-node definition, in the API's form.
    type: dict
  parameters:
    description:
      - Values for the C(Ref::name) placeholders in the definition's command.
    type: dict
  propagate_tags:
    description:
      - Replaces the definition's C(propagate_tags).
    type: bool
  reason:
    default: Stopped by Ansible
    description:
      - Why the job is cancelled or terminated. Batch keeps it as the job's reason.
    type: str
  retry_strategy:
    description:
      - 'Replaces the definition''s C(retry_strategy): C(attempts) and C(evaluate_on_exit).'
    type: dict
  scheduling_priority:
    description:
      - Replaces the definition's C(scheduling_priority).
    type: int
  share_identifier:
    description:
      - Share that the job counts towards. A fair-share queue needs one; other queues refuse it.
    type: str
  state:
    choices:
      - present
      - cancelled
      - terminated
    default: present
    description:
      - C(present) submits a job, or follows the one in C(job_id). C(cancelled) takes a job out of its queue, and fails if it has started. C(terminated) stops
        it in any state.
    type: str
  tags:
    aliases:
      - resource_tags
    description:
      - Tags of the job.
    type: dict
  timeout:
    description:
      - 'Replaces the definition''s C(timeout): C(attempt_duration_seconds).'
    type: dict
  wait:
    default: true
    description:
      - Whether to wait until the job has ended.
    type: bool
  wait_timeout:
    default: 3600
    description:
      - Seconds to wait at most.
    type: int
short_description: Submit an AWS Batch job and wait for it, or cancel or terminate one
"""

EXAMPLES = r"""
- name: Run a job, and fail if it fails
  longshore.containers.batch_job:
    job_name: report-monday
    job_queue: reports
    job_definition: report
    parameters: {day: monday}
    container_overrides:
      environment: [{name: LOG_LEVEL, value: debug}]
  register: report

- name: Start 100 renders without waiting
  longshore.containers.batch_job:
    job_name: frames
    job_queue: renders
    job_definition: render:7
    array_size: 100
    wait: false
  register: frames

- name: Join them once all have succeeded
  longshore.containers.batch_job:
    job_name: film
    job_queue: renders
    job_definition: join
    depends_on: ["{{ frames.job_id }}"]
    wait_timeout: 7200

- name: Stop the renders
  longshore.containers.batch_job:
    job_id: "{{ frames.job_id }}"
    state: terminated
    reason: Wrong scene
"""

RETURN = r"""
exit_code:
  description: Exit code of the last attempt; for an array or multi-node job, that of a child that failed.
  returned: when a container has exited; a failure keeps it
  type: int
job:
  description: 'The job in snake_case: C(job_id), C(job_arn), C(job_name), and once it has been read C(status), C(attempts), C(container), C(array_properties)
    and more.'
  returned: success; a failure keeps it
  type: dict
job_id:
  description: The job's id; all zeros for a job that check mode did not submit.
  returned: success; a failure keeps it
  type: str
logs:
  description: The last C(log_lines) lines of the job's log, or after a failure those of the newest failed attempt.
  elements: str
  returned: success; a failure keeps it
  type: list
reason:
  description: Batch's reason for the status.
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
  description: How the wait ended. C(failed_tasks) holds attempts, and C(events) the statuses that were seen.
  returned: after a wait with state=present; a failure keeps it
  type: dict
status:
  description: The job's status as last seen, from C(SUBMITTED) to C(SUCCEEDED) or C(FAILED).
  returned: success; a failure keeps it
  type: str
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "batch_job",
        argument_spec={
            "state": {'choices': ['present', 'cancelled', 'terminated'], 'default': 'present', 'type': 'str'},
            "job_id": {'type': 'str'},
            "reason": {'default': 'Stopped by Ansible', 'type': 'str'},
            "wait": {'default': True, 'type': 'bool'},
            "wait_timeout": {'default': 3600, 'type': 'int'},
            "log_lines": {'default': 20, 'type': 'int'},
            "job_name": {'type': 'str'},
            "job_queue": {'type': 'str'},
            "job_definition": {'type': 'str'},
            "parameters": {'type': 'dict'},
            "container_overrides": {'type': 'dict'},
            "node_overrides": {'type': 'dict'},
            "ecs_properties_override": {'type': 'dict'},
            "eks_properties_override": {'type': 'dict'},
            "array_size": {'type': 'int'},
            "depends_on": {'elements': 'raw', 'type': 'list'},
            "retry_strategy": {'type': 'dict'},
            "timeout": {'type': 'dict'},
            "share_identifier": {'type': 'str'},
            "scheduling_priority": {'type': 'int'},
            "tags": {'aliases': ['resource_tags'], 'type': 'dict'},
            "propagate_tags": {'type': 'bool'},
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
        required_if=[['state', 'cancelled', ['job_id'], False], ['state', 'terminated', ['job_id'], False]],
        required_one_of=[['job_id', 'job_name']],
        required_together=[['job_name', 'job_queue', 'job_definition']],
    )


if __name__ == "__main__":
    main()
