- name: Promotion, demotion and the quorum
  hosts: localhost
  gather_facts: false
  vars:
    writes: "{{ lookup('docker', 'writes') + lookup('docker', 'writes', engine=node2.folder) }}"
    nodes: "{{ lookup('docker', '/nodes') }}"
    reachable: >-
      {{ nodes | selectattr('ManagerStatus', 'defined') | selectattr('ManagerStatus.Reachability', 'eq', 'reachable')
      | map(attribute='Description.Hostname') | sort }}
    join: {state: join, remote_addrs: [192.0.2.1]}
  tasks:
    - name: Start a swarm
      longshore.containers.docker_swarm: {advertise_addr: 192.0.2.1}
      register: started

    - name: The last manager is not demoted
      longshore.containers.docker_node: {hostname: node1, role: worker}
      register: refused
      failed_when: "'it is the last manager' not in refused.msg | default('')"

    - name: Join a worker and a manager
      longshore.containers.docker_swarm: "{{ join | combine({'docker_host': item[0].host, 'join_token': started.swarm_facts.JoinTokens[item[1]]}) }}"
      loop: [["{{ node2 }}", Worker], ["{{ node3 }}", Manager]]

    - name: Promote the worker
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: docker_node
        step_args: {hostname: node2, role: manager, wait: true}
        step_changes: true
        step_then: "{{ reachable == ['node1', 'node2', 'node3'] and step.node.ManagerStatus.Reachability == 'reachable' }}"

    - name: Lose a manager
      longshore.containers.docker_swarm: {state: absent, force: true, docker_host: "{{ node3.host }}"}

    - name: Until the others notice
      longshore.containers.docker_node_info: {name: node3}
      register: lost
      until: lost.nodes[0].ManagerStatus.Reachability == 'unreachable'
      retries: 60
      delay: 1

    - name: No other manager may go now, and none is asked to
      ansible.builtin.include_tasks: tasks/refusal.yml
      loop:
        - {module: docker_node, args: {hostname: node2, role: worker}, says: "lose its quorum: 1 of 2"}
        - {module: docker_swarm, args: {state: remove, node_id: node2}, says: "lose its quorum: 1 of 2"}
        - {module: docker_swarm, args: {state: absent, docker_host: "{{ node2.host }}"}, says: "lose its quorum: 1 of 3"}
        - {module: docker_swarm, args: {state: remove, node_id: node3}, says: demote it with docker_node first}
        - {module: docker_swarm, args: {state: remove, node_id: node1, force: true}, says: cannot remove itself}
        - {module: docker_node, args: {hostname: node1, role: worker, force: true, availability: drain, wait: true}, says: its own drain}

    - name: Force leaves the matter to Swarm
      longshore.containers.docker_node: {hostname: node2, role: worker, force: true}
      register: refused
      failed_when: "'would result in a loss of quorum' not in refused.msg | default('') or reachable != ['node1', 'node2']"

    - name: Force demotes the lost manager and removes it
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {module: docker_swarm, step_args: {state: remove, node_id: node3, force: true}, step_changes: true, step_then: "{{ nodes | length == 2 }}"}

    - name: A manager demotes itself
      longshore.containers.docker_node: {hostname: node2, role: worker, docker_host: "{{ node2.host }}"}

    - name: It can leave straight away, without force
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: docker_swarm
        step_args: {state: absent, docker_host: "{{ node2.host }}"}
        step_changes: true
        step_then: "{{ reachable == ['node1'] }}"

    - name: It comes back as a manager, so its name is there twice
      longshore.containers.docker_swarm: "{{ join | combine({'docker_host': node2.host, 'join_token': started.swarm_facts.JoinTokens.Manager}) }}"

    - name: Until its old entry is down
      longshore.containers.docker_node_info: {name: node2}
      register: twice
      until: twice.nodes | map(attribute='Status.State') | sort == ['down', 'ready']
      retries: 60
      delay: 1

    - name: Removal does not guess which is meant
      longshore.containers.docker_swarm: {state: remove, node_id: node2, force: true}
      register: refused
      failed_when: twice.nodes[0].ID not in refused.msg | default('') or nodes | length != 3

    - name: A change goes to the live one
      longshore.containers.docker_node: {hostname: node2, labels: {back: again}}
      register: labelled
      failed_when: labelled.node.Status.State != 'ready' or labelled is not changed

    - name: Lose the quorum
      longshore.containers.docker_swarm: {state: absent, force: true, docker_host: "{{ node2.host }}"}

    - name: Recover from that
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: docker_swarm
        step_args: {force: true, advertise_addr: 192.0.2.1}
        step_changes: true
        step_then: "{{ reachable == ['node1'] and step.swarm_facts.ID == started.swarm_facts.ID }}"
