- name: ecs_tag
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_tag
    writes: "{{ lookup('aws', 'writes') }}"
    cluster_tags: "{{ lookup('aws', 'ecs', 'ListTagsForResource', resourceArn=cluster_arn).tags | default([]) | items2dict }}"
  tasks:
    - ansible.builtin.import_tasks: setup/instance.yml

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {cluster_name: prod, tags: {Team: shop, build: 7, old: x}}
        update: {tags: {Team: shop, build: 8}, purge_tags: true}
        delete: {cluster_name: prod, state: absent, tags: {Team: null, build: 8}}
        is_absent: "{{ cluster_tags == {} }}"
        is_created: "{{ cluster_tags == {'Team': 'shop', 'build': '7', 'old': 'x'} }}"
        is_updated: "{{ cluster_tags == {'Team': 'shop', 'build': '8'} }}"
        update_diff: {before: {tags: {build: "7", old: x}}, after: {tags: {build: "8"}}}

    - longshore.containers.ecs_taskdefinition: {family: web, state: present, containers: [{name: web, image: nginx, memory: 128}]}
    - longshore.containers.ecs_service: {name: web, cluster: prod, state: present, task_definition: web}
    - longshore.containers.ecs_task: {operation: run, cluster: prod, task_definition: web}
      register: ran

    - name: Every other kind of resource
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - {type: service, resource: web, read: "{{ lookup('aws', 'ecs', 'DescribeServices', cluster='prod', services=['web']).services[0].serviceArn }}"}
        - {type: task, resource: "{{ ran.task[0].taskArn | basename }}", read: "{{ ran.task[0].taskArn }}"}
        - {type: task_definition, resource: web, read: "{{ ran.task[0].taskDefinitionArn }}"}
        - {type: container, resource: "{{ instance_arn }}"}
      vars:
        step_args: {cluster_name: prod, resource_type: "{{ item.type }}", resource: "{{ item.resource }}", tags: {kind: "{{ item.type }}"}}
        step_changes: true
        tagged: >-
          {{ lookup('aws', 'ecs', 'ListTagsForResource', resourceArn=item.read) if 'read' in item else
             lookup('aws', 'ecs', 'DescribeContainerInstances', cluster='prod', containerInstances=[instance_arn], include=['TAGS'])
             .containerInstances[0] }}
        step_then: "{{ tagged.tags | items2dict == step.tags == step.added_tags == {'kind': item.type} }}"

    - name: Their tags are read back
      longshore.containers.ecs_tag: {cluster_name: prod, resource_type: "{{ item.key }}", resource: "{{ item.value }}", tags: {kind: "{{ item.key }}"}}
      loop: "{{ {'service': 'web', 'task': ran.task[0].taskArn, 'task_definition': 'web:1', 'container': instance_arn} | dict2items }}"
      register: again
      failed_when: again is failed or again is changed
