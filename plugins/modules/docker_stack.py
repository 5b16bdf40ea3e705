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
  - Deploy a Docker stack from Compose files, or remove it.
  - Run it on a manager, or point C(docker_host) at one. It does not need the docker program. It changes only the services that differ, and C(--check --diff)
    shows how. It takes over a stack from C(docker stack deploy) without restarting a task.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.rollout
  - longshore.containers.runner
module: docker_stack
options:
  absent_retries:
    default: 0
    description:
      - How many more times to try to remove a network, secret or config that something outside the stack uses. With 0, a service that uses one fails the task
        before anything is removed.
    type: int
  absent_retries_interval:
    default: 1
    description:
      - Seconds between those tries.
    type: int
  compose:
    default: []
    description:
      - 'Compose files, each laid over those before it: a path, or a dict with a file''s content. Paths start in C(src), and without that are on the target.
        Omitted, they are Compose''s usual file and its override in C(src).'
    elements: raw
    type: list
  detach:
    default: true
    description:
      - 'C(false) is the same as C(wait: true).'
    type: bool
  docker_cli:
    description:
      - 'Makes no difference: the module talks to the engine itself.'
    type: path
  env_files:
    description:
      - Files with more variables, in the format of Compose's C(.env). A later file overrides an earlier one, and the task's environment overrides them all.
        Omitted, it is the C(.env) of C(src); an empty list reads none.
    elements: str
    type: list
  force_update:
    description:
      - 'Services to restart on the images that they run: a list of their names, or C(true) for all but jobs and one-shot and periodic services. Without C(src)
        and C(compose), nothing else changes. It is a release, and always C(changed).'
    type: raw
  keep_releases:
    default: 10
    description:
      - How many releases to keep in the swarm, to go back to. The number is remembered, so a task that leaves it out does not shorten the record. What they
        need is spared by every kind of pruning.
    type: int
  keep_replicas:
    default: false
    description:
      - Whether a replicated service that exists keeps its number of replicas. The files' number then counts only for a new service.
    type: bool
  name:
    description:
      - Name of the stack.
    required: true
    type: str
  profiles:
    description:
      - Profiles whose services are deployed beside those that have none, or C(*) for all. Omitted, those of C(COMPOSE_PROFILES).
    elements: str
    type: list
  prune:
    default: false
    description:
      - Whether to remove the stack's services that the files do not have. With C(rotate), also the versions of secrets and configs that no service, previous
        spec or kept release uses.
    type: bool
  registry_auth:
    description:
      - Login for the images' registry, in place of the one in the Docker configuration. It needs no C(with_registry_auth), and is renewed in the same way.
    suboptions:
      password:
        description:
          - The user's password or access token.
        required: true
        type: str
      registry:
        description:
          - Host of the registry that the login is for, such as C(ghcr.io) or C(docker.io). Needed if the stack's images come from several.
        type: str
      username:
        description:
          - User to log in as.
        required: true
        type: str
    type: dict
  resolve_image:
    choices:
      - always
      - changed
      - never
    description:
      - When to ask the registry for a tag's digest and pin the service to it; C(always) when omitted, so that a moved tag is a change. With the others, a
        service keeps its image until the files name another.
    type: str
  rollback_from:
    description:
      - The number of a release to leave, for the last good one before it. If the stack has left it already, nothing is done.
    type: int
  rollback_to:
    description:
      - The number of a release to return the stack to. It needs no files, and runs no finished job again.
    type: int
  rotate:
    default: false
    description:
      - Whether a secret or config of the stack whose content has changed gets a new name, ending in C(_v2), C(_v3) and so on. Its services restart once, and
        find it at the same path. Otherwise such a change fails the task.
    type: bool
  src:
    description:
      - The project's folder or Compose file on the controller, found as C(copy) finds its C(src). All paths are then read there, files under Ansible Vault are
        decrypted, and those that end in C(.j2) are rendered.
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the stack should exist. C(absent) removes its services, secrets, configs and networks, and returns when the networks are gone. Volumes stay.
    type: str
  variables:
    description:
      - Values for C(${VARIABLE}) in the files. They override the task's environment.
    type: dict
  with_registry_auth:
    default: false
    description:
      - Whether to use the registry credentials in the Docker configuration, and hand them to the nodes with each service. Changed ones are a change that
        restarts no task.
    type: bool
short_description: Deploy a Docker stack from Compose files, or remove it
"""

EXAMPLES = r"""
- name: Deploy a stack, and go back if it does not come up
  longshore.containers.docker_stack:
    name: shop
    src: stacks/shop
    variables: {RELEASE: "2.4.1"}
    prune: true
    on_failure: rollback

- name: Deploy files that are on the target, with an override
  longshore.containers.docker_stack:
    name: shop
    compose:
      - /srv/shop/compose.yml
      - services: {web: {deploy: {replicas: 4}}}

- name: Go back from release 7
  longshore.containers.docker_stack:
    name: shop
    rollback_from: 7
    wait: true

- name: Restart one service
  longshore.containers.docker_stack:
    name: shop
    force_update: [web]
    on_failure: rollback

- name: Remove it
  longshore.containers.docker_stack:
    name: shop
    state: absent
"""

RETURN = r"""
msg:
  description: The same as C(stdout).
  returned: when a stack was removed
  type: str
rc:
  description: 0, or 1 if the deployment or the removal failed.
  returned: success; a failure keeps it
  type: int
release:
  description: The number of the release, for C(rollback_to) and C(rollback_from). It is null if no recorded release has what runs, as after a takeover.
  returned: with state=present; a failure keeps it
  type: int
rollout:
  contains:
    cause:
      description: Why it did not complete, in one line.
      returned: on failure
      type: str
    duration:
      description: Seconds spent waiting.
      returned: success
      type: float
    events:
      description: The platform's recent events, oldest first.
      elements: str
      returned: success
      type: list
    exit_code:
      description: The exit code of a job or one-off task that succeeded.
      returned: when a job or one-off task succeeded
      type: int
    failed_tasks:
      contains:
        container:
          description: The container that failed.
          returned: when known
          type: str
        exit_code:
          description: The container's exit code.
          returned: when the container ran
          type: int
        id:
          description: The task's id or ARN.
          returned: success
          type: str
        reason:
          description: The platform's reason.
          returned: success
          type: str
        service:
          description: The service that it belongs to.
          returned: on Swarm
          type: str
      description: The tasks that failed, newest first.
      elements: dict
      returned: success
      type: list
    logs:
      description: The last lines that the newest failed container logged, or else a job or one-off task that succeeded.
      elements: str
      returned: success
      type: list
    logs_error:
      description: Why C(logs) could not be read.
      returned: when the log cannot be read
      type: str
    logs_from:
      contains:
        container:
          description: The container that failed.
          returned: when known
          type: str
        exit_code:
          description: The container's exit code.
          returned: when the container ran
          type: int
        id:
          description: The task's id or ARN.
          returned: success
          type: str
        reason:
          description: The platform's reason.
          returned: success
          type: str
        service:
          description: The service that it belongs to.
          returned: on Swarm
          type: str
      description: The task that C(exit_code) and C(logs) are from.
      returned: with exit_code or logs
      type: dict
    rollback:
      description: 'How the return to the previous version ended: a value of C(state).'
      returned: after a failure with on_failure=rollback
      type: str
    state:
      description: 'How the wait ended: C(completed), C(failed), C(rolled_back) (by the platform) or C(timed_out).'
      returned: success
      type: str
  description: How the rollout of the whole stack went.
  returned: when the task waited for a rollout; a failure keeps it
  type: dict
stack_spec_diff:
  description: JSON text with the changed fields of each service's spec, by service. C($delete) lists the keys that went, and C($replace) holds an object of
    which nothing stayed. Vaulted values are masked.
  returned: when a deployment changes something
  type: str
stderr:
  description: Why the deployment or the removal failed; otherwise empty.
  returned: success; a failure keeps it
  type: str
stdout:
  description: A line for each thing that was done, such as C(Creating service shop_web).
  returned: success; a failure keeps it
  type: str
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_stack",
        argument_spec={
            "name": {'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "src": {'type': 'str'},
            "compose": {'default': [], 'elements': 'raw', 'type': 'list'},
            "variables": {'type': 'dict'},
            "env_files": {'elements': 'str', 'type': 'list'},
            "profiles": {'elements': 'str', 'type': 'list'},
            "prune": {'default': False, 'type': 'bool'},
            "rotate": {'default': False, 'type': 'bool'},
            "keep_replicas": {'default': False, 'type': 'bool'},
            "rollback_to": {'type': 'int'},
            "rollback_from": {'type': 'int'},
            "force_update": {'type': 'raw'},
            "detach": {'default': True, 'type': 'bool'},
            "with_registry_auth": {'default': False, 'type': 'bool'},
            "registry_auth": {
                'options': {
                    'password': {'no_log': True, 'required': True, 'type': 'str'},
                    'registry': {'type': 'str'},
                    'username': {'required': True, 'type': 'str'},
                },
                'type': 'dict',
            },
            "resolve_image": {'choices': ['always', 'changed', 'never'], 'type': 'str'},
            "absent_retries": {'default': 0, 'type': 'int'},
            "absent_retries_interval": {'default': 1, 'type': 'int'},
            "wait": {'default': False, 'type': 'bool'},
            "wait_timeout": {'type': 'int'},
            "on_failure": {'choices': ['leave', 'rollback'], 'default': 'leave', 'type': 'str'},
            "keep_releases": {'default': 10, 'type': 'int'},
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
        mutually_exclusive=[['rollback_to', 'rollback_from']],
        required_together=[['client_cert', 'client_key']],
    )


if __name__ == "__main__":
    main()
