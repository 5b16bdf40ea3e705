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
  - Describe Amazon ECS clusters.
  - A cluster that does not exist, or has been deleted, is left out of the result.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_cluster_info
options:
  name:
    aliases:
      - cluster
    description:
      - Names or ARNs of the clusters. Omitted, it is every cluster of the region.
    elements: str
    type: list
short_description: Describe Amazon ECS clusters
"""

EXAMPLES = r"""
- name: Describe every cluster of the region
  longshore.containers.ecs_cluster_info:
  register: everything

- name: Fail unless a cluster exists
  longshore.containers.ecs_cluster_info:
    name: prod
  register: prod
  failed_when: prod.clusters | length == 0
"""

RETURN = r"""
clusters:
  description: 'The clusters in order of name, under the API''s keys: C(clusterArn), C(clusterName), C(status), C(capacityProviders),
    C(defaultCapacityProviderStrategy), C(settings), C(configuration), C(statistics), C(attachments), C(activeServicesCount), C(runningTasksCount) and more,
    with C(tags) as a dict.'
  elements: dict
  returned: success
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_cluster_info",
        argument_spec={
            "name": {'aliases': ['cluster'], 'elements': 'str', 'type': 'list'},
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
