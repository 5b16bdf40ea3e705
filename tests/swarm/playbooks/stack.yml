- name: docker_stack
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_stack
    writes: "{{ lookup('docker', 'writes') }}"
    file: "{{ playbook_dir }}/../compose/minimal.yml"
    db:
      services:
        db: {image: "127.0.0.1:5000/app:${RELEASE}", command: sleep 1d, stop_grace_period: 0s, environment: {KEPT: same}}
    web_service: "{{ lookup('docker', '/services/cycle_web') }}"
    db_service: "{{ lookup('docker', '/services/cycle_db') }}"
    stack_label: com.docker.stack.namespace=cycle
  environment:
    RELEASE: "2"
  tasks:
    - name: Life cycle
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {name: cycle, compose: ["{{ file }}", "{{ db }}"], wait: true, docker_cli: /no/such/docker}
        update:
          compose: ["{{ file }}", "{{ db }}", {services: {db: {environment: {MODE: fast}, deploy: {replicas: 2}}}}]
        delete: {name: cycle, state: absent}
        is_absent: "{{ not web_service and not db_service and not lookup('docker', '/networks', label=stack_label) }}"
        running: "{{ lookup('docker', '/tasks', label=stack_label) | selectattr('Status.State', 'eq', 'running') | list | length }}"
        is_created: "{{ running | int == 2 and db_service.Spec.TaskTemplate.ContainerSpec.Image is search('app:2@sha256:') }}"
        is_updated: >-
          {{ running | int == 3 and 'PreviousSpec' not in web_service
             and db_service.Spec.TaskTemplate.ContainerSpec.Env == ['KEPT=same', 'MODE=fast'] }}
        update_diff:
          before:
            services:
              cycle_db: {Mode: {Replicated: {Replicas: 1}}, TaskTemplate: {ContainerSpec: {Env: {}}}}
          after:
            services:
              cycle_db: {Mode: {Replicated: {Replicas: 2}}, TaskTemplate: {ContainerSpec: {Env: {MODE: fast}}}}

    - name: A stack whose task fits nowhere
      longshore.containers.docker_stack:
        name: cycle
        compose:
          - "{{ file }}"
          - services: {web: {deploy: {placement: {constraints: [node.role == worker]}}}}
        wait: true
        wait_timeout: 1
      register: stuck
      ignore_errors: true

    - name: List the stacks
      longshore.containers.docker_stack_info:
      register: stacks

    - name: List its tasks
      longshore.containers.docker_stack_task_info:
        name: cycle
      register: listed

    - name: All three say so
      ansible.builtin.assert:
        quiet: true
        that:
          - "'service cycle_web: no node fits' in stuck.msg"
          - "stacks.results == [{'Name': 'cycle', 'Services': '1'}]"
          - (listed.results | selectattr('Name', 'eq', 'cycle_web.1') | first).Error is search('constraints not satisfied on 1 node')
