- name: docker_prune
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_prune
    writes: "{{ lookup('docker', 'writes') }}"
    left: "{{ lookup('docker', '/configs') | map(attribute='Spec.Name') | sort }}"
  tasks:
    - name: Make three configs
      ansible.builtin.set_fact:
        made: "{{ lookup('docker', 'POST', '/configs/create', body={'Name': item, 'Data': 'eA==', 'Labels': {'name': item} }) }}"
      loop: [a, b, c]

    - name: Life cycle, in which each step prunes more
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {configs: true, configs_filters: {label: name=a}}
        update: {configs_filters: {label!: name=c}}
        delete: {configs: true}
        is_absent: "{{ left == ([] if step_args == delete else ['a', 'b', 'c']) }}"
        is_created: "{{ left == ['b', 'c'] }}"
        is_updated: "{{ left == ['c'] }}"
        update_diff: {before: {configs: [b]}, after: {configs: []}}
