- name: docker_swarm_run
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_swarm_run
    writes: "{{ lookup('docker', 'writes') }}"
    is_tidy: "{{ lookup('docker', '/services') | map(attribute='Spec.Name') | list == ['shop_db'] }}"
    note: {like_service: shop_db, command: [sh, -c, echo ran >> /data/notes; cat /data/notes]}
  tasks:
    - name: Deploy a service whose entry point, health check, terminal and logging would each spoil a run
      longshore.containers.docker_stack:
        name: shop
        compose:
          - services:
              db:
                image: 127.0.0.1:5000/app:1
                entrypoint: [sleep]
                command: ["600"]
                tty: true
                user: root
                logging: {driver: none}
                healthcheck: {test: [CMD, "false"], interval: 100ms, retries: 1}
                environment: {MODE: slow, KEPT: kept, DB_PASSWORD: open-sesame}
                secrets: [token]
                configs: [site]
                volumes: ["data:/data"]
                deploy: {replicas: 0}
            secrets: {token: {content: the-token}}
            configs: {site: {content: the-site}}
            volumes: {data: {name: "notes-{{ lookup('docker', '/swarm').ID }}"}}

    - name: Check mode runs nothing, and each real run runs once
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [[true, []], [false, [ran]], [false, [ran, ran]]]
      vars:
        step_args: "{{ note }}"
        step_check: "{{ item[0] }}"
        step_changes: true
        step_then: "{{ step.stdout_lines == item[1] and step.exit_code | default(none) == (none if item[0] else 0) and is_tidy }}"

    - name: It has what the service has, under the task's own image and variables
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args:
          like_service: shop_db
          image: 127.0.0.1:5000/app:2
          env: {MODE: !unsafe "{{.Fast}}"}
          command: sh -c 'sleep 1; echo $(cat /etc/release) $MODE $KEPT $(cat /run/secrets/token) $(cat /site); echo aside >&2'
        step_changes: true
        step_then: "{{ step.stdout.split() == ['2', '{' ~ '{.Fast}' ~ '}', 'kept', 'the-token', 'the-site'] and step.stderr == 'aside' }}"

    - name: A failure has the exit code and the output, masked
      longshore.containers.docker_swarm_run:
        like_service: shop_db
        command: [sh, -c, echo so far; echo refused $DB_PASSWORD >&2; exit 3]
      register: failed
      ignore_errors: true

    - name: Check the failure
      ansible.builtin.assert:
        that:
          - failed is failed and failed is changed and is_tidy
          - failed.exit_code == 3 and failed.stdout == 'so far' and failed.stderr.startswith('refused ')
          - "'exit code 3; its standard error ends with: refused' in failed.msg"
          - "'open-sesame' not in failed | to_json"

    - name: Items run side by side, also equal ones
      longshore.containers.docker_swarm_run:
        like_service: shop_db
        for_each: [{command: echo a}, {command: echo a}, {command: [echo, 7]}]
      register: each
      failed_when: each.results | map(attribute='stdout') | list != ['a', 'a', '7'] or not is_tidy
