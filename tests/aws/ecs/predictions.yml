- name: Check mode follows what earlier tasks would have made
  hosts: localhost
  gather_facts: false
  check_mode: true
  tasks:
    - longshore.containers.ecs_cluster: {name: foreseen, state: present}
    - longshore.containers.ecs_taskdefinition:
        family: foreseen
        state: present
        containers: [{name: app, image: app, memory: 64}]
    - longshore.containers.batch_compute_environment: {compute_environment_name: foreseen, type: UNMANAGED}
    - longshore.containers.batch_job_queue:
        strict_check: true
        job_queue_name: foreseen
        priority: 1
        compute_environment_order: [{order: 1, compute_environment: foreseen}]
    - longshore.containers.batch_job_definition: {job_definition_name: foreseen, image: app, vcpus: 1, memory: 64}

    - longshore.containers.ecs_service: {name: web, cluster: foreseen, state: present, task_definition: "foreseen:1"}
      register: service
    - longshore.containers.application_autoscaling_schedule:
        strict_check: true
        name: night
        service_namespace: ecs
        resource_id: service/foreseen/web
        scalable_dimension: ecs:service:DesiredCount
        schedule: cron(0 3 * * ? *)
        minimum_tasks: 1
        initial_range: {minimum_tasks: 1, maximum_tasks: 2}
    - longshore.containers.batch_job: {job_name: once, job_queue: foreseen, job_definition: foreseen}
      register: job
    - longshore.containers.ecs_task:
        operation: run
        cluster: foreseen
        task_definition: foreseen
        overrides: {container_overrides: [{name: app}, {name: other}]}
      register: launch
    - ansible.builtin.assert:
        that:
          - service is changed and service.warnings is undefined
          - job is changed and job.warnings is undefined
          - launch.warnings | length == 1
          - "'container other' in launch.warnings[0]"
