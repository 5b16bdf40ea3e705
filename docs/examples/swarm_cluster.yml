# Takes bare Docker hosts to a swarm in which each is a manager, and runs swarm_cluster.compose.yml on it.
# The hosts need neither Python nor the docker program. A second run changes nothing, and
# --check --diff shows what an edit of the Compose file would do.
#
#   ansible-playbook -i inventory.ini --become swarm_cluster.yml
#
# The inventory names three hosts, and the address at which the others reach each:
#
#   [swarm]
#   node1 swarm_address=192.0.2.1
#   node2 swarm_address=192.0.2.2
#   node3 swarm_address=192.0.2.3
- name: Build a swarm and deploy the shop
  hosts: swarm
  gather_facts: false
  any_errors_fatal: true
  vars:
    first: "{{ groups.swarm[0] }}"
    compose_file: swarm_cluster.compose.yml
  module_defaults:
    group/longshore.containers.docker:
      docker_host: "{{ docker_socket | default('unix:///var/run/docker.sock') }}"
  tasks:
    - name: Start the swarm
      longshore.containers.docker_swarm:
        advertise_addr: "{{ swarm_address }}"
      when: inventory_hostname == first
      register: started

    - name: Join it, one manager at a time
      longshore.containers.docker_swarm:
        state: join
        advertise_addr: "{{ swarm_address }}"
        remote_addrs: ["{{ hostvars[first].swarm_address }}"]
        join_token: "{{ hostvars[first].started.swarm_facts.JoinTokens.Manager }}"
      when: inventory_hostname != first
      throttle: 1

    - name: Deploy the stack, and go back if it does not come up
      longshore.containers.docker_stack:
        name: shop
        src: "{{ compose_file }}"
        prune: true
        on_failure: rollback
      when: inventory_hostname == first
