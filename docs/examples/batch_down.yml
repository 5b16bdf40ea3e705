# Removes what batch_up.yml built. Each task disables, deletes and waits as Batch demands.
- name: Take AWS Batch down
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Job definition
      longshore.containers.batch_job_definition:
        job_definition_name: hello
        state: absent

    - name: Job queue
      longshore.containers.batch_job_queue:
        job_queue_name: hello
        state: absent

    - name: Compute environment
      longshore.containers.batch_compute_environment:
        compute_environment_name: hello
        state: absent
