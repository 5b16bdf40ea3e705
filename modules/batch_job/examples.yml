- name: Run a job, and fail if it fails
  longshore.containers.batch_job:
    job_name: report-monday
    job_queue: reports
    job_definition: report
    parameters: {day: monday}
    container_overrides:
      environment: [{name: LOG_LEVEL, value: debug}]
  register: report

- name: Start 100 renders without waiting
  longshore.containers.batch_job:
    job_name: frames
    job_queue: renders
    job_definition: render:7
    array_size: 100
    wait: false
  register: frames

- name: Join them once all have succeeded
  longshore.containers.batch_job:
    job_name: film
    job_queue: renders
    job_definition: join
    depends_on: ["{{ frames.job_id }}"]
    wait_timeout: 7200

- name: Stop the renders
  longshore.containers.batch_job:
    job_id: "{{ frames.job_id }}"
    state: terminated
    reason: Wrong scene
