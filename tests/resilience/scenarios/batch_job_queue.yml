setup:
  - batch_compute_environment: &pool
      {compute_environment_name: first, type: MANAGED, compute_resource_type: FARGATE, maxv_cpus: 4, subnets: $subnets, security_group_ids: $security_groups}
  - batch_compute_environment: {<<: *pool, compute_environment_name: second}
create: {job_queue_name: jobs, priority: 1, compute_environment_order: [{order: 1, compute_environment: first}]}
update: {priority: 2}
delete: {job_queue_name: jobs, state: absent}
state:
  - [batch, DescribeJobQueues, {}, "jobQueues[?status != 'DELETED'].[state, priority]"]
readers:
  batch_info: {}
variants:
  priority: [0, "7"]
  job_queue_state: [DISABLED]
  compute_environment_order: [[{order: 2, compute_environment: first}, {order: "1", compute_environment: second}]]
  tags: [{}, {a: b}]
configure:
  - call: [batch, CreateSchedulingPolicy, {name: fair, fairsharePolicy: {shareDecaySeconds: 60}}]
    keep: {policy: arn}
  - call:
      - batch
      - CreateJobQueue
      - jobQueueName: jobs
        state: DISABLED
        priority: 7
        schedulingPolicyArn: ${policy}
        computeEnvironmentOrder: [{order: 1, computeEnvironment: second}, {order: 2, computeEnvironment: first}]
        jobStateTimeLimitActions: [{action: CANCEL, state: RUNNABLE, maxTimeSeconds: 600, reason: "MISCONFIGURATION:JOB_RESOURCE_REQUIREMENT"}]
        tags: {team: data}
named:
  - {job_queue_name: jobs}
