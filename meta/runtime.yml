# Generated from the Go source by `make docs`. Do not edit.
action_groups:
  aws:
    - application_autoscaling_policy
    - aws_application_scaling_policy
    - aws_batch_compute_environment
    - aws_batch_job_definition
    - aws_batch_job_queue
    - batch_compute_environment
    - batch_info
    - batch_job
    - batch_job_definition
    - batch_job_queue
    - cloudwatchlogs_log_group
    - ecs_attribute
    - ecs_cluster
    - ecs_cluster_info
    - ecs_ecr
    - ecs_ecr_login_info
    - ecs_service
    - ecs_service_facts
    - ecs_service_info
    - ecs_tag
    - ecs_task
    - ecs_task_info
    - ecs_taskdefinition
    - ecs_taskdefinition_facts
    - ecs_taskdefinition_info
  docker:
    - docker_config
    - docker_host_info
    - docker_login
    - docker_network
    - docker_network_info
    - docker_node
    - docker_node_info
    - docker_prune
    - docker_secret
    - docker_stack
    - docker_stack_info
    - docker_stack_task_info
    - docker_swarm
    - docker_swarm_info
    - docker_swarm_service
    - docker_swarm_service_info
    - docker_volume
    - docker_volume_info
requires_ansible: '>=2.14.0'
