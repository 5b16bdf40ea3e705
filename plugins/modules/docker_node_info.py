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
  - Describe the nodes of a swarm.
  - Run it on a manager. Nodes that are down are included until they are removed.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_node_info
options:
  name:
    description:
      - Nodes to describe, each by host name or at least 12 characters of its id. Those that do not exist are left out. Omitted, it is all of them.
    elements: str
    type: list
  self:
    default: false
    description:
      - Whether to describe just the node that answers, whatever C(name) says.
    type: bool
short_description: Describe the nodes of a swarm
"""

EXAMPLES = r"""
- name: Describe every node
  longshore.containers.docker_node_info:
  register: everyone

- name: Find out whether this manager is the leader
  longshore.containers.docker_node_info:
    self: true
  register: me
"""

RETURN = r"""
nodes:
  description: The nodes under the API's keys, such as C(ID), C(Description), C(Spec), C(Status) and C(ManagerStatus).
  elements: dict
  returned: success
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_node_info",
        argument_spec={
            "name": {'elements': 'str', 'type': 'list'},
            "self": {'default': False, 'type': 'bool'},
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
