- name: Releasing by image
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_service
    writes: "{{ lookup('aws', 'writes') }}"
    service: "{{ lookup('aws', 'ecs', 'DescribeServices', services=['web']).services | first | default({'status': 'INACTIVE'}) }}"
    running: "{{ lookup('aws', 'ecs', 'DescribeTaskDefinition', taskDefinition=service.taskDefinition, include=['TAGS']) }}"
    app: "{{ running.taskDefinition.containerDefinitions[0] }}"
    create: {name: web, state: present, task_definition: "web:1", images: {app: "app:2"}}
  tasks:
    - name: What another tool owns
      ansible.builtin.set_fact:
        made:
          - "{{ lookup('aws', 'ecs', 'CreateCluster', clusterName='default') }}"
          - "{{ lookup('aws', 'ecs', 'RegisterTaskDefinition', family='web', pidMode='task', tags=[{'key': 'owner', 'value': 'infra'}],
            containerDefinitions=[{'name': 'app', 'image': 'app:1', 'memory': 64, 'stopTimeout': 7, 'environment': [{'name': 'OLD', 'value': 'x'}]}]) }}"

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {task_definition: null, must_exist: true, images: {app: "app:3"}, variables: {app: {OLD: null, NEW: 1}}}
        delete: {name: web, state: absent, force_deletion: true}
        is_absent: "{{ service.status == 'INACTIVE' }}"
        is_created: "{{ running.taskDefinition.revision == 2 and app.image == 'app:2' }}"
        is_updated: >-
          {{ running.taskDefinition.revision == 3 and app.image == 'app:3' and app.environment == [{'name': 'NEW', 'value': '1'}]
          and app.stopTimeout == 7 and running.taskDefinition.pidMode == 'task' and running.tags == [{'key': 'owner', 'value': 'infra'}] }}
        update_diff:
          before:
            taskDefinition: "web:2"
            definition: {containerDefinitions: [{name: app, image: "app:2", environment: [{name: OLD, value: x}]}]}
          after:
            taskDefinition: "web:3"
            definition: {containerDefinitions: [{name: app, image: "app:3", environment: [{name: NEW, value: "1"}]}]}
