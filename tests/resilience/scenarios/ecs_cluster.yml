create: {name: prod, state: present}
update: {capacity_providers: [FARGATE]}
delete: {name: prod, state: absent}
state:
  - [ecs, DescribeClusters, {clusters: [prod]}, "clusters[].[status, capacityProviders]"]
variants:
  capacity_providers: [[], [FARGATE], [FARGATE_SPOT, FARGATE], [FARGATE, FARGATE]]
  capacity_provider_strategy: [[], [{capacity_provider: FARGATE}], [{capacity_provider: FARGATE, weight: "2", base: 1}]]
  purge_capacity_providers: [false]
