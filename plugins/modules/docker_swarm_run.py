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
  - Run one command in a swarm, in a container like those of a service.
  - The command has the service's image, variables, secrets, configs, networks, mounts, user and limits, as a backup or a console command needs. It publishes
    no port, gets none of the service's traffic, has no health check and is not part of its stack. It runs on a node where the service runs or last ran, which
    has its local volumes and its image.
  - 'The command is started once, and never again, even if its node fails. The task waits for it, always reports C(changed), and fails unless it exits with 0.
    It runs as a service of its own, which is removed however the task ends. If the task is killed, a later run removes that service: from the same Linux
    machine at once, and from any other once C(wait_timeout) has passed. Until then, only a run like the same service stops a command that is still at work.'
  - Run it on a manager, or point C(docker_host) at one. It does not need the docker program.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_swarm_run
options:
  command:
    description:
      - 'The program and its arguments: a list, or text that is split into words as a shell does. No shell runs it, so a pipe, a redirection or C($NAME) needs
        C(sh -c). As with C(docker exec), the entry points of the image and the service are passed over; to have one, name it first.'
    required: true
    type: raw
  env:
    description:
      - Variables to add to the service's, or to override them.
    type: dict
  image:
    description:
      - Image to run in place of the service's, such as that of the next release.
    type: str
  like_service:
    description:
      - Name or id of the service, such as C(shop_db).
    required: true
    type: str
  node:
    description:
      - Host name or id of the node to run on. It is needed for a service with local volumes and no task, such as one that is scaled to 0, unless the swarm has
        one node or a constraint names the node or a label of it.
    type: str
  registry_auth:
    description:
      - Login for the image's registry, in place of the one in the Docker configuration. Swarm does not give out the service's own. A node that has the image
        needs none.
    suboptions:
      password:
        description:
          - The user's password or access token.
        required: true
        type: str
      username:
        description:
          - User to log in as.
        required: true
        type: str
    type: dict
  wait_timeout:
    default: 600
    description:
      - Seconds to wait at most. Then the command is stopped, and the task fails.
    type: int
short_description: Run one command in a swarm, in a container like those of a service
"""

EXAMPLES = r"""
- name: Dump the database into its backup volume
  longshore.containers.docker_swarm_run:
    like_service: shop_db
    command: [sh, -c, 'PGPASSWORD=$(cat /run/secrets/db_password) pg_dump -h db -U shop -f /backup/shop.sql']
    wait_timeout: 3600

- name: Ask the next release which migrations it would run
  longshore.containers.docker_swarm_run:
    like_service: shop_web
    image: registry.example.com/shop:1.5
    command: ./manage.py showmigrations
    env:
      LOG_LEVEL: warning
  register: migrations
  changed_when: false
"""

RETURN = r"""
exit_code:
  description: The command's exit code.
  returned: when the command ran to its end; a failure keeps it
  type: int
node:
  description: Host name of the node that it ran on.
  returned: when it was given a node; a failure keeps it
  type: str
stderr:
  description: The same for standard error.
  returned: success; a failure keeps it
  type: str
stdout:
  description: What it printed on standard output, without the line breaks at its end. What looks like a password is masked, as are the service's settings from
    vaulted files; the content of a Swarm secret or config is not. A success that is registered, without C(async), has them unmasked, and is then never
    printed. Of the last 10,000 lines of both streams, each has at most its last 256 KiB. Nothing goes to the service's logging driver.
  returned: success; a failure keeps it
  type: str
truncated:
  description: Whether the output reached one of those limits.
  returned: success; a failure keeps it
  type: bool
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_swarm_run",
        argument_spec={
            "like_service": {'required': True, 'type': 'str'},
            "command": {'required': True, 'type': 'raw'},
            "image": {'type': 'str'},
            "env": {'type': 'dict'},
            "node": {'type': 'str'},
            "registry_auth": {
                'options': {'password': {'no_log': True, 'required': True, 'type': 'str'}, 'username': {'required': True, 'type': 'str'}},
                'type': 'dict',
            },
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
