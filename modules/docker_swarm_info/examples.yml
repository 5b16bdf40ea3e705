- name: Get the join tokens
  longshore.containers.docker_swarm_info:
  register: swarm
  no_log: true

- name: List the managers, and what runs on one node
  longshore.containers.docker_swarm_info:
    nodes: true
    nodes_filters: {role: manager}
    tasks: true
    tasks_filters: {node: node2, desired-state: running}
  register: listed
