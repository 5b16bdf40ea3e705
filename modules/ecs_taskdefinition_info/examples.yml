- name: Read the latest active revision of a family
  longshore.containers.ecs_taskdefinition_info:
    task_definition: web
  register: web

- name: Show its image
  ansible.builtin.debug:
    msg: "Revision {{ web.revision }} runs {{ web.container_definitions[0].image }}"
  when: web.revision is defined
