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
  - Create, update and remove a Docker Swarm service, and wait for its rollout.
  - Run it on a manager, or point C(docker_host) at one. Tasks restart only when their containers change. Durations are written like C(1m30s), and a bare
    number is nanoseconds. Sizes are written like C(512M), in powers of 1024.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.rollout
  - longshore.containers.runner
module: docker_swarm_service
options:
  args:
    description:
      - Arguments for the entry point or C(command).
    elements: str
    type: list
  cap_add:
    description:
      - Capabilities to grant.
    elements: str
    type: list
  cap_drop:
    description:
      - Capabilities to take away.
    elements: str
    type: list
  command:
    description:
      - 'Program to run in place of the image''s entry point: a list, or a string that is split as a shell would.'
    type: raw
  configs:
    description:
      - Configs to put into the containers.
    elements: dict
    suboptions:
      config_id:
        description:
          - Id of the config. Omitted, it is looked up by name.
        type: str
      config_name:
        description:
          - Name of the config.
        required: true
        type: str
      filename:
        description:
          - Name or path of the file in the container. Omitted, it is the object's name.
        type: str
      gid:
        description:
          - Id of the file's group; 0 when omitted.
        type: str
      mode:
        description:
          - Permissions as a number; octal 0444 when omitted.
        type: int
      uid:
        description:
          - Id of the file's owner; 0 when omitted.
        type: str
    type: list
  constraints:
    description:
      - Another spelling of C(placement.constraints).
    elements: str
    type: list
  container_labels:
    description:
      - Labels of the containers.
    type: dict
  dns:
    description:
      - Name servers, in order.
    elements: str
    type: list
  dns_options:
    description:
      - Resolver options, such as C(ndots:2).
    elements: str
    type: list
  dns_search:
    description:
      - Search domains, in order.
    elements: str
    type: list
  endpoint_mode:
    choices:
      - vip
      - dnsrr
    description:
      - Whether the service's name resolves to one virtual address or to those of its tasks.
    type: str
  env:
    description:
      - 'Environment variables: a dict of strings, a list of C(NAME=value), or those joined by commas. They win over C(env_files).'
    type: raw
  env_files:
    description:
      - Files on the target with one C(NAME=value) a line. Later files win. As with C(docker run --env-file), quotes and a C(#) after the value are part of the
        value.
    elements: path
    type: list
  force_update:
    default: false
    description:
      - Whether to replace the tasks even if nothing has changed.
    type: bool
  groups:
    description:
      - More groups for that user, by name or id.
    elements: str
    type: list
  healthcheck:
    description:
      - The containers' health check. Keys that are left out come from the image. Unless C(omitted_options) is C(keep), leaving it out removes the service's
        own check.
    suboptions:
      interval:
        description:
          - Time between two checks.
        type: str
      retries:
        description:
          - How many failures in a row make a container unhealthy.
        type: int
      start_interval:
        description:
          - Time between two checks during C(start_period).
        type: str
      start_period:
        description:
          - How long after the start failures do not count.
        type: str
      test:
        description:
          - A shell command, or a list that starts with C(CMD) or C(CMD-SHELL). C([NONE]) switches the image's check off.
        type: raw
      timeout:
        description:
          - How long one check may take.
        type: str
    type: dict
  hostname:
    description:
      - Host name of the containers. It may hold Swarm's placeholders.
    type: str
  hosts:
    description:
      - Entries for C(/etc/hosts), as a dict from name to address.
    type: dict
  image:
    description:
      - Image to run. Without a digest it matches a service that is pinned to any digest of the same tag. Needed with C(state=present), except that under
        C(omitted_options=keep) an existing service keeps its own, digest included.
    type: str
  init:
    description:
      - Whether an init process forwards signals and reaps children.
    type: bool
  keep_releases:
    default: 10
    description:
      - How many releases to keep in the swarm, to go back to. The number is remembered, so a task that leaves it out does not shorten the record. What they
        need is spared by every kind of pruning.
    type: int
  labels:
    description:
      - Labels of the service itself.
    type: dict
  limit_cpu:
    description:
      - Another spelling of C(limits.cpus).
    type: float
  limit_memory:
    description:
      - Another spelling of C(limits.memory).
    type: str
  limits:
    description:
      - The most that a task may use.
    suboptions:
      cpus:
        description:
          - Number of CPUs, such as 0.5; 0 removes the setting.
        type: float
      memory:
        description:
          - Amount of memory; 0 removes the setting.
        type: str
      pids:
        description:
          - Number of processes; 0 removes the setting.
        type: int
    type: dict
  log_driver:
    description:
      - Another spelling of C(logging.driver).
    type: str
  log_driver_options:
    description:
      - Another spelling of C(logging.options).
    type: dict
  logging:
    description:
      - Where the containers' output goes.
    suboptions:
      driver:
        description:
          - Name of the logging driver. Empty is the node's default.
        type: str
      options:
        description:
          - The driver's options.
        type: dict
    type: dict
  max_concurrent:
    description:
      - How many tasks of a C(replicated-job) run at once; 1 when omitted.
    type: int
  mode:
    choices:
      - replicated
      - global
      - replicated-job
      - global-job
    default: replicated
    description:
      - How tasks are scheduled. A change removes the service and creates it anew.
    type: str
  mounts:
    description:
      - Filesystems to mount.
    elements: dict
    suboptions:
      driver_config:
        description:
          - Driver for a volume that the node has to create.
        suboptions:
          name:
            description:
              - Name of the driver.
            type: str
          options:
            description:
              - The driver's options.
            type: dict
        type: dict
      labels:
        description:
          - Labels for a volume that the node has to create.
        type: dict
      no_copy:
        description:
          - Whether a new volume stays empty rather than getting the image's files.
        type: bool
      non_recursive:
        description:
          - Whether a bind mount leaves out the mounts below its source.
        type: bool
      propagation:
        choices:
          - shared
          - slave
          - private
          - rshared
          - rslave
          - rprivate
        description:
          - How mounts below a bind mount spread.
        type: str
      readonly:
        description:
          - Whether the container may only read.
        type: bool
      source:
        description:
          - Path on the node, or name of the volume. Every type but C(tmpfs) needs it; empty makes an anonymous volume.
        type: str
      subpath:
        description:
          - Directory of the volume to mount in place of its root.
        type: str
      target:
        description:
          - Path in the container.
        required: true
        type: str
      tmpfs_mode:
        description:
          - Permissions of a tmpfs, as a number.
        type: int
      tmpfs_options:
        description:
          - Mount flags of a tmpfs, such as C(exec).
        elements: str
        type: list
      tmpfs_size:
        description:
          - Size of a tmpfs.
        type: str
      type:
        choices:
          - bind
          - volume
          - tmpfs
          - npipe
        default: bind
        description:
          - Kind of mount.
        type: str
    type: list
  name:
    description:
      - Name of the service.
    required: true
    type: str
  networks:
    description:
      - Networks to join. Each is a name or id, or a dict with C(name), C(aliases) and C(options).
    elements: raw
    type: list
  omitted_options:
    choices:
      - reset_on_update
      - keep
      - reset
    default: reset_on_update
    description:
      - What becomes of settings that the task leaves out. C(reset_on_update) does not compare them, but resets them in an update made for another reason.
        C(keep) leaves them alone. C(reset) makes the task the whole truth. Omitted, a task that would take a service out of its stack fails.
    type: str
  placement:
    description:
      - Which nodes get tasks.
    suboptions:
      constraints:
        description:
          - Conditions that a node must meet, such as C(node.role == worker).
        elements: str
        type: list
      preferences:
        description:
          - 'Labels to spread tasks over, the most important first, each as C({spread: node.labels.zone}).'
        elements: dict
        type: list
      replicas_max_per_node:
        description:
          - The most tasks on one node; 0 is no limit.
        type: int
    type: dict
  placement_preferences:
    description:
      - Another spelling of C(placement.preferences).
    elements: dict
    type: list
  publish:
    description:
      - Ports to publish.
    elements: dict
    suboptions:
      mode:
        choices:
          - ingress
          - host
        description:
          - C(ingress) listens on every node; C(host) only where a task runs.
        type: str
      protocol:
        choices:
          - tcp
          - udp
          - sctp
        default: tcp
        description:
          - Transport protocol.
        type: str
      published_port:
        description:
          - Port on the nodes, or a range as long as that of C(target_port). Omitted, Swarm picks one.
        type: raw
      target_port:
        description:
          - Port in the container, or a range such as C(8000-8009).
        required: true
        type: raw
    type: list
  read_only:
    description:
      - Whether the root filesystem is read-only.
    type: bool
  registry_auth:
    description:
      - Login for the image's registry. Omitted, it comes from the Docker configuration and its helpers.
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
  replicas:
    default: -1
    description:
      - Number of tasks, or of a job's completions. C(-1) is 1 for a new service and leaves an existing one alone.
    type: int
  reservations:
    description:
      - What a node must have free to get a task.
    suboptions:
      cpus:
        description:
          - Number of CPUs, such as 0.5; 0 removes the setting.
        type: float
      generic_resources:
        description:
          - 'Resources that nodes advertise, as a dict from kind to count, such as C({gpu: 1}).'
        type: dict
      memory:
        description:
          - Amount of memory; 0 removes the setting.
        type: str
    type: dict
  reserve_cpu:
    description:
      - Another spelling of C(reservations.cpus).
    type: float
  reserve_memory:
    description:
      - Another spelling of C(reservations.memory).
    type: str
  resolve_image:
    default: false
    description:
      - Whether to ask the registry for the tag's digest and pin the service to it, so that a moved tag is a change.
    type: bool
  restart_config:
    description:
      - When a task that has ended is replaced.
    suboptions:
      condition:
        choices:
          - none
          - on-failure
          - any
        description:
          - Which endings lead to a restart. If other keys are given without it, it is C(none).
        type: str
      delay:
        description:
          - Pause before a restart. If other keys are given without it, there is none.
        type: str
      max_attempts:
        description:
          - How often to restart; 0 is without end.
        type: int
      window:
        description:
          - Period over which C(max_attempts) counts.
        type: str
    type: dict
  restart_policy:
    choices:
      - none
      - on-failure
      - any
    description:
      - Another spelling of C(restart_config.condition).
    type: str
  restart_policy_attempts:
    description:
      - Another spelling of C(restart_config.max_attempts).
    type: int
  restart_policy_delay:
    description:
      - Another spelling of C(restart_config.delay).
    type: str
  restart_policy_window:
    description:
      - Another spelling of C(restart_config.window).
    type: str
  rollback_config:
    description:
      - How a rollback moves through the tasks.
    suboptions:
      delay:
        description:
          - Pause between two batches of tasks.
        type: str
      failure_action:
        choices:
          - continue
          - pause
        description:
          - What Swarm does when too many tasks fail. If other keys are given without it, it is C(continue).
        type: str
      max_failure_ratio:
        description:
          - Share of the tasks, from 0 to 1, that may fail.
        type: float
      monitor:
        description:
          - How long after its start a task's failure counts.
        type: str
      order:
        description:
          - C(stop-first), or C(start-first) to let the old and the new task overlap.
        type: str
      parallelism:
        description:
          - How many tasks change at once. 0 is all, which holds too if other keys are given without it.
        type: int
    type: dict
  rollback_from:
    description:
      - An image to get away from. If the service runs it, it goes back to the last spec with another image that is known to have worked. If it has left the
        image earlier nothing is done, and one that it never ran fails the task. Without a digest it matches any digest of the tag. It cannot be combined with
        settings of the service.
    type: str
  secrets:
    description:
      - Secrets to put under C(/run/secrets).
    elements: dict
    suboptions:
      filename:
        description:
          - Name or path of the file in the container. Omitted, it is the object's name.
        type: str
      gid:
        description:
          - Id of the file's group; 0 when omitted.
        type: str
      mode:
        description:
          - Permissions as a number; octal 0444 when omitted.
        type: int
      secret_id:
        description:
          - Id of the secret. Omitted, it is looked up by name.
        type: str
      secret_name:
        description:
          - Name of the secret.
        required: true
        type: str
      uid:
        description:
          - Id of the file's owner; 0 when omitted.
        type: str
    type: list
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the service should exist.
    type: str
  stop_grace_period:
    description:
      - How long a container has to stop before it is killed, with a unit.
    type: str
  stop_signal:
    description:
      - Signal that asks a container to stop.
    type: str
  sysctls:
    description:
      - Kernel parameters of the containers.
    type: dict
  tty:
    description:
      - Whether the containers get a terminal.
    type: bool
  ulimits:
    description:
      - Process limits, each C(name:soft:hard) or C(name:limit), such as C(nofile:1024:4096).
    elements: str
    type: list
  update_config:
    description:
      - How an update moves through the tasks.
    suboptions:
      delay:
        description:
          - Pause between two batches of tasks.
        type: str
      failure_action:
        choices:
          - continue
          - pause
          - rollback
        description:
          - What Swarm does when too many tasks fail. If other keys are given without it, it is C(continue).
        type: str
      max_failure_ratio:
        description:
          - Share of the tasks, from 0 to 1, that may fail.
        type: float
      monitor:
        description:
          - How long after its start a task's failure counts.
        type: str
      order:
        description:
          - C(stop-first), or C(start-first) to let the old and the new task overlap.
        type: str
      parallelism:
        description:
          - How many tasks change at once. 0 is all, which holds too if other keys are given without it.
        type: int
    type: dict
  update_delay:
    description:
      - Another spelling of C(update_config.delay).
    type: str
  update_failure_action:
    choices:
      - continue
      - pause
      - rollback
    description:
      - Another spelling of C(update_config.failure_action).
    type: str
  update_max_failure_ratio:
    description:
      - Another spelling of C(update_config.max_failure_ratio).
    type: float
  update_monitor:
    description:
      - Another spelling of C(update_config.monitor).
    type: str
  update_order:
    description:
      - Another spelling of C(update_config.order).
    type: str
  update_parallelism:
    description:
      - Another spelling of C(update_config.parallelism).
    type: int
  user:
    description:
      - User, or C(user:group), to run as.
    type: str
  working_dir:
    description:
      - Directory to start in.
    type: str
short_description: Create, update and remove a Docker Swarm service, and wait for its rollout
"""

EXAMPLES = r"""
- name: Run three replicas, and fail unless they come up healthy
  longshore.containers.docker_swarm_service:
    name: web
    image: registry.example.com/web:1.4
    replicas: 3
    networks: [backend]
    publish:
      - {published_port: 443, target_port: 8443}
    secrets:
      - {secret_name: tls_key, filename: key.pem}
    healthcheck: {test: wget -qO- http://localhost:8080/health, interval: 5s}
    limits: {cpus: 0.5, memory: 256M}
    update_config: {parallelism: 1, order: start-first, failure_action: pause}
    wait: true

- name: Change the image and nothing else, and go back if it does not run
  longshore.containers.docker_swarm_service:
    name: web
    image: registry.example.com/web:1.5
    registry_auth: {username: deploy, password: "{{ registry_token }}"}
    omitted_options: keep
    on_failure: rollback

- name: Run a migration to its end
  longshore.containers.docker_swarm_service:
    name: migrate
    image: registry.example.com/web:1.5
    mode: replicated-job
    command: ./manage migrate
    restart_config: {condition: none}
    wait: true

- name: Remove the service
  longshore.containers.docker_swarm_service:
    name: web
    state: absent
"""

RETURN = r"""
ansible_docker_service:
  description: An older name of C(swarm_service), which the items of a C(for_each) leave out.
  returned: success
  type: dict
ansible_swarm_service:
  description: An older name of C(swarm_service), which the items of a C(for_each) leave out.
  returned: success
  type: dict
changes:
  description: Names of the settings that an update or a rebuild changed.
  elements: str
  returned: success; a failure keeps it
  type: list
msg:
  description: C(Service created), C(Service updated), C(Service forcefully updated), C(Service rebuilt), C(Service unchanged), C(Service removed) or C(Service
    absent).
  returned: success
  type: str
rebuilt:
  description: Whether the service was removed and created anew.
  returned: success; a failure keeps it
  type: bool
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
  description: How the rollout went.
  returned: when the task waited for a rollout; a failure keeps it
  type: dict
swarm_service:
  description: The service's settings under flat names such as C(image), C(replicas), C(limit_memory) and C(update_delay), in bytes and nanoseconds. What is
    not set is null. Empty with C(state=absent).
  returned: success
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_swarm_service",
        argument_spec={
            "name": {'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "omitted_options": {'choices': ['reset_on_update', 'keep', 'reset'], 'default': 'reset_on_update', 'type': 'str'},
            "image": {'type': 'str'},
            "rollback_from": {'type': 'str'},
            "resolve_image": {'default': False, 'type': 'bool'},
            "registry_auth": {
                'options': {'password': {'no_log': True, 'required': True, 'type': 'str'}, 'username': {'required': True, 'type': 'str'}},
                'type': 'dict',
            },
            "force_update": {'default': False, 'type': 'bool'},
            "mode": {'choices': ['replicated', 'global', 'replicated-job', 'global-job'], 'default': 'replicated', 'type': 'str'},
            "replicas": {'default': -1, 'type': 'int'},
            "max_concurrent": {'type': 'int'},
            "labels": {'type': 'dict'},
            "networks": {'elements': 'raw', 'type': 'list'},
            "publish": {
                'elements': 'dict',
                'options': {
                    'mode': {'choices': ['ingress', 'host'], 'type': 'str'},
                    'protocol': {'choices': ['tcp', 'udp', 'sctp'], 'default': 'tcp', 'type': 'str'},
                    'published_port': {'type': 'raw'},
                    'target_port': {'required': True, 'type': 'raw'},
                },
                'type': 'list',
            },
            "endpoint_mode": {'choices': ['vip', 'dnsrr'], 'type': 'str'},
            "placement": {
                'options': {
                    'constraints': {'elements': 'str', 'type': 'list'},
                    'preferences': {'elements': 'dict', 'type': 'list'},
                    'replicas_max_per_node': {'type': 'int'},
                },
                'type': 'dict',
            },
            "limits": {'options': {'cpus': {'type': 'float'}, 'memory': {'type': 'str'}, 'pids': {'type': 'int'}}, 'type': 'dict'},
            "reservations": {'options': {'cpus': {'type': 'float'}, 'generic_resources': {'type': 'dict'}, 'memory': {'type': 'str'}}, 'type': 'dict'},
            "logging": {'options': {'driver': {'type': 'str'}, 'options': {'type': 'dict'}}, 'type': 'dict'},
            "restart_config": {
                'options': {
                    'condition': {'choices': ['none', 'on-failure', 'any'], 'type': 'str'},
                    'delay': {'type': 'str'},
                    'max_attempts': {'type': 'int'},
                    'window': {'type': 'str'},
                },
                'type': 'dict',
            },
            "update_config": {
                'options': {
                    'delay': {'type': 'str'},
                    'failure_action': {'choices': ['continue', 'pause', 'rollback'], 'type': 'str'},
                    'max_failure_ratio': {'type': 'float'},
                    'monitor': {'type': 'str'},
                    'order': {'type': 'str'},
                    'parallelism': {'type': 'int'},
                },
                'type': 'dict',
            },
            "rollback_config": {
                'options': {
                    'delay': {'type': 'str'},
                    'failure_action': {'choices': ['continue', 'pause'], 'type': 'str'},
                    'max_failure_ratio': {'type': 'float'},
                    'monitor': {'type': 'str'},
                    'order': {'type': 'str'},
                    'parallelism': {'type': 'int'},
                },
                'type': 'dict',
            },
            "command": {'type': 'raw'},
            "args": {'elements': 'str', 'type': 'list'},
            "env": {'type': 'raw'},
            "env_files": {'elements': 'path', 'type': 'list'},
            "container_labels": {'type': 'dict'},
            "user": {'type': 'str'},
            "groups": {'elements': 'str', 'type': 'list'},
            "working_dir": {'type': 'str'},
            "hostname": {'type': 'str'},
            "hosts": {'type': 'dict'},
            "dns": {'elements': 'str', 'type': 'list'},
            "dns_search": {'elements': 'str', 'type': 'list'},
            "dns_options": {'elements': 'str', 'type': 'list'},
            "tty": {'type': 'bool'},
            "init": {'type': 'bool'},
            "read_only": {'type': 'bool'},
            "stop_signal": {'type': 'str'},
            "stop_grace_period": {'type': 'str'},
            "cap_add": {'elements': 'str', 'type': 'list'},
            "cap_drop": {'elements': 'str', 'type': 'list'},
            "sysctls": {'type': 'dict'},
            "ulimits": {'elements': 'str', 'type': 'list'},
            "healthcheck": {
                'options': {
                    'interval': {'type': 'str'},
                    'retries': {'type': 'int'},
                    'start_interval': {'type': 'str'},
                    'start_period': {'type': 'str'},
                    'test': {'type': 'raw'},
                    'timeout': {'type': 'str'},
                },
                'type': 'dict',
            },
            "mounts": {
                'elements': 'dict',
                'options': {
                    'driver_config': {'options': {'name': {'type': 'str'}, 'options': {'type': 'dict'}}, 'type': 'dict'},
                    'labels': {'type': 'dict'},
                    'no_copy': {'type': 'bool'},
                    'non_recursive': {'type': 'bool'},
                    'propagation': {'choices': ['shared', 'slave', 'private', 'rshared', 'rslave', 'rprivate'], 'type': 'str'},
                    'readonly': {'type': 'bool'},
                    'source': {'type': 'str'},
                    'subpath': {'type': 'str'},
                    'target': {'required': True, 'type': 'str'},
                    'tmpfs_mode': {'type': 'int'},
                    'tmpfs_options': {'elements': 'str', 'type': 'list'},
                    'tmpfs_size': {'type': 'str'},
                    'type': {'choices': ['bind', 'volume', 'tmpfs', 'npipe'], 'default': 'bind', 'type': 'str'},
                },
                'type': 'list',
            },
            "secrets": {
                'elements': 'dict',
                'no_log': False,
                'options': {
                    'filename': {'type': 'str'},
                    'gid': {'type': 'str'},
                    'mode': {'type': 'int'},
                    'secret_id': {'no_log': False, 'type': 'str'},
                    'secret_name': {'no_log': False, 'required': True, 'type': 'str'},
                    'uid': {'type': 'str'},
                },
                'type': 'list',
            },
            "configs": {
                'elements': 'dict',
                'options': {
                    'config_id': {'type': 'str'},
                    'config_name': {'required': True, 'type': 'str'},
                    'filename': {'type': 'str'},
                    'gid': {'type': 'str'},
                    'mode': {'type': 'int'},
                    'uid': {'type': 'str'},
                },
                'type': 'list',
            },
            "wait": {'default': False, 'type': 'bool'},
            "wait_timeout": {'type': 'int'},
            "on_failure": {'choices': ['leave', 'rollback'], 'default': 'leave', 'type': 'str'},
            "keep_releases": {'default': 10, 'type': 'int'},
            "constraints": {'elements': 'str', 'type': 'list'},
            "placement_preferences": {'elements': 'dict', 'type': 'list'},
            "log_driver": {'type': 'str'},
            "log_driver_options": {'type': 'dict'},
            "limit_cpu": {'type': 'float'},
            "limit_memory": {'type': 'str'},
            "reserve_cpu": {'type': 'float'},
            "reserve_memory": {'type': 'str'},
            "restart_policy": {'choices': ['none', 'on-failure', 'any'], 'type': 'str'},
            "restart_policy_attempts": {'type': 'int'},
            "restart_policy_delay": {'type': 'str'},
            "restart_policy_window": {'type': 'str'},
            "update_delay": {'type': 'str'},
            "update_parallelism": {'type': 'int'},
            "update_failure_action": {'choices': ['continue', 'pause', 'rollback'], 'type': 'str'},
            "update_monitor": {'type': 'str'},
            "update_max_failure_ratio": {'type': 'float'},
            "update_order": {'type': 'str'},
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
