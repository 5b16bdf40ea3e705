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
  - Describe a Docker Swarm service.
  - Run it on a manager, or point C(docker_host) at one.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_swarm_service_info
options:
  health:
    default: false
    description:
      - Whether to say how the service stands, and why.
    type: bool
  log_lines:
    default: 20
    description:
      - How many lines of the log to return, up to 10000.
    type: int
  logs:
    default: false
    description:
      - Whether to return the end of the service's log. Its logging driver must be one that Docker can read.
    type: bool
  name:
    description:
      - Name or id of the service.
    required: true
    type: str
  tasks:
    default: false
    description:
      - Whether to return the service's tasks.
    type: bool
short_description: Describe a Docker Swarm service
"""

EXAMPLES = r"""
- name: Find out which image a service runs
  longshore.containers.docker_swarm_service_info:
    name: web
  register: web
"""

RETURN = r"""
cause:
  description: Why it is not healthy; otherwise empty.
  returned: with health=true
  type: str
exists:
  description: Whether the service exists.
  returned: success
  type: bool
healthy:
  description: Whether the service exists and is healthy.
  returned: with health=true
  type: bool
logs:
  description: The last lines that the service's containers printed, oldest first.
  elements: str
  returned: with logs=true
  type: list
service:
  description: The service under the API's keys, such as C(ID), C(Spec), C(Endpoint) and C(UpdateStatus); null if it does not exist.
  returned: success
  type: dict
services:
  contains:
    cause:
      description: Why it is not healthy, in the words of a failed deploy; otherwise empty.
      returned: success
      type: str
    changed_by_hand:
      description: Whether it was changed, added or removed by other means since the last recorded release. A job that was removed is not listed.
      returned: success
      type: bool
    healthy:
      description: Whether it runs at the wanted count and is not crashing. A job that is at work or has succeeded is healthy.
      returned: success
      type: bool
    image:
      description: Its image, without the digest.
      returned: success
      type: str
    logs:
      description: The last lines that the container at fault printed.
      elements: str
      returned: success
      type: list
    name:
      description: The service's name.
      returned: success
      type: str
    running:
      description: How many of its tasks run, of any version.
      returned: success
      type: int
    wanted:
      description: How many it should have. For a job, how many are to complete.
      returned: success
      type: int
  description: 'How it stands, as in C(docker_stack_info): one item, or none if it does not exist.'
  elements: dict
  returned: with health=true
  type: list
tasks:
  description: The tasks that Swarm remembers, newest first, under the API's keys such as C(NodeID), C(DesiredState) and C(Status).
  elements: dict
  returned: with tasks=true
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_swarm_service_info",
        argument_spec={
            "name": {'required': True, 'type': 'str'},
            "health": {'default': False, 'type': 'bool'},
            "tasks": {'default': False, 'type': 'bool'},
            "logs": {'default': False, 'type': 'bool'},
            "log_lines": {'default': 20, 'type': 'int'},
            "docker_host": {'aliases': ['docker_url'], 'default': 'unix:///var/run/docker.sock', 'type': 'str'},
            "cli_context": {'type': 'str'},
            "api_version": {'aliases': ['docker_api_version'], 'default': 'auto', 'type': 'str'},
            "timeout": {'default': 60, 'type': 'int'},
            "tls": {'default': False, 'type': 'bool'},
            "validate_certs": {'aliases': ['tls_verify'], 'default': False, 'type': 'bool'},
            "tls_hostname": {'type': 'str'},
            "ca_path": {'aliases': ['ca_cert', 'tls_ca_cert', 'cacert_path'], 'type': 'path'},
            "client_cert": {'aliases': ['tls_client_cert', 'cert_path'], 'type': 'path'},
            "client_key": {'aliases': ['tls_client_key', 'key_path'], 'no_log': False, 'type': 'path'},
            "use_ssh_client": {'default': False, 'type': 'bool'},
            "debug": {'default': False, 'type': 'bool'},
            "for_each": {'elements': 'dict', 'type': 'list'},
            "concurrency": {'default': 32, 'type': 'int'},
            "stop_on_failure": {'default': False, 'type': 'bool'},
            "rollback_together": {'default': False, 'type': 'bool'},
            "strict_check": {'default': False, 'type': 'bool'},
        },
        required_together=[['client_cert', 'client_key']],
    )


if __name__ == "__main__":
    main()
