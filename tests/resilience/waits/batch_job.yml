module: batch_job
setup:
  - batch_compute_environment:
      {compute_environment_name: "${id}", type: MANAGED, compute_resource_type: FARGATE, maxv_cpus: 4, subnets: $subnets, security_group_ids: $security_groups}
  - batch_job_queue: {job_queue_name: "${id}", priority: 1, compute_environment_order: [{order: 1, compute_environment: "${id}"}]}
  - batch_job_definition: {job_definition_name: "${id}", image: report, vcpus: 1, memory: 128, command: [echo, done]}
create: {job_name: "${id}", job_queue: "${id}", job_definition: "${id}"}
write: submitjob
look: describejobs
unfinished: [SUCCEEDED, RUNNING]
state:
  - [batch, ListJobs, {jobQueue: "${id}", filters: [{name: JOB_NAME, values: ["${id}"]}]}, "length(jobSummaryList)"]
ends: [1]
