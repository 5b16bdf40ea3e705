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
  - List the stacks of a Docker swarm, or say how one stands.
  - Run it on a manager, or point C(docker_host) at one. It does not need the docker program.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_stack_info
options:
  compose:
    default: false
    description:
      - Whether to return a Compose document of the stack as it runs. It needs C(name). The document holds variables' values, so Ansible does not print the
        result, as if the task had C(no_log); register it to use it.
    type: bool
  docker_cli:
    description:
      - 'Makes no difference: the module talks to the engine itself.'
    type: path
  health:
    default: false
    description:
      - Whether to say how each of the stack's services stands, and why. It needs C(name).
    type: bool
  history:
    default: false
    description:
      - Whether to return the stack's recorded releases. It needs C(name).
    type: bool
  name:
    description:
      - Name of one stack. Omitted, all are listed.
    type: str
short_description: List the stacks of a Docker swarm, or say how one stands
"""

EXAMPLES = r"""
- name: List the stacks
  longshore.containers.docker_stack_info:
  register: stacks

- name: Describe a stack whose file is lost
  longshore.containers.docker_stack_info:
    name: shop
    compose: true
  register: shop
"""

RETURN = r"""
changed_by_hand:
  description: The names of the services that were changed, added or removed by other means since the last recorded release.
  elements: str
  returned: with health=true
  type: list
compose:
  description: A document that C(docker_stack) deploys with no change, as an item of its C(compose). Images have the digests that run, and secrets and configs
    are external. Swarm does not keep C(depends_on). A warning names each setting that a Compose file cannot express.
  returned: with compose=true, if the stack exists
  type: dict
healthy:
  description: Whether the stack exists and all its services are healthy.
  returned: with health=true
  type: bool
history:
  contains:
    cause:
      description: Why it failed; otherwise empty.
      returned: success
      type: str
    images:
      description: The image of each service, by the service's name.
      returned: success
      type: dict
    number:
      description: Its number, for C(rollback_to) and C(rollback_from).
      returned: success
      type: int
    restores:
      description: The number of the release that it went back to, or null.
      returned: success
      type: int
    services:
      description: The services that it wrote or removed.
      elements: str
      returned: success
      type: list
    status:
      description: C(good), C(failed), C(rolled_back), C(overtaken), or C(pending) if it is not known to have come up.
      returned: success
      type: str
    time:
      description: When it began, in UTC.
      returned: success
      type: str
  description: The releases that are kept, oldest first. They hold no variable's value.
  elements: dict
  returned: with history=true
  type: list
rc:
  description: Always 0.
  returned: success; a failure keeps it
  type: int
results:
  contains:
    Name:
      description: The stack's name.
      returned: success
      type: str
    Services:
      description: How many services it has, as text.
      returned: success
      type: str
  description: The stacks that have a service, by name.
  elements: dict
  returned: success
  type: list
services:
  contains:
    cause:
      description: Why it is not healthy, in the words of a failed deploy; otherwise empty.
      returned: success
      type: str
    changed_by_hand:
      description: Whether it was changed, added or removed by other means since the last recorded release. A job that was removed is not listed.
      returned: success
      type: bool
    healthy:
      description: Whether it runs at the wanted count and is not crashing. A job that is at work or has succeeded is healthy.
      returned: success
      type: bool
    image:
      description: Its image, without the digest.
      returned: success
      type: str
    logs:
      description: The last lines that the container at fault printed.
      elements: str
      returned: success
      type: list
    name:
      description: The service's name.
      returned: success
      type: str
    running:
      description: How many of its tasks run, of any version.
      returned: success
      type: int
    wanted:
      description: How many it should have. For a job, how many are to complete.
      returned: success
      type: int
  description: How each service stands, by name.
  elements: dict
  returned: with health=true
  type: list
stderr:
  description: Always empty.
  returned: success; a failure keeps it
  type: str
stdout:
  description: The items of C(results) as JSON, one a line.
  returned: success; a failure keeps it
  type: str
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_stack_info",
        argument_spec={
            "name": {'type': 'str'},
            "health": {'default': False, 'type': 'bool'},
            "history": {'default': False, 'type': 'bool'},
            "compose": {'default': False, 'type': 'bool'},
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
