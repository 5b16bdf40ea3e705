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
  - List the stacks of a Docker swarm.
  - Run it on a manager, or point C(docker_host) at one. It does not need the docker program.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_stack_info
options:
  docker_cli:
    description:
      - 'Makes no difference: the module talks to the engine itself.'
    type: path
short_description: List the stacks of a Docker swarm
"""

EXAMPLES = r"""
- name: List the stacks
  longshore.containers.docker_stack_info:
  register: stacks
"""

RETURN = r"""
rc:
  description: Always 0.
  returned: success; a failure keeps it
  type: int
results:
  contains:
    Name:
      description: The stack's name.
      returned: success
      type: str
    Services:
      description: How many services it has, as text.
      returned: success
      type: str
  description: The stacks that have a service, by name.
  elements: dict
  returned: success
  type: list
stderr:
  description: Always empty.
  returned: success; a failure keeps it
  type: str
stdout:
  description: The items of C(results) as JSON, one a line.
  returned: success; a failure keeps it
  type: str
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_stack_info",
        argument_spec={
            "docker_cli": {'type': 'path'},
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
