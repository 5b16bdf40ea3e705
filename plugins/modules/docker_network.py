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
  - Create and remove a Docker network, and connect containers to it.
  - Docker cannot change a network, so a difference in what the task gives removes it, creates it anew and reconnects its containers. It keeps the settings
    that the task leaves out; under another driver or scope, only its labels and C(internal). If that fails, the old network is put back. A network that a
    service uses is never touched.
  - Meanwhile the C(config_only) network C(<name>_note_<random>) records the old network and its containers (API 1.30 or later), so that the run after a kill
    connects them again.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_network
options:
  appends:
    aliases:
      - incremental
    default: false
    description:
      - Whether C(connected) only adds.
    type: bool
  attachable:
    description:
      - Whether plain containers may join a swarm's network.
    type: bool
  config_from:
    description:
      - Name of the C(config_only) network to take settings from.
    type: str
  config_only:
    description:
      - Whether the network only holds settings, for others to take with C(config_from). Its driver is C(null).
    type: bool
  connected:
    aliases:
      - containers
    default: []
    description:
      - Containers to connect, by name or id. Unless it is empty, other running containers are disconnected. One that does not exist fails the task.
    elements: str
    type: list
  driver:
    default: bridge
    description:
      - Driver, such as C(bridge), C(overlay) or C(macvlan). Omitted, a network that exists keeps its own.
    type: str
  driver_options:
    default: {}
    description:
      - Options that the driver must have. Others are tolerated.
    type: dict
  enable_ipv4:
    description:
      - Whether containers get IPv4 addresses. C(false) needs API 1.48.
    type: bool
  enable_ipv6:
    description:
      - Whether containers get IPv6 addresses.
    type: bool
  force:
    default: false
    description:
      - Whether to create the network anew even if nothing differs. C(labels) and C(driver_options), if given, then replace those that it had.
    type: bool
  ingress:
    description:
      - Whether this is the network of the swarm's routing mesh.
    type: bool
  internal:
    description:
      - Whether the network has no way out.
    type: bool
  ipam_config:
    description:
      - Address pools that the network must have.
    elements: dict
    suboptions:
      aux_addresses:
        description:
          - Addresses to keep free, as a dict from host name to address. A swarm's network cannot have them.
        type: dict
      gateway:
        description:
          - Address of the gateway.
        type: str
      iprange:
        description:
          - The part of C(subnet) that containers get addresses from.
        type: str
      subnet:
        description:
          - The pool's addresses, in CIDR notation.
        type: str
    type: list
  ipam_driver:
    description:
      - Driver that hands out addresses.
    type: str
  ipam_driver_options:
    description:
      - All options of that driver.
    type: dict
  labels:
    default: {}
    description:
      - Labels that the network must have. Others are tolerated.
    type: dict
  name:
    aliases:
      - network_name
    description:
      - Name of the network.
    required: true
    type: str
  scope:
    choices:
      - local
      - global
      - swarm
    description:
      - Where the network exists. Omitted, the driver decides.
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the network should exist. C(absent) disconnects its containers first.
    type: str
short_description: Create and remove a Docker network, and connect containers to it
"""

EXAMPLES = r"""
- name: An encrypted overlay network for services
  longshore.containers.docker_network:
    name: backend
    driver: overlay
    attachable: true
    driver_options: {encrypted: ""}
    ipam_config:
      - subnet: 10.20.0.0/24

- name: Connect a container, and leave the others connected
  longshore.containers.docker_network:
    name: monitoring
    connected: [exporter]
    appends: true

- name: Disconnect every container and remove the network
  longshore.containers.docker_network:
    name: monitoring
    state: absent
"""

RETURN = r"""
actions:
  description: What was done, one line for each step.
  elements: str
  returned: success; a failure keeps it
  type: list
differences:
  description: The options whose values the old network did not have.
  elements: str
  returned: success; a failure keeps it
  type: list
network:
  description: The network under the API's keys. In check mode it is the network as it stands, or null.
  returned: success; a failure keeps it
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_network",
        argument_spec={
            "name": {'aliases': ['network_name'], 'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "driver": {'default': 'bridge', 'type': 'str'},
            "driver_options": {'default': {}, 'type': 'dict'},
            "labels": {'default': {}, 'type': 'dict'},
            "scope": {'choices': ['local', 'global', 'swarm'], 'type': 'str'},
            "internal": {'type': 'bool'},
            "attachable": {'type': 'bool'},
            "ingress": {'type': 'bool'},
            "enable_ipv4": {'type': 'bool'},
            "enable_ipv6": {'type': 'bool'},
            "config_only": {'type': 'bool'},
            "config_from": {'type': 'str'},
            "ipam_driver": {'type': 'str'},
            "ipam_driver_options": {'type': 'dict'},
            "ipam_config": {
                'elements': 'dict',
                'options': {'aux_addresses': {'type': 'dict'}, 'gateway': {'type': 'str'}, 'iprange': {'type': 'str'}, 'subnet': {'type': 'str'}},
                'type': 'list',
            },
            "connected": {'aliases': ['containers'], 'default': [], 'elements': 'str', 'type': 'list'},
            "appends": {'aliases': ['incremental'], 'default': False, 'type': 'bool'},
            "force": {'default': False, 'type': 'bool'},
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
