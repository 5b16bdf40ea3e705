# A Compose file on a swarm manager, deployed as a stack.
#
#   ansible-playbook -i inventory stack.yml --check --diff
#   ansible-playbook -i inventory stack.yml
- name: Deploy the shop
  hosts: "{{ managers | default('swarm_managers[0]') }}"
  gather_facts: false
  vars:
    image: busybox:1.37
    folder: /srv/shop
  tasks:
    - name: Folder
      ansible.builtin.file:
        path: "{{ folder }}"
        state: directory
        mode: "0755"

    - name: Compose file
      ansible.builtin.copy:
        dest: "{{ folder }}/compose.yml"
        mode: "0644"
        content: |
          services:
            web:
              image: ${IMAGE}
              command: httpd -f -h /tmp
              stop_grace_period: 1s
              ports: ["8080:80"]

    - name: Stack
      longshore.containers.docker_stack:
        name: shop
        compose:
          - "{{ folder }}/compose.yml"
          - services:
              web:
                deploy:
                  replicas: 2
        prune: true
        on_failure: rollback
      environment:
        IMAGE: "{{ image }}"
