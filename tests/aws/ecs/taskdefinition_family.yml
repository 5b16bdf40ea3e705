- name: Removing a whole family
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_taskdefinition
    writes: "{{ lookup('aws', 'writes') }}"
    active: "{{ lookup('aws', 'ecs', 'ListTaskDefinitions', status='ACTIVE').taskDefinitionArns | map('basename') | sort }}"
    whole: {family: web, state: absent, all_revisions: true}
  tasks:
    - longshore.containers.ecs_cluster: {name: prod, state: present}
    - longshore.containers.ecs_taskdefinition:
        {family: "{{ item }}", state: present, force_create: true, containers: [{name: web, image: nginx, memory: 128}]}
      loop: [web, web, web-admin]
    - longshore.containers.ecs_service: {name: web, cluster: prod, state: present, task_definition: "web:1", desired_count: 0}

    - name: A family in use is refused
      longshore.containers.ecs_taskdefinition: "{{ whole }}"
      register: refused
      failed_when: "'prod/web uses web:1' not in refused.msg | default('') or active | length != 3"

    - longshore.containers.ecs_service: {name: web, cluster: prod, state: present, task_definition: "web-admin:1"}
    - ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - {check: true, changes: true, left: 3}
        - {check: false, changes: true, left: 1}
        - {check: false, changes: false, left: 1}
      vars:
        step_args: "{{ whole }}"
        step_check: "{{ item.check }}"
        step_changes: "{{ item.changes }}"
        step_then: "{{ active | length == item.left and 'web-admin:1' in active and step.deregistered | length == (2 if item.changes else 0) }}"
