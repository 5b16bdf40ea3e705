# Generated from the Go source by `make docs`. Do not edit.
action_groups:
  aws:
    - ecs_cluster
    - ecs_service
    - ecs_taskdefinition
plugin_routing:
  modules:
    ecs_cluster:
      action_plugin: longshore.containers.binary
    ecs_service:
      action_plugin: longshore.containers.binary
    ecs_taskdefinition:
      action_plugin: longshore.containers.binary
requires_ansible: '>=2.14.0'
