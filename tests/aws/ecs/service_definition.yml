- name: A service from a file
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_service
    writes: "{{ lookup('aws', 'writes') }}"
    described: "{{ lookup('aws', 'ecs', 'DescribeServices', cluster='prod', services=['web'], include=['TAGS']) }}"
    service: "{{ described.services | first | default({'status': 'INACTIVE'}) }}"
    file:
      serviceName: web
      cluster: prod
      taskDefinition: "web:1"
      desiredCount: 2
      launchType: ""
      platformFamily: Linux
      serviceRegistries: []
      placementStrategy: [{type: random, field: ""}]
      tags: [{key: team, value: shop}]
  tasks:
    - name: A cluster and a revision
      ansible.builtin.set_fact:
        made:
          - "{{ lookup('aws', 'ecs', 'CreateCluster', clusterName='prod') }}"
          - "{{ lookup('aws', 'ecs', 'RegisterTaskDefinition', family='web', containerDefinitions=[{'name': 'app', 'image': 'app:1', 'memory': 64}]) }}"

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {state: present, definition: "{{ file | to_json }}"}
        update: {definition: "{{ described }}", desired_count: 3}
        delete: {name: web, state: absent, definition: "{{ file }}", force_deletion: true}
        is_absent: "{{ service.status == 'INACTIVE' }}"
        is_created: "{{ service.desiredCount == 2 and service.placementStrategy == [{'type': 'random'}] and service.tags == file.tags }}"
        is_updated: "{{ service.desiredCount == 3 and service.tags == file.tags }}"
        update_diff: {before: {desiredCount: 2}, after: {desiredCount: 3}}
