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
    - ecs_attribute
    - ecs_cluster
    - ecs_cluster_info
    - ecs_ecr
    - ecs_service
    - ecs_service_facts
    - ecs_service_info
    - ecs_tag
    - ecs_task
    - ecs_taskdefinition
    - ecs_taskdefinition_facts
    - ecs_taskdefinition_info
  docker:
    - docker_config
    - docker_network
    - docker_network_info
    - docker_secret
    - docker_swarm_service
    - docker_swarm_service_info
plugin_routing:
  modules:
    application_autoscaling_policy:
      action_plugin: longshore.containers.binary
    aws_application_scaling_policy:
      action_plugin: longshore.containers.binary
    aws_batch_compute_environment:
      action_plugin: longshore.containers.binary
    aws_batch_job_definition:
      action_plugin: longshore.containers.binary
    aws_batch_job_queue:
      action_plugin: longshore.containers.binary
    batch_compute_environment:
      action_plugin: longshore.containers.binary
    batch_info:
      action_plugin: longshore.containers.binary
    batch_job:
      action_plugin: longshore.containers.binary
    batch_job_definition:
      action_plugin: longshore.containers.binary
    batch_job_queue:
      action_plugin: longshore.containers.binary
    docker_config:
      action_plugin: longshore.containers.binary
    docker_network:
      action_plugin: longshore.containers.binary
    docker_network_info:
      action_plugin: longshore.containers.binary
    docker_secret:
      action_plugin: longshore.containers.binary
    docker_swarm_service:
      action_plugin: longshore.containers.binary
    docker_swarm_service_info:
      action_plugin: longshore.containers.binary
    ecs_attribute:
      action_plugin: longshore.containers.binary
    ecs_cluster:
      action_plugin: longshore.containers.binary
    ecs_cluster_info:
      action_plugin: longshore.containers.binary
    ecs_ecr:
      action_plugin: longshore.containers.binary
    ecs_service:
      action_plugin: longshore.containers.binary
    ecs_service_facts:
      action_plugin: longshore.containers.binary
    ecs_service_info:
      action_plugin: longshore.containers.binary
    ecs_tag:
      action_plugin: longshore.containers.binary
    ecs_task:
      action_plugin: longshore.containers.binary
    ecs_taskdefinition:
      action_plugin: longshore.containers.binary
    ecs_taskdefinition_facts:
      action_plugin: longshore.containers.binary
    ecs_taskdefinition_info:
      action_plugin: longshore.containers.binary
requires_ansible: '>=2.14.0'
