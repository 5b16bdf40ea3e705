vars:
  network: "{{ lookup('aws', 'network') }}"
state:
  - [batch, DescribeComputeEnvironments, {}, "computeEnvironments[].[computeEnvironmentName, state, computeResources.[minvCpus, maxvCpus, instanceTypes]]"]
  - [batch, DescribeJobQueues, {}, "jobQueues[].[jobQueueName, state, priority]"]
  - [batch, DescribeJobDefinitions, {status: ACTIVE}, "max_by(jobDefinitions, &revision).containerProperties.[image, vcpus, memory, command]"]
tasks:
  - name: roles
    set_fact:
      role: "{{ lookup('aws', 'iam', 'CreateRole', RoleName='batch', AssumeRolePolicyDocument='policy').Role.Arn }}"
      profile: "{{ lookup('aws', 'iam', 'CreateInstanceProfile', InstanceProfileName='batch').InstanceProfile.Arn }}"
  - name: environment
    batch_compute_environment: &environment
      compute_environment_name: pool
      type: MANAGED
      compute_resource_type: EC2
      minv_cpus: 0
      maxv_cpus: 4
      instance_types: [optimal]
      subnets: "{{ network.subnets }}"
      security_group_ids: "{{ network.security_groups }}"
      service_role: "{{ role }}"
      instance_role: "{{ profile }}"
  - {name: environment again, batch_compute_environment: *environment}
  - {name: more vCPUs, final: true, batch_compute_environment: {<<: *environment, maxv_cpus: 8}}
  - name: queue
    batch_job_queue: &queue {job_queue_name: jobs, priority: 1, compute_environment_order: [{order: 1, compute_environment: pool}]}
  - name: queue again
    batch_job_queue: *queue
    known: {changed: The original takes an environment's name and its ARN for different things.}
  - {name: priority, final: true, batch_job_queue: {<<: *queue, priority: 2}}
  - name: definition
    batch_job_definition: &definition {job_definition_name: report, type: container, image: "report:1", vcpus: 1, memory: 128, command: [run]}
  - name: definition again
    batch_job_definition: *definition
    known: {changed: The original registers another revision of the same definition.}
  - {name: new image, final: true, batch_job_definition: {<<: *definition, image: "report:2"}}
