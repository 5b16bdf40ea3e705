- name: Describe every node
  longshore.containers.docker_node_info:
  register: everyone

- name: Find out whether this manager is the leader
  longshore.containers.docker_node_info:
    self: true
  register: me
