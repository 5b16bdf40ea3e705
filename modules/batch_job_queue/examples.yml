- name: A queue that prefers Spot, and cancels jobs that can never run
  longshore.containers.batch_job_queue:
    job_queue_name: renders
    priority: 10
    compute_environment_order:
      - {order: 1, compute_environment: renders-spot}
      - {order: 2, compute_environment: renders-on-demand}
    job_state_time_limit_actions:
      - {reason: "MISCONFIGURATION:JOB_RESOURCE_REQUIREMENT", max_time_seconds: 600}

- name: Stop accepting jobs
  longshore.containers.batch_job_queue:
    job_queue_name: renders
    job_queue_state: DISABLED

- name: Disable and delete the queue
  longshore.containers.batch_job_queue:
    job_queue_name: renders
    state: absent
