- name: Joining, labelling, draining and removing workers
  hosts: localhost
  gather_facts: false
  vars:
    writes: "{{ lookup('docker', 'writes') + lookup('docker', 'writes', engine=node2.folder) }}"
    nodes: "{{ lookup('docker', '/nodes') }}"
    second: "{{ lookup('docker', '/nodes/node2') }}"
    join: {state: join, remote_addrs: [192.0.2.1], join_token: "{{ started.swarm_facts.JoinTokens.Worker }}", docker_host: "{{ node2.host }}"}
    running: "{{ lookup('docker', '/tasks') | selectattr('Status.State', 'eq', 'running') }}"
  tasks:
    - name: Start a swarm
      longshore.containers.docker_swarm: {advertise_addr: 192.0.2.1}
      register: started

    - name: A wrong token is refused, and not shown
      longshore.containers.docker_swarm: "{{ join | combine({'join_token': join.join_token ~ '-wrong'}) }}"
      register: refused
      failed_when: "'joining the swarm at 192.0.2.1' not in refused.msg | default('') or 'SWMTKN' in refused | to_json"

    - name: Join in check mode, for real, and again
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [[true, true, 1], [false, true, 2], [false, false, 2]]
      vars:
        module: docker_swarm
        step_args: "{{ join | combine({'advertise_addr': '192.0.2.2'}) }}"
        step_check: "{{ item[0] }}"
        step_changes: "{{ item[1] }}"
        step_then: "{{ nodes | length == item[2] and 'SWMTKN' not in step | to_json and 'warnings' not in step }}"

    - name: A manager that refuses the connection is passed over
      longshore.containers.docker_swarm:
        state: join
        remote_addrs: ["192.0.2.2:2377", "192.0.2.1:2377"]
        join_token: "{{ started.swarm_facts.JoinTokens.Manager }}"
        docker_host: "{{ node3.host }}"

    - name: Make that node a worker too
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: docker_node
        step_args: {hostname: node3, role: worker, wait: true}
        step_changes: true
        step_then: "{{ 'ManagerStatus' not in step.node and 'ManagerStatus' not in lookup('docker', '/nodes/node3') }}"

    - name: A member that is told to join elsewhere warns
      longshore.containers.docker_swarm: "{{ join | combine({'remote_addrs': ['192.0.2.3']}) }}"
      register: stayed
      failed_when: stayed is changed or 'another swarm' not in stayed.warnings[0]

    - name: A worker does not manage
      ansible.builtin.include_tasks: tasks/refusal.yml
      vars: {through: "{{ node2.host }}"}
      loop:
        - {module: docker_swarm, args: {}, says: as a worker}
        - {module: docker_swarm_info, args: {}, says: must run on swarm manager node}
        - {module: docker_node_info, args: {}, says: must run on swarm manager node}
        - {module: docker_node, args: {hostname: node2}, says: must run on swarm manager node}

    - name: But it is known to be in a swarm
      longshore.containers.docker_swarm_info: {docker_host: "{{ node2.host }}"}
      register: info
      failed_when: not info.docker_swarm_active or info.docker_swarm_manager

    - name: Life cycle of docker_node
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        module: docker_node
        create: {hostname: node2, labels: {disk: ssd, rack: 1, bare: ""}}
        update: {labels: {disk: nvme}, labels_to_remove: [bare, unknown], availability: pause}
        delete: {hostname: node2, labels_state: replace, availability: active}
        is_absent: "{{ second.Spec == {'Labels': {}, 'Role': 'worker', 'Availability': 'active'} }}"
        is_created: "{{ second.Spec.Labels == {'disk': 'ssd', 'rack': '1', 'bare': ''} }}"
        is_updated: "{{ second.Spec.Labels == {'disk': 'nvme', 'rack': '1'} and second.Spec.Availability == 'pause' }}"
        update_diff: {before: {availability: active, labels: {disk: ssd, bare: ""}}, after: {availability: pause, labels: {disk: nvme}}}

    - name: A label that is both set and removed stays
      longshore.containers.docker_node: {hostname: "{{ second.ID }}", labels: {pin: here}, labels_to_remove: [pin]}
      register: kept
      failed_when: kept.node != second or second.Spec.Labels.pin != 'here' or 'pin' not in kept.warnings[0]

    - name: A node that is not there is an error, but in check mode a warning
      longshore.containers.docker_node: {hostname: node4, availability: drain}
      check_mode: "{{ item }}"
      loop: [false, true]
      register: missing
      failed_when: "'node node4 not found' not in (missing.warnings[0] if item and missing is changed else missing.msg)"

    - name: Describe nodes
      longshore.containers.docker_node_info: "{{ item.args }}"
      register: info
      failed_when: info.nodes | map(attribute='Status.Addr') | sort != item.addresses
      loop:
        - {args: {}, addresses: [192.0.2.1, 192.0.2.2, 192.0.2.3]}
        - {args: {name: [node3, node4, "{{ second.ID }}"]}, addresses: [192.0.2.2, 192.0.2.3]}
        - {args: {self: true, name: node2}, addresses: [192.0.2.1]}

    - name: Run a replica on each node, an agent on each, and something that only node2 can take
      longshore.containers.docker_swarm_service: "{{ {'image': image, 'command': 'sleep 3600', 'stop_grace_period': '3s', 'wait': true} | combine(item) }}"
      vars: {image: "127.0.0.1:5000/app:1"}
      loop:
        - {name: web, replicas: 3}
        - {name: agent, mode: global}
        - {name: pinned, replicas: 1, placement: {constraints: [node.labels.pin == here]}}

    - name: Summarize the swarm
      longshore.containers.docker_swarm_info:
        nodes: true
        nodes_filters: {role: manager}
        services: true
        services_filters: {name: [web, agent]}
        tasks: true
        tasks_filters: {service: pinned}
      register: info

    - name: The summaries
      ansible.builtin.assert:
        that:
          - info.can_talk_to_docker and info.docker_swarm_active and info.docker_swarm_manager and 'swarm_unlock_key' not in info
          - info.nodes == [leader]
          - info.services | map(attribute='Mode') | sort == ['Global', 'Replicated']
          - info.services | map(attribute='Replicas') | list == [3, 3] and info.services[0].Ports == []
          - info.tasks == [summary]
      vars:
        pinned: "{{ lookup('docker', '/tasks', service='pinned') | first }}"
        leader:
          ID: "{{ lookup('docker', '/nodes/node1').ID }}"
          Hostname: node1
          Status: ready
          Availability: active
          ManagerStatus: Leader
          EngineVersion: "{{ lookup('docker', '/version').Version }}"
        summary:
          ID: "{{ pinned.ID }}"
          ContainerID: "{{ pinned.Status.ContainerStatus.ContainerID }}"
          Image: "{{ pinned.Spec.ContainerSpec.Image }}"
          Node: node2
          DesiredState: running
          CurrentState: running
          Error: null

    - name: Whole objects
      longshore.containers.docker_swarm_info: {services: true, nodes: true, nodes_filters: {name: node4}, verbose_output: true}
      register: info
      failed_when: info.services != lookup('docker', '/services') or info.nodes != []

    - name: A drain that takes too long says what it waits for
      longshore.containers.docker_node: {hostname: node3, availability: drain, wait: true, wait_timeout: 0}
      register: late
      failed_when: late is not changed or 'agent has not stopped' not in late.msg | default('')

    - name: A second run waits on
      longshore.containers.docker_node: {hostname: node3, availability: drain, wait: true}
      register: drained
      failed_when: drained is failed or drained is changed or lookup('docker', '/containers/json', engine=node3.folder) != []

    - name: After a drain, what can move runs elsewhere
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: docker_node
        step_args: {hostname: node2, availability: drain, wait: true}
        step_changes: true
        step_then: >-
          {{ lookup('docker', '/containers/json', engine=node2.folder) == [] and running | length == 4
          and step.warnings | length == 1 and 'pinned.1: no suitable node' in step.warnings[0] }}

    - name: A task without a node or a container is listed too
      longshore.containers.docker_swarm_info: {tasks: true, tasks_filters: {service: pinned, desired-state: running}}
      register: info
      until: info.tasks | length == 1
      delay: 1
      failed_when: info.tasks | selectattr('Node') | list != [] or info.tasks | selectattr('ContainerID') | list != []

    - name: Leave in check mode, for real, and again
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [[true, true, active], [false, true, inactive], [false, false, inactive]]
      vars:
        module: docker_swarm
        step_args: {state: absent, docker_host: "{{ node2.host }}"}
        step_check: "{{ item[0] }}"
        step_changes: "{{ item[1] }}"
        step_then: "{{ lookup('docker', '/info', engine=node2.folder).Swarm.LocalNodeState == item[2] }}"

    - name: Remove it in check mode, for real, and again
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [[true, true, 3], [false, true, 2], [false, false, 2]]
      vars:
        module: docker_swarm
        step_args: {state: remove, node_id: node2}
        step_check: "{{ item[0] }}"
        step_changes: "{{ item[1] }}"
        step_then: "{{ nodes | length == item[2] }}"

    - name: Force removes a node that is up
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {module: docker_swarm, step_args: {state: remove, node_id: node3, force: true}, step_changes: true, step_then: "{{ nodes | length == 1 }}"}
