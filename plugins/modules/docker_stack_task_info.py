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
  - List the tasks of a Docker stack.
  - Run it on a manager, or point C(docker_host) at one. It does not need the docker program. It fails if the stack has no tasks.
module: docker_stack_task_info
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
  docker_cli:
    description:
      - 'Makes no difference: the module talks to the engine itself.'
    type: path
  docker_host:
    aliases:
      - docker_url
    default: unix:///var/run/docker.sock
    description:
      - 'Where the engine listens: C(unix:///path), C(tcp://host:port), C(https://host:port) or C(ssh://user@host). Falls back on C(DOCKER_HOST).'
    type: str
  name:
    description:
      - Name of the stack.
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
  returned: success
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
  returned: success
  type: list
stderr:
  description: Always empty.
  returned: success
  type: str
stdout:
  description: The items of C(results) as JSON, one a line.
  returned: success
  type: str
"""

from ansible.module_utils.basic import AnsibleModule


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    module = AnsibleModule(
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
        },
        supports_check_mode=True,
        required_together=[['client_cert', 'client_key']],
    )
    module.fail_json(msg="docker_stack_task_info is a binary that only the collection's action plugin can run")


if __name__ == "__main__":
    main()
