- name: batch_job and batch_info
  hosts: localhost
  gather_facts: false
  vars:
    module: batch_job
    writes: "{{ lookup('aws', 'writes') }}"
    job: {job_name: monday, job_queue: reports, job_definition: report}
  tasks:
    - longshore.containers.batch_compute_environment:
        compute_environment_name: own
        type: UNMANAGED
        service_role: "{{ lookup('aws', 'iam', 'CreateRole', RoleName='batch', AssumeRolePolicyDocument='{}').Role.Arn }}"
    - longshore.containers.batch_job_queue:
        {job_queue_name: reports, priority: 1, compute_environment_order: [{order: 1, compute_environment: own}]}
    - longshore.containers.batch_job_definition:
        {job_definition_name: report, image: "{{ item }}", vcpus: 1, memory: 64, command: [echo, "Ref::day"]}
      loop: ["report:1", "report:2"]

    - name: Check mode submits nothing
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: "{{ job }}", step_check: true, step_changes: true, step_then: "{{ step.job_id is string }}"}

    - name: A job that succeeds
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ job | combine({'parameters': {'day': 'monday'}}) }}"
        step_changes: true
        step_then: >-
          {{ step.status == 'SUCCEEDED' and step.exit_code == 0 and step.logs == ['monday'] and step.rollout.state == 'completed'
             and lookup('aws', 'batch', 'DescribeJobs', jobs=[step.job_id]).jobs[0].jobDefinition.endswith('/report:2') }}

    - name: A job that fails
      longshore.containers.batch_job: "{{ job | combine({'container_overrides': {'command': ['echo no such table; exit 3']}}) }}"
      register: broken
      ignore_errors: true
    - ansible.builtin.assert:
        that:
          - broken is failed and broken is changed
          - "broken.msg == 'running Batch job monday: exit code 3: Essential container in task exited'"
          - broken.exit_code == broken.rollout.failed_tasks[0].exit_code == 3
          - broken.logs == broken.rollout.logs == ['no such table']

    - name: The other causes are named, well before the deadline
      longshore.containers.batch_job: "{{ job | combine({'container_overrides': {'command': [item.command]}, 'wait_timeout': 60}) }}"
      loop:
        - {command: unpullable, cause: the image cannot be pulled}
        - {command: hog, cause: "out of memory: exit code 137"}
        - {command: oversized, cause: "it cannot be placed, and stays in its queue: MISCONFIGURATION:JOB_RESOURCE_REQUIREMENT"}
      register: broken
      failed_when: broken.rollout.state != 'failed' or item.cause not in broken.msg

    - name: Two jobs that go on
      longshore.containers.batch_job: "{{ job | combine({'container_overrides': {'command': [item]}, 'wait': false}) }}"
      loop: [queue, sleep]
      register: started

    - name: Stop them
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - {job: 0, state: cancelled, check: true, changes: true, status: RUNNABLE}
        - {job: 0, state: cancelled, check: false, changes: true, status: FAILED}
        - {job: 1, state: terminated, check: false, changes: true, status: FAILED}
        - {job: 1, state: terminated, check: false, changes: false, status: FAILED}
      vars:
        id: "{{ started.results[item.job].job_id }}"
        step_args: {job_id: "{{ id }}", state: "{{ item.state }}", reason: Wrong day}
        step_check: "{{ item.check }}"
        step_changes: "{{ item.changes }}"
        step_then: >-
          {{ lookup('aws', 'batch', 'DescribeJobs', jobs=[id]).jobs[0].status == step.status == item.status
             and (item.check or step.reason == 'Wrong day') }}

    - name: Describe
      longshore.containers.batch_info: "{{ item.args }}"
      loop:
        - {args: {}, environments: [own], queues: [reports], revisions: [2, 1]}
        - {args: {job_queues: [reports, unknown], job_definitions: ["report:1"]}, environments: [], queues: [reports], revisions: [1]}
        - {args: {include: [compute_environments], job_definitions: [report], job_definition_status: INACTIVE}, environments: [own], queues: [], revisions: []}
      register: info
      failed_when: >-
        info is changed or info.compute_environments | map(attribute='compute_environment_name') | list != item.environments
        or info.job_queues | map(attribute='job_queue_name') | list != item.queues
        or info.job_definitions | map(attribute='revision') | list != item.revisions

    - name: List the queue's failed jobs
      longshore.containers.batch_info: {job_queues: [reports], job_status: [FAILED]}
      register: info
      failed_when: >-
        started.results[1].job_id not in info.jobs | map(attribute='job_id')
        or info.jobs | map(attribute='status') | unique | list != ['FAILED']
