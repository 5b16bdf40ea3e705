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
  - List or describe the services of an Amazon ECS cluster.
  - 'It reads a cluster of any size: every page of the listing, and the details in batches of ten, several at once. A cluster that does not exist fails the
    task, except in check mode, where an earlier task may have been about to create it.'
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_service_info
options:
  cluster:
    description:
      - Name or ARN of the cluster. Omitted, it is C(default).
    type: str
  details:
    default: false
    description:
      - Whether to describe the services. If false, the result is their ARNs.
    type: bool
  events:
    default: true
    description:
      - Whether the details include each service's C(events).
    type: bool
  health:
    default: false
    description:
      - Whether to add C(healthy), C(running), C(wanted), C(images), C(cause) and C(logs) to each service. It implies C(details).
    type: bool
  history:
    default: false
    description:
      - 'Whether to add C(history) to each service: its deployments of the last 90 days, oldest first, each with its C(time), C(task_definition), C(number),
        C(images), C(cause) and C(status) (C(good), C(failed), C(rolled_back), C(overtaken) or C(pending)). It implies C(details).'
    type: bool
  service:
    aliases:
      - name
    description:
      - Names or ARNs of the services. Omitted, it is all of the cluster's.
    elements: str
    type: list
short_description: List or describe the services of an Amazon ECS cluster
"""

EXAMPLES = r"""
- name: List the ARNs of a cluster's services
  longshore.containers.ecs_service_info:
    cluster: prod
  register: listed

- name: Describe two services, without their events
  longshore.containers.ecs_service_info:
    cluster: prod
    service: [web, worker]
    details: true
    events: false
  register: described
"""

RETURN = r"""
ansible_facts:
  description: The same values, as facts.
  returned: when called as ecs_service_facts
  type: dict
healthy:
  description: Whether all the services exist and are healthy.
  returned: with health=true
  type: bool
services:
  description: 'ARNs or, with C(details), the services under the API''s keys: C(serviceArn), C(serviceName), C(clusterArn), C(status), C(taskDefinition),
    C(desiredCount), C(runningCount), C(pendingCount), C(loadBalancers), C(deployments), C(events) and more.'
  elements: raw
  returned: success
  type: list
services_not_running:
  description: The C(arn) and C(reason), such as C(MISSING), of each service that ECS could not describe.
  elements: dict
  returned: with details
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_service_info",
        argument_spec={
            "cluster": {'type': 'str'},
            "details": {'default': False, 'type': 'bool'},
            "service": {'aliases': ['name'], 'elements': 'str', 'type': 'list'},
            "events": {'default': True, 'type': 'bool'},
            "health": {'default': False, 'type': 'bool'},
            "history": {'default': False, 'type': 'bool'},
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
