- name: Find out which subnet a network got
  longshore.containers.docker_network_info:
    name: backend
  register: backend
