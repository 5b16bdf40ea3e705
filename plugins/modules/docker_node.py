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
  - Set the role, availability and labels of a swarm's node.
  - Run it on a manager. It refuses a demotion that would cost the swarm its quorum, and can wait until a drained node's tasks run elsewhere.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_node
options:
  availability:
    choices:
      - active
      - pause
      - drain
    description:
      - C(pause) gives the node no new tasks, and C(drain) also moves away those that it has. Omitted, it stays as it is.
    type: str
  force:
    default: false
    description:
      - Whether to ask for a demotion even if it would lose the quorum. Swarm makes a check of its own, which nothing overrides.
    type: bool
  hostname:
    description:
      - Host name of the node, or at least 12 characters of its id. Where several nodes have the name and all but one are down, that one is meant.
    required: true
    type: str
  labels:
    description:
      - Labels for the node, which placement constraints read as C(node.labels.NAME).
    type: dict
  labels_state:
    choices:
      - merge
      - replace
    default: merge
    description:
      - C(merge) keeps the node's other labels. C(replace) drops them, so with no C(labels) it drops all.
    type: str
  labels_to_remove:
    description:
      - Names of labels to take off. One that is also in C(labels) stays, with a warning.
    elements: str
    type: list
  role:
    choices:
      - manager
      - worker
    description:
      - Whether the node takes part in running the swarm. Omitted, it keeps its role.
    type: str
  wait:
    default: false
    description:
      - Whether to wait until C(role) is in effect and, with C(availability=drain), until the node's tasks have stopped and their replacements run. A task that
        no other node can take gives a warning.
    type: bool
  wait_timeout:
    default: 600
    description:
      - Seconds to wait at most.
    type: int
short_description: Set the role, availability and labels of a swarm's node
"""

EXAMPLES = r"""
- name: Label a node, for placement constraints
  longshore.containers.docker_node:
    hostname: node2
    labels: {disk: ssd}
    labels_to_remove: [spinning]

- name: Empty a node before its reboot
  longshore.containers.docker_node:
    hostname: node2
    availability: drain
    wait: true
    wait_timeout: 300

- name: Make a worker a manager
  longshore.containers.docker_node:
    hostname: node3
    role: manager
    wait: true
"""

RETURN = r"""
node:
  description: The node under the API's keys, such as C(ID), C(Spec), C(Status) and C(ManagerStatus). In check mode its C(Spec) is the predicted one.
  returned: success; a failure keeps it
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_node",
        argument_spec={
            "hostname": {'required': True, 'type': 'str'},
            "role": {'choices': ['manager', 'worker'], 'type': 'str'},
            "availability": {'choices': ['active', 'pause', 'drain'], 'type': 'str'},
            "labels": {'type': 'dict'},
            "labels_state": {'choices': ['merge', 'replace'], 'default': 'merge', 'type': 'str'},
            "labels_to_remove": {'elements': 'str', 'type': 'list'},
            "force": {'default': False, 'type': 'bool'},
            "wait": {'default': False, 'type': 'bool'},
            "wait_timeout": {'default': 600, 'type': 'int'},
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
