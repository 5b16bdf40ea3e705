- name: Why did the service's last tasks stop?
  longshore.containers.ecs_task_info:
    cluster: prod
    service: web
    desired_status: stopped
    limit: 3
    logs: true
  register: stopped

- name: Show the causes
  ansible.builtin.debug:
    msg: "{{ stopped.tasks | map(attribute='cause', default='still stopping') }}"
