create: {name: prod, state: present}
update: {capacity_providers: [FARGATE]}
delete: {name: prod, state: absent}
state:
  - [ecs, DescribeClusters, {clusters: [prod]}, "clusters[].[status, capacityProviders]"]
variants:
  capacity_providers: [[], [FARGATE], [FARGATE_SPOT, FARGATE], [FARGATE, FARGATE]]
  capacity_provider_strategy: [[], [{capacity_provider: FARGATE}], [{capacity_provider: FARGATE, weight: "2", base: 1}]]
  purge_capacity_providers: [false]
configure:
  - call:
      - ecs
      - CreateCluster
      - clusterName: prod
        capacityProviders: [FARGATE, FARGATE_SPOT]
        defaultCapacityProviderStrategy: [{capacityProvider: FARGATE_SPOT, weight: 3, base: 1}]
        settings: [{name: containerInsights, value: enabled}]
        configuration: {executeCommandConfiguration: {logging: NONE}}
        serviceConnectDefaults: {namespace: shop}
        tags: [{key: team, value: shop}]
named:
  - {name: prod, state: present}
