- name: List the stacks
  longshore.containers.docker_stack_info:
  register: stacks

- name: Describe a stack whose file is lost
  longshore.containers.docker_stack_info:
    name: shop
    compose: true
  register: shop
