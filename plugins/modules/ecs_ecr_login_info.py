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
  - Get a login to Amazon ECR.
  - It returns what C(docker_login) and C(registry_auth) take. The login lasts 12 hours, and is good for every registry of the region that the credentials may
    use. Ansible does not print the result, as if the task had C(no_log); register it to use it.
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: ecs_ecr_login_info
options:
  registry_id:
    description:
      - Account whose registry to name in the result. Omitted, it is that of the credentials.
    type: str
short_description: Get a login to Amazon ECR
"""

EXAMPLES = r"""
- name: Get a login
  longshore.containers.ecs_ecr_login_info:
  register: ecr

- name: Let a swarm pull from ECR
  longshore.containers.docker_swarm_service:
    name: web
    image: "{{ ecr.registry }}/app:42"
    registry_auth: "{{ ecr.registry_auth }}"
"""

RETURN = r"""
expires_at:
  description: When the password stops working.
  returned: success
  type: str
password:
  description: The user's password.
  returned: success
  type: str
registry:
  description: Host of the registry, such as C(123456789012.dkr.ecr.eu-west-1.amazonaws.com).
  returned: success
  type: str
registry_auth:
  contains:
    password:
      description: The user's password.
      returned: success
      type: str
    username:
      description: User to log in as.
      returned: success
      type: str
  description: The user and password, as the option of that name takes them.
  returned: success
  type: dict
registry_url:
  description: The same as a URL.
  returned: success
  type: str
username:
  description: User to log in as.
  returned: success
  type: str
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "ecs_ecr_login_info",
        argument_spec={
            "registry_id": {'type': 'str'},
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
