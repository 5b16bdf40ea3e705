- name: docker_config
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_config
    writes: "{{ lookup('docker', 'writes') }}"
    conf: "{{ lookup('docker', '/configs/conf') }}"
  tasks:
    - name: Life cycle
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {name: conf, data: one, labels: {team: a}}
        update: {data: two, template_driver: golang}
        delete: {name: conf, state: absent}
        is_absent: "{{ conf == {} }}"
        is_created: "{{ conf.Spec.Data | b64decode == 'one' and 'Templating' not in conf.Spec }}"
        is_updated: "{{ conf.Spec.Data | b64decode == 'two' and conf.Spec.Templating.Name == 'golang' and conf.Spec.Labels.team == 'a' }}"
        update_diff: {before: {data: one}, after: {data: two, template_driver: golang}}

    - name: Content comes from a file, byte for byte
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: conf, data_src: "{{ playbook_dir }}/config.yml", template_driver: golang}
        step_changes: true
        step_then: "{{ step.config_id == conf.ID and conf.Spec.Data == lookup('file', 'config.yml', rstrip=false) | b64encode }}"

    - name: An omitted template driver stays
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: conf, data_src: "{{ playbook_dir }}/config.yml"}, step_changes: false}

    - name: It goes when the task says so
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: conf, data_src: "{{ playbook_dir }}/config.yml", template_driver: none}
        step_changes: true
        step_then: "{{ 'Templating' not in conf.Spec and conf.Spec.Labels.team == 'a' }}"

    - name: Labels change in place
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: conf, data_src: "{{ playbook_dir }}/config.yml", labels: {team: b}}
        step_changes: true
        step_then: "{{ conf.Spec.Labels.team == 'b' and conf.CreatedAt != conf.UpdatedAt }}"

    - name: Versions
      longshore.containers.docker_config: {name: routes, data: "{{ item }}", rolling_versions: true, versions_to_keep: -1}
      loop: [a, b]
      register: rolled
      failed_when: lookup('docker', '/configs/' ~ rolled.config_name).Spec.Data | b64decode != item or not lookup('docker', '/configs/routes_v1')
