- name: A Fargate environment
  longshore.containers.batch_compute_environment:
    compute_environment_name: reports
    type: MANAGED
    compute_resource_type: FARGATE
    maxv_cpus: 16
    subnets: [subnet-0a1b2c3d]
    security_group_ids: [sg-0a1b2c3d]
    resource_tags: {team: data}

- name: Spot instances whose settings can be changed later
  longshore.containers.batch_compute_environment:
    compute_environment_name: renders
    type: MANAGED
    compute_resource_type: SPOT
    allocation_strategy: SPOT_PRICE_CAPACITY_OPTIMIZED
    minv_cpus: 0
    maxv_cpus: 256
    instance_types: [c7i, m7i]
    instance_role: ecsInstanceRole
    launch_template: {launch_template_name: big-disk, version: "3"}
    subnets: [subnet-0a1b2c3d]
    security_group_ids: [sg-0a1b2c3d]
    update_policy: {job_execution_timeout_minutes: 120}

- name: Disable and delete an environment
  longshore.containers.batch_compute_environment:
    compute_environment_name: renders
    state: absent
