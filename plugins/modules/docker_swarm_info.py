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
  - Describe a swarm, with its join tokens, and list its nodes, services and tasks.
  - It fails on an engine that is no manager, but even then returns C(can_talk_to_docker), C(docker_swarm_active) and C(docker_swarm_manager).
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_swarm_info
options:
  nodes:
    default: false
    description:
      - Whether to return C(nodes).
    type: bool
  nodes_filters:
    description:
      - Filters of C(docker node ls), such as C(role) or C(node.label), each with a value or a list of them.
    type: dict
  services:
    default: false
    description:
      - Whether to return C(services).
    type: bool
  services_filters:
    description:
      - Filters of C(docker service ls), such as C(name) or C(label), each with a value or a list of them.
    type: dict
  tasks:
    default: false
    description:
      - Whether to return C(tasks).
    type: bool
  tasks_filters:
    description:
      - Filters for tasks, such as C(service), C(node) or C(desired-state), each with a value or a list of them.
    type: dict
  unlock_key:
    default: false
    description:
      - Whether to return C(swarm_unlock_key).
    type: bool
  verbose_output:
    default: false
    description:
      - Whether the lists hold the API's whole objects in place of summaries.
    type: bool
short_description: Describe a swarm, with its join tokens, and list its nodes, services and tasks
"""

EXAMPLES = r"""
- name: Get the join tokens
  longshore.containers.docker_swarm_info:
  register: swarm
  no_log: true

- name: List the managers, and what runs on one node
  longshore.containers.docker_swarm_info:
    nodes: true
    nodes_filters: {role: manager}
    tasks: true
    tasks_filters: {node: node2, desired-state: running}
  register: listed
"""

RETURN = r"""
can_talk_to_docker:
  description: Whether the engine answered.
  returned: always; a failure keeps it
  type: bool
docker_swarm_active:
  description: Whether the engine belongs to a swarm.
  returned: always; a failure keeps it
  type: bool
docker_swarm_manager:
  description: Whether the engine is a manager that can serve requests.
  returned: always; a failure keeps it
  type: bool
nodes:
  description: For each node C(ID), C(Hostname), C(Status), C(Availability), C(ManagerStatus) and C(EngineVersion).
  elements: dict
  returned: when nodes is true
  type: list
services:
  description: For each service C(ID), C(Name), C(Mode), C(Replicas), C(Image) and C(Ports).
  elements: dict
  returned: when services is true
  type: list
swarm_facts:
  description: The swarm under the API's keys, such as C(ID), C(Spec) and C(JoinTokens).
  returned: success
  type: dict
swarm_unlock_key:
  description: The key that unlocks a restarted manager; null if managers are not locked.
  returned: when unlock_key is true
  type: str
tasks:
  description: For each task C(ID), C(ContainerID), C(Image), C(Node), C(DesiredState), C(CurrentState) and C(Error).
  elements: dict
  returned: when tasks is true
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_swarm_info",
        argument_spec={
            "nodes": {'default': False, 'type': 'bool'},
            "nodes_filters": {'type': 'dict'},
            "services": {'default': False, 'type': 'bool'},
            "services_filters": {'type': 'dict'},
            "tasks": {'default': False, 'type': 'bool'},
            "tasks_filters": {'type': 'dict'},
            "unlock_key": {'default': False, 'no_log': False, 'type': 'bool'},
            "verbose_output": {'default': False, 'type': 'bool'},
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
