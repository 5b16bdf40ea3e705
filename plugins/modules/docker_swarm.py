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
  - Start, configure, join or leave a swarm, or remove a node from it.
  - Settings that the task leaves out keep their values. Join tokens and the unlock key are in the result, and never in a diff or a message.
extends_documentation_fragment:
  - longshore.containers.docker
  - longshore.containers.runner
module: docker_swarm
options:
  advertise_addr:
    description:
      - Address or interface, with a port or without, at which other nodes reach this one. It is fixed once the engine is in a swarm, and another IP address
        then fails the task.
    type: str
  autolock_managers:
    description:
      - Whether a restarted manager stays locked until it is given the unlock key.
    type: bool
  ca_force_rotate:
    description:
      - A counter. Whenever it changes and C(signing_ca_cert) is not given, the swarm makes itself a new root certificate.
    type: int
  data_path_addr:
    description:
      - Address or interface for the traffic of overlay networks. Only starting and joining use it.
    type: str
  data_path_port:
    description:
      - UDP port for the traffic of overlay networks; 4789 in a new swarm. It cannot be changed later.
    type: int
  default_addr_pool:
    description:
      - Ranges, in CIDR notation, from which overlay networks get their subnets; C(10.0.0.0/8) in a new swarm. They cannot be changed later.
    elements: str
    type: list
  dispatcher_heartbeat_period:
    description:
      - Nanoseconds from one of a node's heartbeats to the next; 5 seconds in a new swarm.
    type: int
  election_tick:
    description:
      - Seconds of silence from the leader after which managers elect another; 10 in a new swarm.
    type: int
  force:
    default: false
    description:
      - 'With C(present), make this manager the only one, on every run: that recovers a swarm from a lost quorum. With C(absent), leave although this is a
        manager, whatever becomes of the quorum. With C(remove), delete a node although it is up or a manager.'
    type: bool
  heartbeat_tick:
    description:
      - Seconds from one of the leader's heartbeats to the next; 1 in a new swarm.
    type: int
  join_token:
    description:
      - The swarm's token for workers or for managers, which decides the role that the engine joins in.
    type: str
  keep_old_snapshots:
    description:
      - How many earlier Raft snapshots to keep; 0 in a new swarm.
    type: int
  labels:
    description:
      - 'All labels of the swarm itself. C(join) refuses them: for those of a node, see C(docker_node).'
    type: dict
  listen_addr:
    default: 0.0.0.0:2377
    description:
      - Address or interface, and port, on which a manager listens. Only starting and joining use it.
    type: str
  log_entries_for_slow_followers:
    description:
      - Entries of the Raft log that outlive a snapshot, for managers that lag; 500 in a new swarm.
    type: int
  name:
    description:
      - Name of the swarm. Docker accepts only C(default).
    type: str
  node_cert_expiry:
    description:
      - 'Nanoseconds for which a node''s certificate is valid: at least an hour, and 90 days in a new swarm.'
    type: int
  node_id:
    description:
      - Node to remove, by host name or at least 12 characters of its id. It gets 40 seconds to be seen as down.
    type: str
  remote_addrs:
    description:
      - Managers to join through, as C(host) or C(host:port). If one refuses the connection, the next is tried.
    elements: str
    type: list
  rotate_manager_token:
    default: false
    description:
      - Whether to replace the managers' join token, on every run.
    type: bool
  rotate_worker_token:
    default: false
    description:
      - Whether to replace the workers' join token, on every run.
    type: bool
  signing_ca_cert:
    description:
      - PEM text of the root certificate that is to sign the nodes' certificates. A new one also changes the join tokens.
    type: str
  signing_ca_key:
    description:
      - PEM text of that certificate's private key.
    type: str
  snapshot_interval:
    description:
      - Entries of the Raft log from one snapshot to the next; 10000 in a new swarm.
    type: int
  state:
    choices:
      - present
      - join
      - absent
      - remove
    default: present
    description:
      - C(present) starts a swarm on this engine, or changes the settings of the one that it manages. C(join) and C(absent) make the engine join and leave one.
        C(remove), on a manager, deletes the node C(node_id).
    type: str
  subnet_size:
    description:
      - Prefix length of those subnets; 24 in a new swarm. It cannot be changed later.
    type: int
  task_history_retention_limit:
    description:
      - How many ended tasks to remember for each replica; 5 in a new swarm. A negative number keeps all.
    type: int
short_description: Start, configure, join or leave a swarm, or remove a node from it
"""

EXAMPLES = r"""
- name: Start a swarm
  longshore.containers.docker_swarm:
    advertise_addr: 192.0.2.1
    default_addr_pool: [10.20.0.0/16]
    task_history_retention_limit: 3
  register: swarm

- name: Join it as a worker
  longshore.containers.docker_swarm:
    state: join
    remote_addrs: ["192.0.2.1:2377"]
    join_token: "{{ hostvars.node1.swarm.swarm_facts.JoinTokens.Worker }}"

- name: Leave it
  longshore.containers.docker_swarm:
    state: absent

- name: Have a manager forget the node that left
  longshore.containers.docker_swarm:
    state: remove
    node_id: node3
  delegate_to: node1
"""

RETURN = r"""
actions:
  description: What was done, or why nothing was.
  elements: str
  returned: success; a failure keeps it
  type: list
result:
  description: Always empty.
  returned: success; a failure keeps it
  type: str
swarm_facts:
  description: The swarm under the API's keys. C(JoinTokens) holds C(Worker) and C(Manager), which are empty where check mode would start the swarm.
    C(UnlockKey) is null unless this task turned C(autolock_managers) on.
  returned: when state is present
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "docker_swarm",
        argument_spec={
            "state": {'choices': ['present', 'join', 'absent', 'remove'], 'default': 'present', 'type': 'str'},
            "force": {'default': False, 'type': 'bool'},
            "node_id": {'type': 'str'},
            "remote_addrs": {'elements': 'str', 'type': 'list'},
            "join_token": {'no_log': True, 'type': 'str'},
            "advertise_addr": {'type': 'str'},
            "listen_addr": {'default': '0.0.0.0:2377', 'type': 'str'},
            "data_path_addr": {'type': 'str'},
            "data_path_port": {'type': 'int'},
            "default_addr_pool": {'elements': 'str', 'type': 'list'},
            "subnet_size": {'type': 'int'},
            "name": {'type': 'str'},
            "labels": {'type': 'dict'},
            "task_history_retention_limit": {'type': 'int'},
            "snapshot_interval": {'type': 'int'},
            "keep_old_snapshots": {'type': 'int'},
            "log_entries_for_slow_followers": {'type': 'int'},
            "heartbeat_tick": {'type': 'int'},
            "election_tick": {'type': 'int'},
            "dispatcher_heartbeat_period": {'type': 'int'},
            "node_cert_expiry": {'type': 'int'},
            "signing_ca_cert": {'type': 'str'},
            "signing_ca_key": {'no_log': True, 'type': 'str'},
            "ca_force_rotate": {'type': 'int'},
            "autolock_managers": {'type': 'bool'},
            "rotate_worker_token": {'default': False, 'no_log': False, 'type': 'bool'},
            "rotate_manager_token": {'default': False, 'no_log': False, 'type': 'bool'},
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
        required_if=[['state', 'join', ['remote_addrs', 'join_token'], False], ['state', 'remove', ['node_id'], False]],
        required_together=[['client_cert', 'client_key']],
    )


if __name__ == "__main__":
    main()
