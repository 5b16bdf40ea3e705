- name: ecs_cluster's settings, configuration, Service Connect defaults and tags
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_cluster
    writes: "{{ lookup('aws', 'writes') }}"
    cluster: >-
      {{ lookup('aws', 'ecs', 'DescribeClusters', clusters=['prod'], include=['SETTINGS', 'CONFIGURATIONS', 'TAGS']).clusters
         | first | default({'status': 'INACTIVE'}) }}
    facts: >-
      {{ [cluster.settings[0].value, cluster.configuration.executeCommandConfiguration, cluster.serviceConnectDefaults.namespace, cluster.tags] }}
  tasks:
    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create:
          name: prod
          state: present
          settings: [{name: containerInsights, value: enabled}]
          configuration: {execute_command_configuration: {logging: NONE}}
          service_connect_defaults: {namespace: shop}
          tags: {team: shop}
        update:
          settings: [{name: containerInsights, value: enhanced}]
          configuration: {executeCommandConfiguration: {kmsKeyId: exec}}
          service_connect_defaults: {namespace: store}
          tags: {stage: prod}
        delete: {name: prod, state: absent}
        is_absent: "{{ cluster.status == 'INACTIVE' }}"
        is_created: "{{ facts == ['enabled', {'logging': 'NONE'}, 'shop', [{'key': 'team', 'value': 'shop'}]] }}"
        is_updated: "{{ facts == ['enhanced', {'logging': 'NONE', 'kmsKeyId': 'exec'}, 'store', [{'key': 'stage', 'value': 'prod'}]] }}"
        update_diff:
          before:
            settings: [{name: containerInsights, value: enabled}]
            configuration: {executeCommandConfiguration: {}}
            serviceConnectDefaults: {namespace: shop}
            tags: {team: shop}
          after:
            settings: [{name: containerInsights, value: enhanced}]
            configuration: {executeCommandConfiguration: {kmsKeyId: exec}}
            serviceConnectDefaults: {namespace: store}
            tags: {stage: prod}
