# Generated from the Go source by `make docs`. Do not edit.
action_groups:
  aws:
    - application_autoscaling_policy
    - aws_application_scaling_policy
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
plugin_routing:
  modules:
    application_autoscaling_policy:
      action_plugin: longshore.containers.binary
    aws_application_scaling_policy:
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
