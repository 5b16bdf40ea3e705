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
  - Log in to a registry, or out of it.
  - 'The engine tries the credentials, and they are then stored where C(docker login) would put them: with the credential helper that the Docker configuration
    names, or the platform''s if it is installed and the file has no logins, or else in that file, unencrypted. Credentials that are stored already are not
    tried again, and check mode tries none.'
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_login
options:
  config_path:
    aliases:
      - dockercfg_path
    default: ~/.docker/config.json
    description:
      - The Docker configuration file. Omitted, it is C(config.json) in C(DOCKER_CONFIG) if that is set.
    type: path
  password:
    description:
      - The user's password or access token.
    type: str
  reauthorize:
    aliases:
      - reauth
    default: false
    description:
      - Whether to try and store the credentials even if they are stored already. That is always a change.
    type: bool
  registry_url:
    aliases:
      - registry
      - url
    default: https://index.docker.io/v1/
    description:
      - The registry, such as C(registry.example.com:5000). Of a URL only the host counts. The default is Docker Hub.
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the credentials should be stored. C(absent) needs no engine.
    type: str
  username:
    description:
      - User to log in as.
    type: str
short_description: Log in to a registry, or out of it
"""

EXAMPLES = r"""
- name: Log in to a private registry
  longshore.containers.docker_login:
    registry_url: registry.example.com
    username: deploy
    password: "{{ registry_token }}"

- name: Log out again
  longshore.containers.docker_login:
    registry_url: registry.example.com
    state: absent
"""

RETURN = r"""
login_result:
  description: C(serveraddress) and C(username), and the engine's C(Status) and C(IdentityToken) if it was asked. Empty for C(absent).
  returned: success
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_login",
        argument_spec={
            "registry_url": {'aliases': ['registry', 'url'], 'default': 'https://index.docker.io/v1/', 'type': 'str'},
            "username": {'type': 'str'},
            "password": {'no_log': True, 'type': 'str'},
            "reauthorize": {'aliases': ['reauth'], 'default': False, 'type': 'bool'},
            "config_path": {'aliases': ['dockercfg_path'], 'default': '~/.docker/config.json', 'type': 'path'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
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
        required_if=[['state', 'present', ['username', 'password'], False]],
        required_together=[['client_cert', 'client_key']],
    )


if __name__ == "__main__":
    main()
