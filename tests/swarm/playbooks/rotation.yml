- name: Rotating what a service uses
  hosts: localhost
  gather_facts: false
  vars:
    web: "{{ lookup('docker', '/services/web') }}"
    tasks_of_web: "{{ lookup('docker', '/tasks', service='web') }}"
    running: "{{ tasks_of_web | selectattr('Status.State', 'eq', 'running') | first }}"
    seen: "{{ lookup('docker', '/containers/' ~ running.Status.ContainerStatus.ContainerID ~ '/logs?stdout=1') | string }}"
    names: "{{ (lookup('docker', '/secrets') + lookup('docker', '/configs')) | map(attribute='Spec.Name') | reject('eq', 'longshore.service.web') | list }}"
  tasks:
    - name: A secret
      longshore.containers.docker_secret: {name: key, data: first-word}

    - name: A config
      longshore.containers.docker_config: {name: conf, data: plain}

    - name: A service that prints both, and ends if one is missing or the secret is wrong
      longshore.containers.docker_swarm_service: &web
        name: web
        image: 127.0.0.1:5000/app:1
        args: [sh, -c, 'grep -q word /run/secrets/key && echo $(cat /run/secrets/key /conf) && sleep 600']
        secrets: [{secret_name: key}]
        configs: [{config_name: conf}]
        stop_grace_period: 0s
        update_config: {monitor: 1s, failure_action: pause}
        restart_config: {condition: any, delay: 100ms}
        wait: true

    - name: Rotate the secret
      longshore.containers.docker_secret: {name: key, data: second-word}
      register: rotated

    - name: Rotate the config
      longshore.containers.docker_config: {name: conf, data: fancy}

    - name: The service has both under their own names, and no task ever lacked one
      ansible.builtin.assert:
        that:
          - "'second-wordfancy' in seen"
          - names == ['key', 'conf']
          - web.Spec.TaskTemplate.ContainerSpec.Secrets[0].SecretID == rotated.secret_id
          - web.PreviousSpec == web.Spec
          - tasks_of_web | map(attribute='Status.State') | unique | sort == ['running', 'shutdown']

    - name: Its own task finds nothing to change
      longshore.containers.docker_swarm_service: *web
      register: again
      failed_when: again is changed or again is failed

    - name: Rotate to content that breaks the service
      longshore.containers.docker_secret: {name: key, data: rubbish}
      register: broken
      ignore_errors: true

    - name: The old content is back
      ansible.builtin.assert:
        that:
          - broken is failed and 'exit code 1' in broken.msg and 'has the old content again' in broken.msg
          - "'second-wordfancy' in seen"
          - names == ['key', 'conf']

    - name: Leave a stand-in behind, as an interrupted rotation would
      ansible.builtin.set_fact:
        left: "{{ lookup('docker', 'POST', '/secrets/create', body={'Name': 'key_next_x', 'Data': 'd29yZA==', 'Labels': {'ansible_stand_in_for': 'key'} }) }}"

    - name: Put a service on it
      longshore.containers.docker_swarm_service: {name: idle, image: app, replicas: 0, secrets: [{secret_name: key_next_x, filename: key}]}

    - name: The next run finishes the job
      longshore.containers.docker_secret: {name: key, data: second-word}
      register: finished
      failed_when: >-
        finished is not changed or names != ['key', 'conf']
        or lookup('docker', '/services/idle').Spec.TaskTemplate.ContainerSpec.Secrets[0].SecretName != 'key'

    - name: A job that uses the config
      longshore.containers.docker_swarm_service: {name: job, image: app, mode: replicated-job, replicas: 0, configs: [{config_name: conf}]}

    - name: Rotation does not run it again
      longshore.containers.docker_config: {name: conf, data: third}
      register: refused
      failed_when: refused is changed or 'would run the job in service job again' not in refused.msg
