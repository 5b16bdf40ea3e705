- name: docker_swarm_service
  hosts: localhost
  gather_facts: false
  vars:
    module: docker_swarm_service
    writes: "{{ lookup('docker', 'writes') }}"
    web: "{{ lookup('docker', '/services/web') }}"
    container: "{{ web.Spec.TaskTemplate.ContainerSpec }}"
    running: "{{ lookup('docker', '/tasks', service='web') | selectattr('Status.State', 'eq', 'running') | map(attribute='ID') | sort }}"
    app: 127.0.0.1:5000/app
    idle: {name: web, image: "{{ app }}:1", args: [sleep, "600"], stop_grace_period: 0s}
  tasks:
    - name: Life cycle
      ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: "{{ idle | combine({'replicas': 1, 'env': {'A': '1'}}) }}"
        update: {image: "{{ app }}:2", replicas: 2}
        delete: {name: web, state: absent}
        is_absent: "{{ web == {} }}"
        is_created: "{{ container.Image == app ~ ':1' and container.Env == ['A=1'] and web.Spec.Mode.Replicated.Replicas == 1 }}"
        is_updated: "{{ container.Image == app ~ ':2' and container.Env == ['A=1'] and web.Spec.Mode.Replicated.Replicas == 2 }}"
        update_diff: {before: {image: "{{ app }}:1", replicas: 1}, after: {image: "{{ app }}:2", replicas: 2}}

    - name: Check mode predicts a service whose network and secret are yet to be made
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ idle | combine({'networks': ['front'], 'secrets': [{'secret_name': 'one'}]}) }}"
        step_check: true
        step_changes: true
        step_then: "{{ step.warnings | length == 2 and step.msg == 'Service created' }}"

    - name: Make what the service refers to
      ansible.builtin.set_fact:
        made:
          - "{{ lookup('docker', 'POST', '/networks/create', body={'Name': 'front', 'Driver': 'overlay'}) }}"
          - "{{ lookup('docker', 'POST', '/networks/create', body={'Name': 'back', 'Driver': 'overlay'}) }}"
          - "{{ lookup('docker', 'POST', '/secrets/create', body={'Name': 'one', 'Data': 'MQ=='}) }}"
          - "{{ lookup('docker', 'POST', '/secrets/create', body={'Name': 'two', 'Data': 'Mg=='}) }}"

    - name: Spellings
      vars:
        first:
          name: web
          image: "{{ app }}:1"
          resolve_image: true
          command: sleep 600
          env: [A=1, B=2]
          networks: [front, {name: back, aliases: [x, y]}]
          publish: [{published_port: 8080, target_port: 80}, {published_port: 8081, target_port: 81}]
          mounts: [{type: tmpfs, target: /a, tmpfs_size: 1M}, {type: volume, source: data, target: /b}]
          secrets: [{secret_name: one}, {secret_name: two}]
          limits: {memory: 1G}
          stop_grace_period: 100ms
          wait: true
        second:
          name: web
          image: "{{ app }}:1"
          command: [sleep, "600"]
          env: {B: "2", A: "1"}
          networks: [{name: back, aliases: [y, x]}, "{{ made[0].Id }}"]
          publish: [{published_port: 8080-8081, target_port: 80-81, mode: ingress}]
          mounts: [{type: volume, source: data, target: /b, readonly: false}, {type: tmpfs, target: /a, tmpfs_size: 1024K}]
          secrets: [{secret_name: two, mode: 292}, {secret_name: one, uid: 0}]
          limit_memory: 1024M
          stop_grace_period: 100000us
          endpoint_mode: vip
          tty: false
          init: false
          omitted_options: reset
          wait: true
      block:
        - name: Create a service pinned to a digest
          ansible.builtin.import_tasks: ../../bed/step.yml
          vars: {step_args: "{{ first }}", step_changes: true, step_then: "{{ '@sha256:' in container.Image and running | length == 1 }}"}

        - name: Note its task
          ansible.builtin.set_fact: {first_task: "{{ running[0] }}"}

        - name: The same service in other words is no change
          ansible.builtin.import_tasks: ../../bed/step.yml
          vars: {step_args: "{{ second }}", step_changes: false, step_then: "{{ step.msg == 'Service unchanged' and step.changes == [] }}"}

        - name: Scaling it in other words restarts nothing
          ansible.builtin.import_tasks: ../../bed/step.yml
          vars:
            step_args: "{{ second | combine({'replicas': 2, 'labels': {'size': 2}}) }}"
            step_changes: true
            step_then: "{{ step.changes == ['labels', 'replicas'] and running | length == 2 and first_task in running }}"

    - name: Omitted options are not compared by default
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: web, image: "{{ app }}:1"}, step_changes: false}

    - name: An update would reset them, and the diff says so
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: web, image: "{{ app }}:2"}
        step_check: true
        step_changes: true
        step_then: "{{ step.diff.before.env == ['A=1', 'B=2'] and 'env' not in step.diff.after and 'replicas' not in step.diff.before }}"

    - name: With keep, name and image are a safe bump
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: web, image: "{{ app }}:2", omitted_options: keep}
        step_changes: true
        step_then: "{{ step.changes == ['image'] and container.Image == app ~ ':2' and container.Mounts | length == 2 }}"

    - name: With reset, dropping an option removes it
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ idle | combine({'image': app ~ ':2', 'omitted_options': 'reset', 'publish': [{'published_port': 8080, 'target_port': 80}]}) }}"
        step_changes: true
        step_then: "{{ 'Mounts' not in container and 'mounts' in step.changes }}"

    - name: Note the service
      ansible.builtin.set_fact: {old_id: "{{ web.ID }}"}

    - name: A rebuild that Swarm would refuse
      longshore.containers.docker_swarm_service:
        name: web
        image: "{{ app }}:1"
        mode: global
        publish: [{published_port: 8080, target_port: 80}]
        secrets: [{secret_name: gone, secret_id: nosuchid}]
      register: refused
      ignore_errors: true

    - name: The service was not touched
      ansible.builtin.assert:
        that:
          - refused is failed and refused is not changed
          - "'secret not found' in refused.msg and 'left as it is' in refused.msg"
          - web.ID == old_id

    - name: A change of mode rebuilds, on the same port
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ idle | combine({'mode': 'global', 'wait': true, 'publish': [{'published_port': 8080, 'target_port': 80}]}) }}"
        step_changes: true
        step_then: "{{ step.rebuilt and step.msg == 'Service rebuilt' and web.ID != old_id and 'Global' in web.Spec.Mode and running | length == 1 }}"

    - name: With keep, an omitted mode stays too
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: {name: web, image: "{{ app }}:1", omitted_options: keep}, step_changes: false}

    - name: A forced update
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: web, image: "{{ app }}:1", omitted_options: keep, force_update: true}
        step_changes: true
        step_then: "{{ step.msg == 'Service forcefully updated' and web.Spec.TaskTemplate.ForceUpdate == 1 }}"

    - name: Describe the service, and one whose name is the start of its id
      longshore.containers.docker_swarm_service_info: {name: "{{ item }}"}
      loop: [web, "{{ web.ID[:2] }}"]
      register: info

    - name: Only the first exists
      ansible.builtin.assert:
        that:
          - info.results[0].exists and info.results[0].service.Spec == web.Spec
          - not info.results[1].exists and info.results[1].service is none
