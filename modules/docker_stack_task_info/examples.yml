- name: List the tasks of a stack
  longshore.containers.docker_stack_task_info:
    name: shop
  register: tasks
