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
