- name: A cluster that runs most tasks on Fargate Spot
  longshore.containers.ecs_cluster:
    name: prod
    state: present
    capacity_providers: [FARGATE, FARGATE_SPOT]
    capacity_provider_strategy:
      - {capacity_provider: FARGATE, base: 1, weight: 1}
      - {capacity_provider: FARGATE_SPOT, weight: 3}

- name: Wait up to five minutes for an EC2 instance to join
  longshore.containers.ecs_cluster:
    name: prod
    state: has_instances
    repeat: 30

- name: Delete the cluster
  longshore.containers.ecs_cluster:
    name: prod
    state: absent
