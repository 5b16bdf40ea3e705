- name: ecs_service
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_service
    writes: "{{ lookup('aws', 'writes') }}"
    network: "{{ lookup('aws', 'network') }}"
    described: "{{ lookup('aws', 'ecs', 'DescribeServices', cluster='prod', services=['web'], include=['TAGS']) }}"
    service: "{{ described.services | first | default({'status': 'INACTIVE'}) }}"
    uncounted:
      name: web
      cluster: prod
      state: present
      task_definition: web:1
      launch_type: FARGATE
      network_configuration: "{{ network }}"
    create: "{{ uncounted | combine({'desired_count': 2}) }}"
  tasks:
    - longshore.containers.ecs_cluster: {name: prod, state: present}
    - longshore.containers.ecs_taskdefinition:
        {family: web, state: present, network_mode: awsvpc, containers: [{name: web, image: "{{ item }}", memory: 128}]}
      loop: ["nginx:1", "nginx:2"]

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {task_definition: "web:2", desired_count: 3}
        delete: {name: web, cluster: prod, state: absent, force_deletion: true, wait: true}
        is_absent: "{{ service.status == 'INACTIVE' }}"
        is_created: "{{ service.desiredCount == 2 and service.taskDefinition.endswith('/web:1') and service.launchType == 'FARGATE' }}"
        is_updated: "{{ service.status == 'ACTIVE' and service.desiredCount == 3 and service.taskDefinition.endswith('/web:2') }}"
        update_diff: {before: {taskDefinition: "web:1", desiredCount: 2}, after: {taskDefinition: "web:2", desiredCount: 3}}

    - name: The name of a deleted service can be used again
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: "{{ create }}", step_changes: true, step_then: "{{ service.status == 'ACTIVE' }}"}

    - name: Other spellings are no change
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - {desired_count: "2"}
        - {task_definition: "arn:aws:ecs:us-east-1:123456789012:task-definition/web:1"}
        - {cluster: "arn:aws:ecs:us-east-1:123456789012:cluster/prod"}
        - network_configuration:
            subnets: "{{ network.subnets | reverse | list }}"
            security_groups: "{{ network.security_groups | reverse | list }}"
            assign_public_ip: false
        - network_configuration: {subnets: "{{ network.subnets }}", security_groups: [db, web]}
        - {load_balancers: [], deployment_configuration: {}, deployment_controller: {type: ECS}, role: "", platform_version: LATEST}
        - {deployment_configuration: {maximum_percent: "200"}, scheduling_strategy: REPLICA, enable_execute_command: false}
      vars: {step_args: "{{ create | combine(item) }}", step_changes: false, step_then: "{{ step.service.serviceName == 'web' }}"}

    - name: Scale as an autoscaler would
      ansible.builtin.set_fact:
        scaled: "{{ lookup('aws', 'ecs', 'UpdateService', cluster='prod', service='web', desiredCount=7) }}"

    - name: An omitted count is left alone, a bare family is its latest revision, and 0 is a count
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - {args: {}, changes: false, count: 7, revision: "1"}
        - {args: {task_definition: web}, changes: true, count: 7, revision: "2"}
        - {args: {task_definition: web}, changes: false, count: 7, revision: "2"}
        - {args: {task_definition: web, desired_count: 0}, changes: true, count: 0, revision: "2"}
        - {args: {task_definition: web, desired_count: 0}, changes: false, count: 0, revision: "2"}
      vars:
        step_args: "{{ uncounted | combine(item.args) }}"
        step_changes: "{{ item.changes }}"
        step_then: "{{ service.desiredCount == item.count and service.taskDefinition[-1] == item.revision }}"

    - name: A service at 0 needs no force, and is returned as a fact
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: web, cluster: prod, state: absent}
        step_changes: true
        step_then: >-
          {{ service.status == 'INACTIVE' and step.ansible_facts.service.serviceName == step.ansible_facts.serviceName == 'web'
             and 'events' not in step.ansible_facts.service }}
