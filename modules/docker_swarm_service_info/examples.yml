- name: Find out which image a service runs
  longshore.containers.docker_swarm_service_info:
    name: web
  register: web
