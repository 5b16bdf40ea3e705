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
  - Create, rotate and remove a Docker Swarm config.
  - Services that use the config are moved to new content without ever lacking it.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_config
options:
  data:
    description:
      - The config's content.
    type: str
  data_is_b64:
    default: false
    description:
      - Whether C(data) is Base64, as binary content must be.
    type: bool
  data_src:
    description:
      - File on the target that holds the content, in place of C(data).
    type: path
  force:
    default: false
    description:
      - Whether to replace it even if nothing has changed.
    type: bool
  labels:
    description:
      - Labels that it must have. It keeps its others, unless C(force) is set too.
    type: dict
  name:
    description:
      - Its name. With C(rolling_versions), the part before C(_v1), C(_v2) and so on.
    required: true
    type: str
  rolling_versions:
    default: false
    description:
      - Whether a change makes a new, numbered version and leaves services alone. Otherwise it keeps its name, and the services that use it are moved to the
        new content.
    type: bool
  state:
    choices:
      - absent
      - present
    default: present
    description:
      - Whether it should exist.
    type: str
  template_driver:
    choices:
      - golang
      - none
    description:
      - C(golang) has Swarm expand the content as a template for each task, and C(none) does not. Omitted, a config keeps what it has.
    type: str
  versions_to_keep:
    default: 5
    description:
      - How many versions to keep; C(-1) is all. Omitted, old versions go only when the task makes a new one. One that a service uses, or would use after a
        rollback, is never removed.
    type: int
  wait_timeout:
    description:
      - Seconds that each service may take to move to the new content; 600 when omitted.
    type: int
short_description: Create, rotate and remove a Docker Swarm config
"""

EXAMPLES = r"""
- name: The proxy's configuration, from a template on the controller
  longshore.containers.docker_config:
    name: proxy_conf
    data: "{{ lookup('template', 'proxy.conf.j2') | b64encode }}"
    data_is_b64: true
    labels: {team: edge}

- name: Remove every version of a config
  longshore.containers.docker_config:
    name: routes
    rolling_versions: true
    state: absent
"""

RETURN = r"""
config_id:
  description: Id of the config. It is null in check mode for a config yet to be made.
  returned: with state=present; a failure keeps it
  type: str
config_name:
  description: Name of the config, with its version under C(rolling_versions).
  returned: with state=present; a failure keeps it
  type: str
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_config",
        argument_spec={
            "data": {'type': 'str'},
            "template_driver": {'choices': ['golang', 'none'], 'type': 'str'},
            "name": {'required': True, 'type': 'str'},
            "state": {'choices': ['absent', 'present'], 'default': 'present', 'type': 'str'},
            "data_is_b64": {'default': False, 'type': 'bool'},
            "data_src": {'type': 'path'},
            "labels": {'type': 'dict'},
            "force": {'default': False, 'type': 'bool'},
            "rolling_versions": {'default': False, 'type': 'bool'},
            "versions_to_keep": {'default': 5, 'type': 'int'},
            "wait_timeout": {'type': 'int'},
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
        mutually_exclusive=[['data', 'data_src']],
        required_if=[['state', 'present', ['data', 'data_src'], True]],
        required_together=[['client_cert', 'client_key']],
    )


if __name__ == "__main__":
    main()
