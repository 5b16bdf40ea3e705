module: batch_compute_environment
create: {compute_environment_name: "${id}", type: MANAGED, compute_resource_type: FARGATE, maxv_cpus: 4, subnets: $subnets, security_group_ids: $security_groups}
write: createcomputeenvironment
look: describecomputeenvironments
unfinished: [VALID, CREATING]
state:
  - [batch, DescribeComputeEnvironments, {computeEnvironments: ["${id}"]}, "computeEnvironments[].[state, status]"]
ends: [[[ENABLED, VALID]]]
