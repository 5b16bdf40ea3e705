- name: ecs_attribute
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_attribute
    writes: "{{ lookup('aws', 'writes') }}"
    described: "{{ lookup('aws', 'ecs', 'DescribeContainerInstances', cluster='prod', containerInstances=[instance_arn]) }}"
    ours: "{{ described.containerInstances[0].attributes | selectattr('name', 'in', ['stack', 'gpu']) | sort(attribute='name') }}"
    create: {cluster: prod, ec2_instance_id: "{{ ec2_id }}", attributes: [{stack: blue}, gpu]}
  tasks:
    - ansible.builtin.import_tasks: setup/instance.yml

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {attributes: [{name: stack, value: green}]}
        delete: "{{ create | combine({'state': 'absent'}) }}"
        is_absent: "{{ ours == [] }}"
        is_created: "{{ ours == [{'name': 'gpu'}, {'name': 'stack', 'value': 'blue'}] }}"
        is_updated: "{{ ours == [{'name': 'gpu'}, {'name': 'stack', 'value': 'green'}] }}"
        update_diff: {before: {attributes: {stack: blue}}, after: {attributes: {stack: green}}}

    - ansible.builtin.assert:
        that: step.attributes == [create]
