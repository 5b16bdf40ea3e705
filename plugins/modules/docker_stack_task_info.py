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
  - List the tasks of a Docker stack.
  - Run it on a manager, or point C(docker_host) at one. It does not need the docker program. It fails if the stack has no tasks.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_stack_task_info
options:
  docker_cli:
    description:
      - 'Makes no difference: the module talks to the engine itself.'
    type: path
  name:
    description:
      - Name of the stack.
    required: true
    type: str
short_description: List the tasks of a Docker stack
"""

EXAMPLES = r"""
- name: List the tasks of a stack
  longshore.containers.docker_stack_task_info:
    name: shop
  register: tasks
"""

RETURN = r"""
rc:
  description: Always 0.
  returned: success; a failure keeps it
  type: int
results:
  contains:
    CurrentState:
      description: The state and its age, such as C(Running 2 minutes ago).
      returned: success
      type: str
    DesiredState:
      description: The state that Swarm wants, such as C(Running) or C(Shutdown).
      returned: success
      type: str
    Error:
      description: Why the task failed or waits, in double quotes; otherwise empty.
      returned: success
      type: str
    ID:
      description: The task's short id.
      returned: success
      type: str
    Image:
      description: The image, without its digest if it has a tag.
      returned: success
      type: str
    Name:
      description: The service's name, a dot, and the slot or, in a global service, the node's id.
      returned: success
      type: str
    Node:
      description: The node's name; empty until the task has one.
      returned: success
      type: str
    Ports:
      description: The ports published in host mode, such as C(*:8080->80/tcp).
      returned: success
      type: str
  description: The tasks that Swarm remembers, by name and then newest first.
  elements: dict
  returned: success; a failure keeps it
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
        "docker_stack_task_info",
        argument_spec={
            "name": {'required': True, 'type': 'str'},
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
            "rollback_together": {'default': False, 'type': 'bool'},
            "strict_check": {'default': False, 'type': 'bool'},
        },
        required_together=[['client_cert', 'client_key']],
    )


if __name__ == "__main__":
    main()
