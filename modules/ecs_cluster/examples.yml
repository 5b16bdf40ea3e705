- name: A cluster that runs most tasks on Fargate Spot
  longshore.containers.ecs_cluster:
    name: prod
    state: present
    capacity_providers: [FARGATE, FARGATE_SPOT]
    capacity_provider_strategy:
      - {capacity_provider: FARGATE, base: 1, weight: 1}
      - {capacity_provider: FARGATE_SPOT, weight: 3}

- name: Container Insights, a log of ECS Exec sessions, a Service Connect namespace and tags
  longshore.containers.ecs_cluster:
    name: prod
    state: present
    settings: [{name: containerInsights, value: enhanced}]
    configuration:
      execute_command_configuration: {logging: OVERRIDE, log_configuration: {cloud_watch_log_group_name: /ecs/exec}}
    service_connect_defaults: {namespace: shop}
    tags: {team: shop}

- name: Wait up to five minutes for an EC2 instance to join
  longshore.containers.ecs_cluster:
    name: prod
    state: has_instances
    repeat: 30

- name: Delete the cluster
  longshore.containers.ecs_cluster:
    name: prod
    state: absent
