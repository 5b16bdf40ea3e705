module: batch_job_queue
setup:
  - batch_compute_environment:
      {compute_environment_name: "${id}", type: MANAGED, compute_resource_type: FARGATE, maxv_cpus: 4, subnets: $subnets, security_group_ids: $security_groups}
  - batch_job_queue: {job_queue_name: "${id}", priority: 1, compute_environment_order: [{order: 1, compute_environment: "${id}"}]}
create: {job_queue_name: "${id}", priority: 2}
write: updatejobqueue
look: describejobqueues
unfinished: [VALID, UPDATING]
state:
  - [batch, DescribeJobQueues, {jobQueues: ["${id}"]}, "jobQueues[].[priority, status]"]
ends: [[[2, VALID]]]
