# An operator's week on a swarm manager that has neither Python nor the docker program.
#
#   ansible-playbook -i inventory swarm_week.yml -e @vault.yml
#
# vault.yml holds registry_user, registry_password, first_key and second_key.
- name: Run the shop
  hosts: swarm_managers[0]
  gather_facts: false
  vars:
    registry: registry.example.com
    shop:
      services:
        web:
          image: "{{ registry }}/app:${RELEASE}"
          command: [sh, -c, "echo serving release ${RELEASE}; sleep 86400"]
          stop_grace_period: 1s
          secrets: [key]
          volumes: [data:/data]
          deploy:
            update_config: {monitor: 1s}
            rollback_config: {monitor: 1s}
      secrets:
        key: {environment: KEY}
      volumes:
        data: {external: true, name: shop_data}
  module_defaults:
    longshore.containers.docker_stack:
      name: shop
      compose: ["{{ shop }}"]
      with_registry_auth: true
      rotate: true
      prune: true
      on_failure: rollback
  tasks:
    - name: Log in
      longshore.containers.docker_login:
        registry_url: "{{ registry }}"
        username: "{{ registry_user }}"
        password: "{{ registry_password }}"

    - name: Volume
      longshore.containers.docker_volume:
        name: shop_data

    - name: Deploy
      longshore.containers.docker_stack:
        variables: {RELEASE: "1", KEY: "{{ first_key }}"}
      no_log: true

    - name: Rotate the key
      longshore.containers.docker_stack:
        variables: {RELEASE: "1", KEY: "{{ second_key }}"}
      no_log: true

    - name: Migrate
      longshore.containers.docker_swarm_service:
        name: shop-migration
        mode: replicated-job
        image: "{{ registry }}/app:2"
        command: [sh, -c, "echo 2 > /data/schema"]
        mounts: [{type: volume, source: shop_data, target: /data}]
        restart_config: {condition: none}
        wait: true

    - name: Release
      longshore.containers.docker_stack:
        variables: {RELEASE: "2", KEY: "{{ second_key }}"}
      no_log: true

    - name: Read the log
      longshore.containers.docker_swarm_service_info:
        name: shop_web
        logs: true
        log_lines: 1
      register: web

    - name: Show it
      ansible.builtin.debug:
        var: web.logs

    - name: Go back
      longshore.containers.docker_swarm_service:
        name: shop_web
        rollback_from: "{{ registry }}/app:2"
        wait: true

    - name: Prune
      longshore.containers.docker_prune:
        containers: true
        secrets: true
