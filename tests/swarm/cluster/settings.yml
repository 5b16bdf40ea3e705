- name: docker_swarm on one engine
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_swarm
    writes: "{{ lookup('docker', 'writes') }}"
    state: "{{ lookup('docker', '/info').Swarm.LocalNodeState }}"
    swarm: "{{ lookup('docker', '/swarm') }}"
    root: {signing_ca_cert: "{{ lookup('file', scratch ~ '/root.pem') }}", signing_ca_key: "{{ lookup('file', scratch ~ '/root.key') }}"}
  tasks:
    - name: Life cycle
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {advertise_addr: 192.0.2.1, labels: {site: a}, snapshot_interval: 500}
        update: {labels: {site: b}, election_tick: 12}
        delete: {state: absent, force: true}
        is_absent: "{{ state == 'inactive' }}"
        is_created: "{{ swarm.Spec.Labels == {'site': 'a'} and swarm.Spec.Raft.SnapshotInterval == 500 }}"
        is_updated: "{{ swarm.Spec.Labels == {'site': 'b'} and swarm.Spec.Raft.ElectionTick == 12 }}"
        update_diff: {before: {labels: {site: a}, election_tick: 10}, after: {labels: {site: b}, election_tick: 12}}

    - name: Make a root certificate
      ansible.builtin.raw: >-
        cd {{ scratch }} && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 3650
        -subj /CN=harbour -addext basicConstraints=critical,CA:TRUE -config /dev/null -keyout root.key -out root.pem

    - name: Bad settings start no swarm
      longshore.containers.docker_swarm: "{{ item.args }}"
      register: refused
      failed_when: item.says not in refused.msg | default('') or state != 'inactive'
      loop:
        - {args: {name: prod}, says: must be named "default"}
        - {args: {node_cert_expiry: 90}, says: node_cert_expiry must be at least}
        - {args: {data_path_port: 70000}, says: data_path_port must be at most}
        - {args: {default_addr_pool: [10.0.0.0]}, says: default_addr_pool}
        - {args: {signing_ca_cert: /etc/root.pem}, says: not a path}
        - {args: {signing_ca_cert: "{{ root.signing_ca_cert }}", signing_ca_key: wrong-text}, says: signing_ca_key must be}
        - {args: {subnet_size: 25, api_version: "1.38"}, says: 1.39 to set subnet_size}
        - {args: {state: remove, node_id: node2}, says: This node is not a manager.}

    - name: Outside a swarm docker_swarm_info fails, and says how far it got
      longshore.containers.docker_swarm_info: {docker_host: "{{ item.host }}"}
      register: info
      failed_when: info is not failed or [info.can_talk_to_docker, info.docker_swarm_active, info.docker_swarm_manager] != item.flags
      loop:
        - {host: "{{ node1.host }}", flags: [true, false, false]}
        - {host: "unix://{{ scratch }}/none.sock", flags: [false, false, false]}

    - name: Name every setting
      ansible.builtin.set_fact:
        everything:
          name: default
          advertise_addr: eth0:4567
          listen_addr: 192.0.2.1:4567
          data_path_addr: 192.0.2.1
          data_path_port: 9789
          default_addr_pool: [10.30.0.0/16, 10.20.0.0/16]
          subnet_size: 26
          labels: {tier: 1}
          task_history_retention_limit: 0
          snapshot_interval: 123
          keep_old_snapshots: 2
          log_entries_for_slow_followers: 0
          heartbeat_tick: 2
          election_tick: 20
          dispatcher_heartbeat_period: 6000000000
          node_cert_expiry: 7200000000000
          autolock_managers: true
        spec:
          Name: default
          Labels: {tier: "1"}
          Orchestration: {TaskHistoryRetentionLimit: 0}
          Raft: {SnapshotInterval: 123, KeepOldSnapshots: 2, HeartbeatTick: 2, ElectionTick: 20}
          Dispatcher: {HeartbeatPeriod: 6000000000}
          CAConfig: {NodeCertExpiry: 7200000000000}
          TaskDefaults: {}
          EncryptionConfig: {AutoLockManagers: true}

    - name: Start with them, and get the tokens of the given root
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ everything | combine(root) }}"
        step_changes: true
        step_then: >-
          {{ swarm.Spec == spec and swarm.TLSInfo.TrustRoot | trim == root.signing_ca_cert
          and [swarm.DataPathPort, swarm.SubnetSize, swarm.DefaultAddrPool] == [9789, 26, everything.default_addr_pool]
          and lookup('docker', '/nodes/node1').ManagerStatus.Addr == '192.0.2.1:4567'
          and step.swarm_facts.JoinTokens == swarm.JoinTokens and step.actions == ['New Swarm cluster created: ' ~ swarm.ID]
          and step.swarm_facts.UnlockKey == lookup('docker', '/swarm/unlockkey').UnlockKey and 'SWM' not in step.diff | to_json }}

    - name: The engine got the addresses that it does not report
      ansible.builtin.assert:
        that: [kept.ListenAddr == '192.0.2.1:4567', kept.DataPathAddr == '192.0.2.1']
      vars: {kept: "{{ lookup('file', node1.folder ~ '/data/swarm/docker-state.json') | from_json }}"}

    - name: Again
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: "{{ everything | combine(root) }}", step_changes: false, step_then: "{{ step.swarm_facts.UnlockKey is none }}"}

    - name: The unlock key can be asked for
      longshore.containers.docker_swarm_info: {unlock_key: true}
      register: info
      failed_when: info.swarm_unlock_key != lookup('docker', '/swarm/unlockkey').UnlockKey or info.swarm_facts != swarm or 'nodes' in info

    - name: What is fixed is not ignored
      longshore.containers.docker_swarm: "{{ {item.key: item.value} }}"
      register: refused
      failed_when: item.key ~ ' cannot be changed' not in refused.msg | default('')
      loop: "{{ {'subnet_size': 24, 'data_path_port': 4789, 'default_addr_pool': ['10.20.0.0/16'], 'advertise_addr': '192.0.2.9:4567'} | dict2items }}"

    - name: Rotate each token, which leaves the other and every setting
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [[worker, Worker, Manager], [manager, Manager, Worker]]
      vars:
        option: rotate_{{ item[0] }}_token
        step_args: "{{ {option: true} }}"
        step_changes: true
        step_then: >-
          {{ step.diff == {'before': {option: false}, 'after': {option: true}} and swarm.Spec == spec
          and step.swarm_facts.JoinTokens == swarm.JoinTokens and swarm.JoinTokens[item[1]] != info.swarm_facts.JoinTokens[item[1]]
          and (swarm.JoinTokens[item[2]] == info.swarm_facts.JoinTokens[item[2]]) == (item[0] == 'worker') }}

    - name: A forced start would strand a manager that locks itself
      longshore.containers.docker_swarm: {force: true}
      register: refused
      failed_when: "'autolock_managers' not in refused.msg | default('') or state != 'active'"

    - name: Have the swarm make a root of its own, drop the labels and unlock
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {ca_force_rotate: 1, labels: {}, autolock_managers: false}
        step_changes: true
        step_then: >-
          {{ swarm.TLSInfo.TrustRoot | trim != root.signing_ca_cert and step.swarm_facts.JoinTokens == swarm.JoinTokens
          and swarm.Spec.Labels == {} and not swarm.Spec.EncryptionConfig.AutoLockManagers }}

    - name: Now there is no unlock key
      longshore.containers.docker_swarm_info: {unlock_key: true}
      register: info
      failed_when: info.swarm_unlock_key is not none

    - name: A forced start keeps the swarm and its settings
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {force: true, advertise_addr: 192.0.2.1}
        step_changes: true
        step_then: "{{ swarm.ID == info.swarm_facts.ID and swarm.Spec == info.swarm_facts.Spec and step.diff.after == {'force_new_cluster': true} }}"

    - name: Go back to the given root
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ root }}"
        step_changes: true
        step_then: "{{ swarm.TLSInfo.TrustRoot | trim == root.signing_ca_cert and step.diff.after | list == ['signing_ca_cert'] }}"

    - name: The last manager does not leave unless forced
      longshore.containers.docker_swarm: {state: absent}
      register: refused
      failed_when: "'it is the last manager' not in refused.msg | default('') or state != 'active'"
