- name: Label a node, for placement constraints
  longshore.containers.docker_node:
    hostname: node2
    labels: {disk: ssd}
    labels_to_remove: [spinning]

- name: Empty a node before its reboot
  longshore.containers.docker_node:
    hostname: node2
    availability: drain
    wait: true
    wait_timeout: 300

- name: Make a worker a manager
  longshore.containers.docker_node:
    hostname: node3
    role: manager
    wait: true
