setup:
  - call: [ecs, CreateCluster, {clusterName: prod}]
  - call: [ecs, RegisterTaskDefinition, {family: web, containerDefinitions: [{name: web, image: "web:1", memory: 64}]}]
create:
  state: present
  definition:
    serviceName: web
    cluster: prod
    taskDefinition: web
    desiredCount: 1
    launchType: ""
    runningCount: 0
    loadBalancers: []
    placementStrategy: [{type: spread, field: instanceId}]
    tags: [{key: team, value: shop}]
update: {desired_count: 2, tags: {release: "2"}}
delete: {name: web, state: absent, definition: {cluster: prod}, force_deletion: true}
state:
  - [ecs, DescribeServices, {cluster: prod, services: [web], include: [TAGS]}, "services[?status=='ACTIVE'].[desiredCount, placementStrategy, tags]"]
variants:
  desired_count: [0, 2]
  placement_strategy: [[{type: random}]]
  tags: [{team: other}, {a: b}]
