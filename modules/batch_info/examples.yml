- name: Everything in the region
  longshore.containers.batch_info:
  register: batch

- name: One queue, and the active revisions of one job definition
  longshore.containers.batch_info:
    job_queues: [reports]
    job_definitions: [report]
  register: batch

- name: All compute environments, and nothing else
  longshore.containers.batch_info:
    include: [compute_environments]
  register: batch

- name: The jobs that wait or run in a queue
  longshore.containers.batch_info:
    job_queues: [reports]
    job_status: [RUNNABLE, STARTING, RUNNING]
  register: batch
