- name: docker_login
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_login
    path: "{{ lookup('env', 'DOCKER_CONFIG') }}/config.json"
    writes: "{{ lookup('file', path, errors='ignore') or '{}' }}"
    auths: "{{ ((lookup('file', path, errors='ignore') or '{}') | from_json).auths | default({}) }}"
  tasks:
    - name: Life cycle
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {registry: "127.0.0.1:5000", username: first, password: open-sesame, config_path: "{{ path }}"}
        update: {username: second, password: closed-sesame}
        delete: {registry: "127.0.0.1:5000", state: absent, config_path: "{{ path }}"}
        is_absent: "{{ auths == {} }}"
        is_created: "{{ auths == {'127.0.0.1:5000': {'auth': 'first:open-sesame' | b64encode} } }}"
        is_updated: "{{ auths == {'127.0.0.1:5000': {'auth': 'second:closed-sesame' | b64encode} } }}"
        update_diff:
          before: {username: first, password: (hidden)}
          after: {username: second, password: "(hidden, new)"}
