- name: ecs_cluster_info, ecs_service_info and ecs_taskdefinition_info
  hosts: localhost
  gather_facts: false
  tasks:
    - longshore.containers.ecs_cluster: {name: "{{ item.name }}", state: "{{ item.state | default('present') }}"}
      loop: [{name: prod}, {name: dev}, {name: old}, {name: old, state: absent}]
    - longshore.containers.ecs_tag: {cluster_name: prod, tags: {Team: shop}}
    - longshore.containers.ecs_taskdefinition:
        family: web
        state: present
        tags: {CostCentre: shop}
        containers: [{name: web, image: "{{ item }}", memory: 128, portMappings: [{containerPort: 80}], dockerLabels: {OwnKey: x}}]
      loop: ["nginx:1", "nginx:2"]
    - name: More services than one call describes
      ansible.builtin.set_fact:
        arns: >-
          {{ arns | default([]) + [lookup('aws', 'ecs', 'CreateService', cluster='prod', serviceName=name, taskDefinition='web', desiredCount=1)
             .service.serviceArn] }}
      vars: {name: "web{{ item }}"}
      loop: "{{ range(12) | list }}"
    - ansible.builtin.set_fact: {writes_before: "{{ lookup('aws', 'writes') }}"}

    - {longshore.containers.ecs_cluster_info: {}, register: clusters}
    - {longshore.containers.ecs_cluster_info: {name: [prod, nowhere]}, register: named, check_mode: true}
    - {longshore.containers.ecs_service_info: {cluster: prod}, register: listed}
    - {longshore.containers.ecs_service_info: {cluster: prod, details: true}, register: detailed, check_mode: true}
    - {longshore.containers.ecs_service_facts: {cluster: prod, details: true, events: false, name: [web3, nowhere]}, register: chosen}
    - {longshore.containers.ecs_taskdefinition_info: {task_definition: web}, register: latest, check_mode: true}
    - {longshore.containers.ecs_taskdefinition_facts: {task_definition: "web:1"}, register: first}
    - {longshore.containers.ecs_taskdefinition_info: {task_definition: nowhere}, register: missing}

    - ansible.builtin.assert:
        that:
          - lookup('aws', 'writes') == writes_before | int
          - "[clusters, named, listed, detailed, chosen, latest, first, missing] | select('changed') | list == []"
          - clusters.clusters | map(attribute='clusterName') | list == ['dev', 'prod']
          - "named.clusters | map(attribute='tags') | list == [{'Team': 'shop'}]"
          - listed.services | sort == arns | sort and 'services_not_running' not in listed and 'ansible_facts' not in listed
          - detailed.services | map(attribute='serviceArn') | sort == arns | sort
          - detailed.services_not_running == [] and 'events' in detailed.services[0]
          - chosen.services | map(attribute='serviceName') | list == ['web3'] and 'events' not in chosen.services[0]
          - chosen.services_not_running | map(attribute='reason') | list == ['MISSING']
          - ansible_facts.services == chosen.services
          - latest.revision == 2 and latest.family == 'web' and latest.status == 'ACTIVE' and latest.task_definition_arn.endswith('/web:2')
          - latest.container_definitions[0].port_mappings[0].container_port == 80
          - "latest.container_definitions[0].docker_labels == {'OwnKey': 'x'} and latest.tags == {'CostCentre': 'shop'}"
          - first.container_definitions[0].image == 'nginx:1' and ansible_facts.revision == 1
          - "'revision' not in missing"
