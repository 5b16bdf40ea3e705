- name: Running a command where the service's volume is
  hosts: localhost
  gather_facts: false
  vars:
    writes: "{{ lookup('docker', 'writes') }}"
    db:
      name: db
      image: 127.0.0.1:5000/app:1
      command: [sh, -c, echo rows > /data/table; exec sleep 600]
      mounts: [{type: volume, source: data, target: /data}]
      stop_grace_period: 1s
      update_config: {monitor: 1s}
    runs: "{{ lookup('docker', '/tasks') | selectattr('Spec.RestartPolicy.Condition', 'defined') | selectattr('Spec.RestartPolicy.Condition', 'eq', 'none') }}"
  tasks:
    - name: Start a swarm that keeps no task history, and so would forget that a command has run
      longshore.containers.docker_swarm: {advertise_addr: 192.0.2.1, task_history_retention_limit: 0}
      register: started

    - name: Join two workers
      longshore.containers.docker_swarm:
        state: join
        remote_addrs: [192.0.2.1]
        join_token: "{{ started.swarm_facts.JoinTokens.Worker }}"
        docker_host: "{{ item }}"
      loop: ["{{ node2.host }}", "{{ node3.host }}"]

    - name: Create a service that has never run
      longshore.containers.docker_swarm_service: "{{ db | combine({'replicas': 0}) }}"

    - name: No node is guessed for its volume
      ansible.builtin.include_tasks: tasks/refusal.yml
      loop:
        - {module: docker_swarm_run, args: {like_service: db, command: ls}, says: which node has its volume data; give node}
        - {module: docker_swarm_run, args: {like_service: db, command: ls, node: node4}, says: no node node4}

    - name: Start it on a worker
      longshore.containers.docker_swarm_service: "{{ db | combine(started_on_a_worker) }}"
      vars:
        started_on_a_worker: {replicas: 1, wait: true, placement: {constraints: [node.role==worker]}}

    - name: Note which
      ansible.builtin.set_fact:
        home: "{{ lookup('docker', '/nodes/' ~ lookup('docker', '/tasks', service='db')[0].NodeID).Description.Hostname }}"

    - name: The command finds the data, unless it is sent elsewhere
      longshore.containers.docker_swarm_run:
        like_service: db
        for_each: [{command: ls /data}, {command: ls /data}, {command: ls /data, node: node1}]
      register: found
      failed_when: >-
        found.results | map(attribute='node') | list != [home, home, 'node1']
        or found.results | map(attribute='stdout') | list != ['table', 'table', '']

    - name: Start a long command
      longshore.containers.docker_swarm_run:
        like_service: db
        command: [sh, -c, "trap 'exit 0' TERM; echo once >> /data/runs; echo begun; sleep 600 & wait"]
      async: 120
      poll: 0
      register: long

    - name: Wait until it is at work
      ansible.builtin.assert: {that: "runs | selectattr('Status.State', 'eq', 'running') | length == 1", quiet: true}
      register: working
      until: working is success
      retries: 30
      delay: 1

    - name: Drain its node
      longshore.containers.docker_node: {hostname: "{{ home }}", availability: drain}

    - name: The task fails with the cause, although the command exits with 0, and leaves nothing
      ansible.builtin.async_status: {jid: "{{ long.ansible_job_id }}"}
      register: ended
      until: ended.finished
      retries: 30
      delay: 1
      failed_when: >-
        ended.finished and ((home ~ ' was drained') not in ended.msg | default('') or 'exit_code' in ended
        or lookup('docker', '/services') | length != 1)

    - name: Bring the node back
      longshore.containers.docker_node: {hostname: "{{ home }}", availability: active}

    - name: The command ran once there, and nowhere else
      longshore.containers.docker_swarm_run:
        like_service: db
        command: [sh, -c, cat /data/runs; true]
        for_each: [{node: node1}, {node: node2}, {node: node3}]
      register: counted
      failed_when: counted.results | selectattr('stdout') | items2dict(key_name='node', value_name='stdout') != dict([[home, 'once']])
