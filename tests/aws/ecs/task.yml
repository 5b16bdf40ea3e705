- name: ecs_task
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_task
    writes: "{{ lookup('aws', 'writes') }}"
    running: "{{ lookup('aws', 'ecs', 'ListTasks', cluster='prod').taskArns }}"
    run: {operation: run, cluster: prod, task_definition: job}
    stop: {operation: stop, cluster: prod, task: "{{ arn }}", task_definition: job, wait: true}
  tasks:
    - ansible.builtin.import_tasks: setup/instance.yml
    - longshore.containers.ecs_taskdefinition:
        family: job
        state: present
        containers: [{name: proxy, image: envoy, memory: 128, essential: false}, {name: job, image: job, memory: 128}]

    - name: Run in check mode
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: "{{ run }}", step_check: true, step_changes: true, step_then: "{{ running == [] and step.task | length == 1 }}"}

    - name: Run, and wait until it is running
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ run | combine({'wait': true, 'started_by': 'ci', 'tags': {'build': 7}}) }}"
        step_changes: true
        step_then: >-
          {{ lookup('aws', 'ecs', 'ListTasks', cluster='prod', startedBy='ci').taskArns == [step.task[0].taskArn]
             and lookup('aws', 'ecs', 'ListTagsForResource', resourceArn=running[0]).tags | items2dict == {'build': '7'}
             and step.task[0].lastStatus == 'RUNNING' and step.task[0].tags | items2dict == {'build': '7'} }}
    - ansible.builtin.set_fact: {arn: "{{ step.task[0].taskArn }}"}

    - name: Stop in check mode
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ stop }}"
        step_check: true
        step_changes: true
        step_then: "{{ running == [arn] and step.diff == {'before': {'desiredStatus': 'RUNNING'}, 'after': {'desiredStatus': 'STOPPED'} } }}"

    - name: Stop, and stop again
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [true, false]
      vars: {step_args: "{{ stop }}", step_changes: "{{ item }}", step_then: "{{ running == [] and step.task.lastStatus == 'STOPPED' }}"}

    - name: Start on an instance, and wait for the end
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args:
          operation: start
          cluster: prod
          task_definition: job:1
          container_instances: ["{{ instance_arn }}"]
          overrides: {containerOverrides: [{name: job, command: [exit, 0]}]}
          wait_complete: true
        step_changes: true
        step_then: >-
          {{ running == [] and step.task[0].containerInstanceArn == instance_arn and step.rollout.state == 'completed'
             and step.containers | items2dict('name', 'exit_code') == {'proxy': 143, 'job': 0} }}

    - name: A job that fails
      longshore.containers.ecs_task:
        {operation: run, cluster: prod, task_definition: job, wait_complete: true, overrides: {containerOverrides: [{name: job, command: [exit, 3]}]}}
      register: broken
      ignore_errors: true

    - name: A job that does not fit
      longshore.containers.ecs_task: {operation: run, cluster: prod, task_definition: job, count: 100}
      register: crowded
      ignore_errors: true

    - ansible.builtin.assert:
        that:
          - broken is failed and broken is changed
          - "broken.msg == 'waiting for ECS task job in cluster prod: container job ended with exit code 3'"
          - broken.rollout.state == 'failed' and broken.rollout.failed_tasks[0].exit_code == 3
          - crowded is failed and 'RESOURCE:MEMORY' in crowded.msg
          - crowded.task | map(attribute='taskArn') | sort == running | sort
