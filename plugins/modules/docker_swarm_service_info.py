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
  - Longshore contributors
description:
  - Describe a Docker Swarm service.
  - Run it on a manager, or point C(docker_host) at one.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_swarm_service_info
options:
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
exists:
  description: Whether the service exists.
  returned: success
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
            "strict_check": {'default': False, 'type': 'bool'},
        },
        required_together=[['client_cert', 'client_key']],
    )
