create:
  compute_environment_name: pool
  type: MANAGED
  compute_resource_type: EC2
  allocation_strategy: BEST_FIT_PROGRESSIVE
  instance_role: arn:aws:iam::123456789012:instance-profile/batch
  instance_types: [m5.large]
  maxv_cpus: 4
  subnets: $subnets
  security_group_ids: $security_groups
setup:
  - {call: [iam, CreateInstanceProfile, {InstanceProfileName: batch}]}
update: {maxv_cpus: 8, resource_tags: {team: data}}
delete: {compute_environment_name: pool, state: absent}
state:
  - [batch, DescribeComputeEnvironments, {}, "computeEnvironments[?status != 'DELETED'].[state, computeResources.maxvCpus, tags]"]
variants:
  maxv_cpus: ["16"]
  minv_cpus: [0, 2]
  compute_environment_state: [DISABLED]
  instance_types: [[c5.large, m5.large], [m5.large, c5.large]]
  resource_tags: [{}, {a: b}]
  tags: [{}, {cost_center: x}]
  update_policy: [{terminate_jobs_on_update: true}]
configure:
  - call: [iam, CreateRole, {RoleName: batch, AssumeRolePolicyDocument: "{}"}]
  - call:
      - batch
      - CreateComputeEnvironment
      - computeEnvironmentName: pool
        type: MANAGED
        serviceRole: arn:aws:iam::123456789012:role/batch
        context: reserved
        tags: {team: data}
        computeResources:
          type: SPOT
          allocationStrategy: SPOT_CAPACITY_OPTIMIZED
          bidPercentage: 60
          spotIamFleetRole: arn:aws:iam::123456789012:role/batch
          minvCpus: 2
          desiredvCpus: 4
          maxvCpus: 8
          instanceTypes: [m5.large, c5.large]
          instanceRole: arn:aws:iam::123456789012:instance-profile/batch
          imageId: ami-12345678
          ec2KeyPair: operators
          ec2Configuration: [{imageType: ECS_AL2023_NVIDIA}]
          launchTemplate: {launchTemplateName: big-disk, version: "3"}
          placementGroup: close
          subnets: $subnets
          securityGroupIds: $security_groups
          tags: {cost_center: x}
  - batch_compute_environment:
      compute_environment_name: pool
      compute_environment_state: DISABLED
      update_policy: {terminate_jobs_on_update: true, job_execution_timeout_minutes: 45}
named:
  - {compute_environment_name: pool}
