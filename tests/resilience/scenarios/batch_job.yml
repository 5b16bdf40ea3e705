setup:
  - batch_compute_environment:
      {compute_environment_name: first, type: MANAGED, compute_resource_type: FARGATE, maxv_cpus: 4, subnets: $subnets, security_group_ids: $security_groups}
  - batch_job_queue: {job_queue_name: jobs, priority: 1, compute_environment_order: [{order: 1, compute_environment: first}]}
  - batch_job_definition: {job_definition_name: report, image: report, vcpus: 1, memory: 128, command: [echo, done]}
create: {job_name: report, job_queue: jobs, job_definition: report}
repeats: true
state:
  - [batch, ListJobs, {jobQueue: jobs, filters: [{name: JOB_NAME, values: [report]}]}, "length(jobSummaryList)"]
variants:
  container_overrides: [{command: [echo, $canary]}]
  wait: [false]
