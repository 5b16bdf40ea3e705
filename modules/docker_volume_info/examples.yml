- name: Find out where a volume keeps its files
  longshore.containers.docker_volume_info:
    name: uploads
  register: uploads
