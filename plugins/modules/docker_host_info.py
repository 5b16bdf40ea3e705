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
  - Describe a Docker engine, and list its containers, images, networks and volumes.
  - It fails if the engine does not answer, but even then returns C(can_talk_to_docker).
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_host_info
options:
  containers:
    default: false
    description:
      - Whether to return C(containers).
    type: bool
  containers_all:
    default: false
    description:
      - Whether C(containers) has those that do not run too.
    type: bool
  containers_filters:
    description:
      - Filters of C(docker ps), such as C(name) or C(label), each with a value or a list of them.
    type: dict
  disk_usage:
    default: false
    description:
      - Whether to return C(disk_usage).
    type: bool
  images:
    default: false
    description:
      - Whether to return C(images).
    type: bool
  images_filters:
    description:
      - Filters of C(docker image ls), such as C(reference) or C(dangling), each with a value or a list of them.
    type: dict
  networks:
    default: false
    description:
      - Whether to return C(networks).
    type: bool
  networks_filters:
    description:
      - Filters of C(docker network ls), such as C(driver) or C(scope), each with a value or a list of them.
    type: dict
  verbose_output:
    default: false
    description:
      - Whether the lists and C(disk_usage) hold the API's whole objects in place of summaries.
    type: bool
  volumes:
    default: false
    description:
      - Whether to return C(volumes).
    type: bool
  volumes_filters:
    description:
      - Filters of C(docker volume ls), such as C(name) or C(dangling), each with a value or a list of them.
    type: dict
short_description: Describe a Docker engine, and list its containers, images, networks and volumes
"""

EXAMPLES = r"""
- name: List the containers of a stack on this node, and the space that images take
  longshore.containers.docker_host_info:
    containers: true
    containers_filters: {label: com.docker.stack.namespace=shop}
    disk_usage: true
  register: host
"""

RETURN = r"""
can_talk_to_docker:
  description: Whether the engine answered.
  returned: always; a failure keeps it
  type: bool
containers:
  description: For each container C(Id), C(Image), C(Command), C(Created), C(Status), C(Ports) and C(Names).
  elements: dict
  returned: when containers is true
  type: list
disk_usage:
  description: C(LayersSize), the bytes that images take.
  returned: when disk_usage is true
  type: dict
host_info:
  description: The engine under the API's keys, such as C(ServerVersion), C(NCPU) and C(Swarm).
  returned: success
  type: dict
images:
  description: For each image C(Id), C(RepoTags), C(Created) and C(Size).
  elements: dict
  returned: when images is true
  type: list
networks:
  description: For each network C(Id), C(Driver), C(Name) and C(Scope).
  elements: dict
  returned: when networks is true
  type: list
volumes:
  description: For each volume C(Driver) and C(Name).
  elements: dict
  returned: when volumes is true
  type: list
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_host_info",
        argument_spec={
            "containers": {'default': False, 'type': 'bool'},
            "containers_all": {'default': False, 'type': 'bool'},
            "containers_filters": {'type': 'dict'},
            "images": {'default': False, 'type': 'bool'},
            "images_filters": {'type': 'dict'},
            "networks": {'default': False, 'type': 'bool'},
            "networks_filters": {'type': 'dict'},
            "volumes": {'default': False, 'type': 'bool'},
            "volumes_filters": {'type': 'dict'},
            "disk_usage": {'default': False, 'type': 'bool'},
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
