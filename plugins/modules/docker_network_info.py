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
  - Describe a Docker network.
  - It works on any engine, in a swarm or not.
module: docker_network_info
options:
  api_version:
    aliases:
      - docker_api_version
    default: auto
    description:
      - Version of the Engine API to speak. C(auto) picks the newest that the engine has. Falls back on C(DOCKER_API_VERSION).
    type: str
  ca_path:
    aliases:
      - ca_cert
      - tls_ca_cert
      - cacert_path
    description:
      - PEM file of the authorities to trust. Falls back on C(ca.pem) in C(DOCKER_CERT_PATH).
    type: path
  cli_context:
    description:
      - Docker context to take the address and certificates from, in place of C(docker_host) and the TLS options. If the task names no engine, C(DOCKER_CONTEXT) is used, and where the default socket does not exist, the current context.
    type: str
  client_cert:
    aliases:
      - tls_client_cert
      - cert_path
    description:
      - PEM file of the client's certificate. Falls back on C(cert.pem) in C(DOCKER_CERT_PATH).
    type: path
  client_key:
    aliases:
      - tls_client_key
      - key_path
    description:
      - PEM file of the client's key. Falls back on C(key.pem) in C(DOCKER_CERT_PATH).
    type: path
  debug:
    default: false
    description:
      - Whether to return C(api_calls), the method, path and status of every request.
    type: bool
  docker_host:
    aliases:
      - docker_url
    default: unix:///var/run/docker.sock
    description:
      - 'Where the engine listens: C(unix:///path), C(tcp://host:port), C(https://host:port) or C(ssh://user@host). Falls back on C(DOCKER_HOST).'
    type: str
  name:
    description:
      - Name of the network, or at least 12 characters of its id.
    required: true
    type: str
  timeout:
    default: 60
    description:
      - Seconds that one request may take. Falls back on C(DOCKER_TIMEOUT).
    type: int
  tls:
    default: false
    description:
      - Whether to encrypt a TCP connection, without checking who answers. Falls back on C(DOCKER_TLS).
    type: bool
  tls_hostname:
    description:
      - Name that the engine's certificate must hold, if not the one in C(docker_host). Falls back on C(DOCKER_TLS_HOSTNAME).
    type: str
  use_ssh_client:
    default: false
    description:
      - 'Makes no difference: C(ssh://) always runs the C(ssh) program, with its configuration and agent.'
    type: bool
  validate_certs:
    aliases:
      - tls_verify
    default: false
    description:
      - Whether to encrypt a TCP connection and check the engine's certificate. Falls back on C(DOCKER_TLS_VERIFY).
    type: bool
short_description: Describe a Docker network
"""

EXAMPLES = r"""
- name: Find out which subnet a network got
  longshore.containers.docker_network_info:
    name: backend
  register: backend
"""

RETURN = r"""
exists:
  description: Whether the network exists.
  returned: success
  type: bool
network:
  description: The network under the API's keys, such as C(Id), C(Driver), C(IPAM) and C(Containers); null if it does not exist.
  returned: success
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    module = AnsibleModule(
        argument_spec={
            "name": {'required': True, 'type': 'str'},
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
        },
        supports_check_mode=True,
        required_together=[['client_cert', 'client_key']],
    )
    module.fail_json(msg="docker_network_info is a binary that only the collection's action plugin can run")


if __name__ == "__main__":
    main()
