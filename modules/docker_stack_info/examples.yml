- name: List the stacks
  longshore.containers.docker_stack_info:
  register: stacks
