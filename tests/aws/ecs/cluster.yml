- name: ecs_cluster
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_cluster
    writes: "{{ lookup('aws', 'writes') }}"
    cluster: "{{ lookup('aws', 'ecs', 'DescribeClusters', clusters=['prod']).clusters | first | default({'status': 'INACTIVE'}) }}"
    create:
      name: prod
      state: present
      capacity_providers: [FARGATE]
      capacity_provider_strategy: [{capacity_provider: FARGATE, weight: 1}]
  tasks:
    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {capacity_providers: [FARGATE_SPOT, FARGATE]}
        delete: {name: prod, state: absent}
        is_absent: "{{ cluster.status == 'INACTIVE' }}"
        is_created: "{{ cluster.capacityProviders == ['FARGATE'] and cluster.defaultCapacityProviderStrategy[0].weight == 1 }}"
        is_updated: "{{ cluster.status == 'ACTIVE' and cluster.capacityProviders | sort == ['FARGATE', 'FARGATE_SPOT'] }}"
        update_diff: {before: {capacityProviders: [FARGATE]}, after: {capacityProviders: [FARGATE, FARGATE_SPOT]}}

    - ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - # The name of a deleted cluster can be used again.
          {args: "{{ create }}", changes: true, providers: [FARGATE], strategy: 1}
        - # Without purge, what the task leaves out stays.
          {args: {name: prod, state: present, purge_capacity_providers: false}, changes: false, providers: [FARGATE], strategy: 1}
        - args: {name: prod, state: present, purge_capacity_providers: false, capacity_providers: [FARGATE_SPOT]}
          changes: true
          providers: [FARGATE, FARGATE_SPOT]
          strategy: 1
        - {args: {name: prod, state: present}, changes: false, providers: [FARGATE, FARGATE_SPOT], strategy: 1}
        - {args: {name: prod, state: present, purge_capacity_providers: true}, changes: true, providers: [], strategy: 0}
      vars:
        step_args: "{{ item.args }}"
        step_changes: "{{ item.changes }}"
        step_then: >-
          {{ cluster.capacityProviders | sort == item.providers and cluster.defaultCapacityProviderStrategy | length == item.strategy
             and step.cluster.clusterArn == cluster.clusterArn }}
