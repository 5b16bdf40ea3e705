# The Compose project in stacks/shop, deployed from the controller as a stack.
#
#   ansible-playbook -i inventory stack.yml --check --diff
#   ansible-playbook -i inventory stack.yml
- name: Deploy the shop
  hosts: "{{ managers | default('swarm_managers[0]') }}"
  gather_facts: false
  vars:
    image: busybox:1.37
  tasks:
    - name: Stack
      longshore.containers.docker_stack:
        name: shop
        src: stacks/shop
        variables: {IMAGE: "{{ image }}"}
        prune: true
        on_failure: rollback
