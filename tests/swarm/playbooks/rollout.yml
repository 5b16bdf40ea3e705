- name: Rollouts of docker_swarm_service
  hosts: localhost
  gather_facts: false
  vars:
    app: 127.0.0.1:5000/app
    web: "{{ lookup('docker', '/services/web') }}"
    running: "{{ lookup('docker', '/tasks', service='web') | selectattr('Status.State', 'eq', 'running') }}"
    good:
      image: "{{ app }}:1"
      args: [sleep, "600"]
      stop_grace_period: 0s
      restart_config: {condition: any, delay: 100ms}
      wait: true
      wait_timeout: 120
    crash: {image: "{{ app }}:2", args: [sh, -c, "echo no database; exit 3"]}
  tasks:
    - name: Deploy what cannot run
      longshore.containers.docker_swarm_service:
      args: "{{ good | combine(item.with, {'name': item.name}) }}"
      loop:
        - {name: missing, with: {image: "{{ app }}:nope"}, cause: "the image {{ app }}:nope cannot be pulled"}
        - {name: crash, with: "{{ crash }}", cause: exit code 3, logs: [no database]}
        - {name: terminal, with: "{{ crash | combine({'tty': true, 'restart_config': {'condition': 'none'}}) }}", cause: does not restart, logs: [no database]}
        - {name: quits, with: {args: ["true"]}, cause: exit code 0}
        - {name: typo, with: {args: [slep]}, cause: executable file not found}
        - name: hungry
          with: {args: [dd, if=/dev/zero, of=/dev/null, bs=500M], limits: {memory: 8M}, restart_config: {condition: none}}
          cause: out of memory
        - name: sick
          with: {healthcheck: {test: echo port closed; false, interval: 200ms, retries: 1}, restart_config: {condition: none}}
          cause: the health check fails (port closed)
        - {name: homeless, with: {constraints: [node.labels.gpu == yes]}, cause: "no node fits: scheduling constraints not satisfied on 1 node"}
        - {name: job, with: "{{ crash | combine({'mode': 'replicated-job'}) }}", cause: exit code 3}
        - name: hangs
          with: {healthcheck: {test: "true", interval: 1h}, wait_timeout: 2}
          cause: timed out after 2s with 0/1 running, 1 starting
          state: timed_out
      loop_control: {label: "{{ item.name }}"}
      register: broken
      ignore_errors: true
      # Removing each at once keeps its restarts from slowing the others.
      changed_when: lookup('docker', 'DELETE', '/services/' ~ item.name) == {}

    - name: Each failed well before its deadline and names the cause
      ansible.builtin.assert:
        quiet: true
        that:
          - outcome is failed and outcome.item.cause in outcome.msg
          - outcome.rollout.state == outcome.item.state | default('failed') and outcome.rollout.duration < 60
          - outcome.rollout.logs == outcome.item.logs | default(outcome.rollout.logs)
      loop: "{{ broken.results }}"
      loop_control: {loop_var: outcome, label: "{{ outcome.item.name }}"}

    - name: Deploy what ends well
      longshore.containers.docker_swarm_service:
      args: "{{ good | combine(item) }}"
      loop:
        - {name: none, replicas: 0}
        - {name: everywhere, mode: global}
        - {name: batch, mode: replicated-job, replicas: 3, max_concurrent: 2, args: ["true"]}
        - {name: sweep, mode: global-job, args: ["true"]}
        - {name: once, args: ["true"], restart_config: {condition: none}}
      register: fine

    - name: Their tasks are where they should be
      ansible.builtin.assert:
        quiet: true
        that: lookup('docker', '/tasks', service=item.key) | map(attribute='Status.State') | list == item.value
      loop: "{{ {'none': [], 'everywhere': ['running'], 'batch': ['complete'] * 3, 'sweep': ['complete'], 'once': ['complete']} | dict2items }}"

    - name: Start a slow service without waiting
      longshore.containers.docker_swarm_service:
      args: &web "{{ good | combine({'name': 'web', 'replicas': 2, 'wait': false, 'update_config': {'monitor': '1s', 'failure_action': 'pause'},
        'rollback_config': {'monitor': '1s'}, 'healthcheck': {'test': 'true', 'interval': '1s'}}, change | default({}), recursive=true) }}"

    - name: An unchanged task waits for it
      longshore.containers.docker_swarm_service:
      args: *web
      vars: {change: {wait: true}}
      register: waited
      failed_when: waited is changed or waited.rollout.state != 'completed' or running | length != 2

    - name: Note its tasks
      ansible.builtin.set_fact: {before: "{{ running | map(attribute='ID') | list }}"}

    - name: A new port, which tasks do not show, is waited for too
      longshore.containers.docker_swarm_service:
      args: *web
      vars: {change: {wait: true, publish: [{published_port: 8080, target_port: 80}]}}
      register: published
      failed_when: published is failed or running | rejectattr('ID', 'in', before) | length != 2

    - name: Deploy broken versions and go back
      longshore.containers.docker_swarm_service:
      args: *web
      vars: {change: "{{ crash | combine(item.with, {'on_failure': 'rollback'}) }}"}
      loop:
        - {with: {}, state: failed}
        - {with: {update_config: {failure_action: rollback}}, state: rolled_back}
        - {with: {mode: global, replicas: -1}, state: failed}
      register: reverted
      ignore_errors: true
      changed_when: running | map(attribute='Spec.ContainerSpec.Image') | list == [app ~ ':1'] * 2

    - name: Each failed, said both things, and left the old version running
      ansible.builtin.assert:
        quiet: true
        that:
          - outcome is failed and outcome is changed
          - "'exit code 3' in outcome.msg and 'the previous version is running' in outcome.msg"
          - outcome.rollout.state == outcome.item.state and outcome.rollout.rollback == 'completed'
          - outcome.rollout.failed_tasks[0].exit_code == 3 and outcome.rollout.events | length > 0
      loop: "{{ reverted.results }}"
      loop_control: {loop_var: outcome, label: "{{ outcome.item }}"}

    - name: By default a broken version stays, and fails the next run too
      longshore.containers.docker_swarm_service:
      args: *web
      vars: {change: "{{ crash | combine({'wait': true}) }}"}
      loop: [true, false]
      register: left
      failed_when: left is not failed or left.changed != item or 'exit code 3' not in left.msg or web.UpdateStatus.State != 'paused'

    - name: Start a service that is slow to stop
      longshore.containers.docker_swarm_service:
      args: "{{ good | combine({'name': 'stubborn', 'stop_grace_period': '2s'}) }}"

    - name: Removing it waits until its container has stopped
      longshore.containers.docker_swarm_service: {name: stubborn, state: absent, wait: true}
      register: removed
      failed_when: removed is not changed or lookup('docker', '/containers/json', label='com.docker.swarm.service.name=stubborn') != []
