- name: batch_job_queue
  hosts: localhost
  gather_facts: false
  vars:
    module: batch_job_queue
    writes: "{{ lookup('aws', 'writes') }}"
    found: "{{ lookup('aws', 'batch', 'DescribeJobQueues', jobQueues=['nightly']).jobQueues }}"
    arn: arn:aws:batch:us-east-1:123456789012:compute-environment
    create:
      job_queue_name: nightly
      priority: 5
      compute_environment_order: [{order: 1, compute_environment: spot}, {order: 2, compute_environment: steady}]
      job_state_time_limit_actions: [{reason: "CAPACITY:INSUFFICIENT_INSTANCE_CAPACITY", max_time_seconds: 600}]
      tags: {team: data}
  tasks:
    - longshore.containers.batch_compute_environment:
        compute_environment_name: "{{ item.name }}"
        type: MANAGED
        compute_resource_type: "{{ item.type }}"
        maxv_cpus: 4
        subnets: "{{ lookup('aws', 'network').subnets }}"
        security_group_ids: "{{ lookup('aws', 'network').security_groups }}"
      loop: [{name: spot, type: FARGATE_SPOT}, {name: steady, type: FARGATE}]

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {priority: 0, job_state_time_limit_actions: [], tags: {team: ops}}
        delete: {job_queue_name: nightly, state: absent}
        is_absent: "{{ found == [] }}"
        is_created: "{{ found[0].priority == 5 and found[0].jobStateTimeLimitActions[0].maxTimeSeconds == 600 and found[0].tags == create.tags }}"
        is_updated: "{{ found[0].priority == 0 and found[0].jobStateTimeLimitActions == [] and found[0].tags == {'team': 'ops'} }}"
        update_diff:
          before:
            priority: 5
            jobStateTimeLimitActions: [{reason: "CAPACITY:INSUFFICIENT_INSTANCE_CAPACITY", maxTimeSeconds: 600, state: RUNNABLE, action: CANCEL}]
            tags: {team: data}
          after: {priority: 0, tags: {team: ops}}

    - name: The old name works
      longshore.containers.aws_batch_job_queue: "{{ create }}"
      register: made
      failed_when: made.batch_job_queue_action != 'added' or made.response.job_queue_arn != found[0].jobQueueArn

    - name: A review knows which environments the queue would let go of
      check_mode: true
      block:
        - longshore.containers.batch_job_queue: {job_queue_name: nightly, compute_environment_order: [{order: 1, compute_environment: steady}]}
        - longshore.containers.batch_compute_environment: {compute_environment_name: spot, state: absent, strict_check: true}
        - longshore.containers.batch_compute_environment: &steady {compute_environment_name: steady, state: absent, strict_check: true}
          register: refused
          failed_when: "'nightly still uses it' not in refused.msg"
        - longshore.containers.batch_job_queue: {job_queue_name: nightly, state: absent}
        - longshore.containers.batch_compute_environment: *steady

    - name: An environment that a queue uses stays as it is
      longshore.containers.batch_compute_environment: {compute_environment_name: spot, state: absent}
      register: refused
      failed_when: >-
        'job queue nightly still uses it' not in refused.msg | default('') or refused is changed
        or lookup('aws', 'batch', 'DescribeComputeEnvironments', computeEnvironments=['spot']).computeEnvironments[0].state != 'ENABLED'

    - name: ARNs and the order of the list are no change, but another ranking is
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - {order: [{order: "2", compute_environment: "{{ arn }}/steady"}, {order: 1, compute_environment: spot}], changes: false, first: spot}
        - {order: [{order: 2, compute_environment: spot}, {order: 1, compute_environment: steady}], changes: true, first: steady}
      vars:
        step_args: {job_queue_name: nightly, compute_environment_order: "{{ item.order }}"}
        step_changes: "{{ item.changes }}"
        step_then: "{{ (found[0].computeEnvironmentOrder | sort(attribute='order'))[0].computeEnvironment == arn ~ '/' ~ item.first }}"
