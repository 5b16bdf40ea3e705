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
  - Create and remove a Docker volume.
  - Docker cannot change a volume, and creating it anew loses its data, so that happens only if C(recreate) asks for it. A volume that a container uses, even a
    stopped one, is never removed. A volume belongs to one engine, so in a swarm run the task on each node that needs it.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_volume
options:
  driver:
    default: local
    description:
      - 'Driver: C(local), or a plugin''s name. Omitted, a volume that exists keeps its own.'
    type: str
  driver_options:
    default: {}
    description:
      - Options that the driver must have. Others are tolerated. Omitted, a volume that is created anew keeps those that it had.
    type: dict
  labels:
    description:
      - Labels that the volume must have. It keeps its others, unless C(recreate) is C(always).
    type: dict
  recreate:
    choices:
      - always
      - never
      - options-changed
    default: never
    description:
      - When to remove an existing volume, with its data, and create it anew. If the volume differs from the task, an explicit C(never) leaves it and warns;
        omitted, the task fails.
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the volume should exist.
    type: str
  volume_name:
    aliases:
      - name
    description:
      - Name of the volume.
    required: true
    type: str
short_description: Create and remove a Docker volume
"""

EXAMPLES = r"""
- name: A volume on an NFS server
  longshore.containers.docker_volume:
    name: uploads
    driver_options: {type: nfs, o: "addr=files.example.com,rw", device: ":/uploads"}

- name: Remove a volume and its data
  longshore.containers.docker_volume:
    name: scratch
    state: absent
"""

RETURN = r"""
actions:
  description: What was done, one line for each step.
  elements: str
  returned: success
  type: list
volume:
  description: The volume under the API's keys. In check mode it is the volume as it stands, or null.
  returned: success
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_volume",
        argument_spec={
            "volume_name": {'aliases': ['name'], 'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "driver": {'default': 'local', 'type': 'str'},
            "driver_options": {'default': {}, 'type': 'dict'},
            "labels": {'type': 'dict'},
            "recreate": {'choices': ['always', 'never', 'options-changed'], 'default': 'never', 'type': 'str'},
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
