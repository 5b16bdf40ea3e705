- name: docker_secret
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_secret
    writes: "{{ lookup('docker', 'writes') }}"
    key: "{{ lookup('docker', '/secrets/key') }}"
    names: "{{ lookup('docker', '/secrets') | map(attribute='Spec.Name') | sort }}"
  tasks:
    - name: Life cycle
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {name: key, data: first-word, labels: {team: a}}
        update: {data: second-word, labels: {team: b}}
        delete: {name: key, state: absent}
        is_absent: "{{ key == {} }}"
        is_created: "{{ key.Spec.Labels.team == 'a' and key.Spec.Labels | sort == ['longshore.content_hash', 'team'] }}"
        is_updated: "{{ key.Spec.Labels.team == 'b' and key.Spec.Labels | sort == ['longshore.content_hash', 'team'] }}"
        update_diff: {before: {data: (hidden), labels: {team: a}}, after: {data: "(hidden, new)", labels: {team: b}}}

    - name: Make a secret as another tool would
      ansible.builtin.set_fact:
        foreign: "{{ lookup('docker', 'POST', '/secrets/create', body={'Name': 'key', 'Data': 'MQ=='}).ID }}"

    - name: Swarm confirms its content, so it only gets a hash
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: key, data: "1"}, step_changes: true, step_then: "{{ key.ID == foreign and key.Spec.Labels | length == 1 }}"}

    - name: Force replaces it
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: key, data: "{{ 'first-word' | b64encode }}", data_is_b64: true, force: true}
        step_changes: true
        step_then: "{{ step.secret_id == key.ID != foreign and key.Spec.Labels['longshore.content_hash'] is match('argon2id:') }}"

    - name: Note its id
      ansible.builtin.set_fact: {id: "{{ key.ID }}"}

    - name: Labels change in place
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: key, data: first-word, labels: {tier: 1}}, step_changes: true, step_then: "{{ key.ID == id and key.Spec.Labels.tier == '1' }}"}

    - name: Content that Swarm refuses costs nothing
      longshore.containers.docker_secret: {name: key, data: "{{ 'x' * 600000 }}"}
      register: refused
      failed_when: refused is not failed or refused is changed or key.ID != id

    - name: A neighbour whose name starts like a version
      longshore.containers.docker_secret: {name: key_vault, data: other-word}

    - name: Roll out versions
      longshore.containers.docker_secret: {name: key, data: "word-{{ item }}", rolling_versions: true, versions_to_keep: 2}
      loop: [1, 2, 3, 3]
      register: rolled

    - name: The newest two are left
      ansible.builtin.assert:
        that:
          - rolled.results | map(attribute='secret_name') | list == ['key_v1', 'key_v2', 'key_v3', 'key_v3']
          - rolled.results[3] is not changed
          - names == ['key', 'key_v2', 'key_v3', 'key_vault']

    - name: Use the oldest
      longshore.containers.docker_swarm_service: {name: user, image: app, replicas: 0, secrets: [{secret_name: key_v2}]}

    - name: A version in use outlives versions_to_keep
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: key, data: word-4, rolling_versions: true, versions_to_keep: 1}
        step_changes: true
        step_then: "{{ names == ['key', 'key_v2', 'key_v4', 'key_vault'] and 'service user' in step.warnings[0] }}"

    - name: No version is removed while one is in use
      longshore.containers.docker_secret: {name: key, state: absent, rolling_versions: true}
      register: refused
      failed_when: "'in use by service user' not in refused.msg or names | length != 4"

    - name: Remove the user
      longshore.containers.docker_swarm_service: {name: user, state: absent}

    - name: Now all versions go
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: key, state: absent, rolling_versions: true}, step_changes: true, step_then: "{{ names == ['key', 'key_vault'] }}"}
