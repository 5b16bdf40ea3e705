- name: docker_network
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_network
    writes: "{{ lookup('docker', 'writes') }}"
    net: "{{ lookup('docker', '/networks/net') }}"
    members: "{{ net.Containers.values() | map(attribute='Name') | sort }}"
    first: "{{ lookup('docker', '/containers/first/json').NetworkSettings.Networks.net }}"
    pool: {name: net, ipam_config: [{subnet: 10.50.0.0/24}]}
  tasks:
    - name: Life cycle
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: {name: net, driver: overlay, labels: {team: a}, ipam_config: [{subnet: 10.40.0.0/24}]}
        update: {attachable: true, labels: {team: b}}
        delete: {name: net, state: absent}
        is_absent: "{{ net == {} }}"
        is_created: "{{ net.Driver == 'overlay' and not net.Attachable and net.IPAM.Config[0].Subnet == '10.40.0.0/24' }}"
        is_updated: "{{ net.Attachable and net.Labels == {'team': 'b'} }}"
        update_diff:
          before: {exists: true, attachable: false, labels.team: a}
          after: {exists: true, attachable: true, labels.team: b}
          differences: [attachable, labels.team]

    - name: Start two containers
      ansible.builtin.set_fact:
        started:
          - "{{ lookup('docker', 'POST', '/containers/create?name=' ~ item, body={'Image': '127.0.0.1:5000/app:1', 'Cmd': ['sleep', '600']}) }}"
          - "{{ lookup('docker', 'POST', '/containers/' ~ item ~ '/start') }}"
      loop: [first, second]

    - name: Create with a container
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ pool | combine({'connected': ['first']}) }}"
        step_changes: true
        step_then: "{{ members == ['first'] and step.network == net }}"

    - name: The list is exclusive
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: net, connected: [second]}
        step_changes: true
        step_then: >-
          {{ members == ['second'] and step.actions == ['Connected container second', 'Disconnected container first']
             and step.diff.before['connected.first'] and step.diff.after['connected.second'] }}

    - name: An id names the same container
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: net, connected: ["{{ started[0].Id[:12] }}"]}, step_changes: false}

    - name: Connect one with an alias and a fixed address
      ansible.builtin.set_fact:
        joined: "{{ lookup('docker', 'POST', '/networks/net/connect', body={'Container': 'first', 'EndpointConfig': endpoint}) }}"
        old_id: "{{ net.Id }}"
      vars: {endpoint: {Aliases: [db], IPAMConfig: {IPv4Address: 10.50.0.99}}}

    - name: With appends the list only adds
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: net, connected: [second], appends: true}, step_changes: false}

    - name: Force re-creates it, and the containers keep aliases and addresses
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ pool | combine({'force': true}) }}"
        step_changes: true
        step_then: "{{ net.Id != old_id and members == ['first', 'second'] and 'db' in first.Aliases and first.IPAddress == '10.50.0.99' }}"

    - name: A re-create that the engine refuses
      longshore.containers.docker_network: {name: net, driver_options: {com.docker.network.driver.mtu: much}}
      register: refused
      ignore_errors: true

    - name: The old network is back
      ansible.builtin.assert:
        that:
          - refused is failed and refused is changed and 'the old network is in place' in refused.msg
          - net.IPAM.Config[0].Subnet == '10.50.0.0/24' and members == ['first', 'second'] and first.IPAddress == '10.50.0.99'

    - name: Describe it by name, by short id, and by what only starts its id
      longshore.containers.docker_network_info: {name: "{{ item.name }}"}
      loop: [{name: net, is: "{{ net }}"}, {name: "{{ net.Id[:12] }}", is: "{{ net }}"}, {name: "{{ net.Id[:2] | string }}", is: null}]
      register: info
      failed_when: info.network != item.is or info.exists != (item.is is not none)

    - name: Removing it disconnects its containers
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: net, state: absent}, step_changes: true, step_then: "{{ net == {} }}"}

    - name: An overlay network
      longshore.containers.docker_network: {name: net, driver: overlay}

    - name: A service on it
      longshore.containers.docker_swarm_service:
        {name: web, image: "127.0.0.1:5000/app:1", args: [sleep, "600"], networks: [net], stop_grace_period: 1s, wait: true}

    - name: It is not touched while the service uses it
      longshore.containers.docker_network: {name: net, driver: overlay, internal: true}
      register: refused
      failed_when: refused is changed or 'in use by service web' not in refused.msg

    - name: Remove the service without waiting
      longshore.containers.docker_swarm_service: {name: web, state: absent}

    - name: The network goes once the service's task has stopped
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: net, state: absent}, step_changes: true, step_then: "{{ net == {} }}"}
