- name: A migration, a newer revision from another tool, and two services together
  hosts: localhost
  gather_facts: false
  vars:
    writes: "{{ lookup('aws', 'writes') }}"
    active: "{{ lookup('aws', 'ecs', 'ListTaskDefinitions', status='ACTIVE').taskDefinitionArns | map('basename') | sort }}"
    running: "{{ lookup('aws', 'ecs', 'DescribeServices', services=['web', 'worker']).services | map(attribute='taskDefinition') | map('basename') | sort }}"
    latest: "{{ lookup('aws', 'ecs', 'DescribeTaskDefinition', taskDefinition='web').taskDefinition.containerDefinitions[0] }}"
    migration:
      {operation: run, like_service: web, images: {app: "app:2"}, variables: {app: {A: 1}}, based_on: running, container: app, wait_complete: true}
  tasks:
    - name: Cluster
      longshore.containers.ecs_cluster: {name: default, state: present}

    - name: Revisions
      longshore.containers.ecs_taskdefinition:
        state: present
        network_mode: awsvpc
        containers: [{name: app, image: "app:1", memory: 64}]
        for_each: [{family: web}, {family: worker}]

    - name: Services
      longshore.containers.ecs_service:
        state: present
        launch_type: FARGATE
        network_configuration: {awsvpcConfiguration: "{{ lookup('aws', 'network') }}"}
        for_each: [{name: web, task_definition: web}, {name: worker, task_definition: worker}]

    - name: Check mode shows the command, and registers nothing
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: ecs_task
        step_args: "{{ migration | combine({'command': ['exit', '0']}) }}"
        step_check: true
        step_changes: true
        step_then: "{{ step.diff.after.command == ['exit', '0'] }}"

    - name: A migration that fails
      longshore.containers.ecs_task: "{{ migration | combine({'command': ['exit', '3']}) }}"
      register: broken
      ignore_errors: true

    - name: It leaves no revision
      ansible.builtin.assert:
        that: [broken is failed, broken.deregistered_task_definition.endswith('/web:2'), "active == ['web:1', 'worker:1']"]

    - name: A migration that works
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: ecs_task
        step_args: "{{ migration | combine({'command': ['exit', '0']}) }}"
        step_changes: true
        step_then: "{{ step.task[0].taskDefinitionArn.endswith('/web:3') and latest.image == 'app:2' }}"

    - name: The release shares its revision
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: ecs_service
        step_args: {name: web, state: present, images: "{{ migration.images }}", variables: "{{ migration.variables }}"}
        step_changes: true
        step_then: "{{ running == ['web:3', 'worker:1'] and active == ['web:1', 'web:3', 'worker:1'] }}"

    - name: Another tool registers more memory
      longshore.containers.ecs_taskdefinition: &more_memory
        {family: web, state: present, network_mode: awsvpc, containers: [{name: app, image: "app:1", memory: 128}]}

    - name: A release that would leave it behind
      longshore.containers.ecs_service: {name: web, state: present, images: {app: "app:3"}}
      register: stopped
      failed_when: stopped is changed or 'containerDefinitions.app.memory' not in stopped.msg

    - name: So would one that starts from a saved file's revision
      longshore.containers.ecs_service: {name: web, state: present, images: {app: "app:3"}, definition: {taskDefinition: "web:1"}}
      register: stopped
      failed_when: stopped is changed or "web:4 is newer than the definition's web:1" not in stopped.msg

    - name: based_on running leaves it
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: ecs_service
        step_args: {name: web, state: present, images: {app: "app:3"}, based_on: running}
        step_changes: true
        step_then: "{{ running[0] == 'web:5' and latest.memory == 64 }}"

    - name: The other tool registers it again
      longshore.containers.ecs_taskdefinition: *more_memory

    - name: based_on latest takes it along
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: ecs_service
        step_args: {name: web, state: present, images: {app: "app:3"}, based_on: latest}
        step_changes: true
        step_then: "{{ running[0] == 'web:7' and latest.memory == 128 and latest.image == 'app:3' }}"

    - name: The worker's image cannot be pulled
      longshore.containers.ecs_service:
        state: present
        on_failure: rollback
        rollback_together: true
        for_each: [{name: web, images: {app: "app:4"}}, {name: worker, images: {app: "app:unpullable"}}]
      register: together
      ignore_errors: true

    - name: Health and history
      longshore.containers.ecs_service_info: {service: [web], health: true, history: true}
      register: info

    - name: Both have gone back, and web says so
      ansible.builtin.assert:
        that:
          - together is failed
          - running == ['web:7', 'worker:1']
          - "'web:8' not in active and 'worker:2' not in active"
          - info.healthy
          - "info.services[0].images == {'app': 'app:3'}"
          - info.services[0].history | map(attribute='number') | list == [1, 3, 5, 7, 8, 7]
