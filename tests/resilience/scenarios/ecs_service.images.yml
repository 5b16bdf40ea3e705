setup:
  - call: [ecs, CreateCluster, {clusterName: default}]
  - call: [ecs, RegisterTaskDefinition, {family: web, containerDefinitions: [{name: web, image: "web:1", memory: 64}]}]
  - ecs_service: {name: web, state: present, task_definition: "web:1"}
create: {name: web, state: present, must_exist: true, images: {web: "web:2"}, wait: true}
update: {images: null, rollback_from: "web:2"}
state:
  - [ecs, DescribeServices, {services: [web]}, "services[].taskDefinition"]
  - [ecs, ListTaskDefinitions, {status: ACTIVE}, taskDefinitionArns]
variants:
  images: [{web: "web:1"}, {web: "web:3"}]
  variables: [{web: {A: $canary}}, {web: {A: null}}]
  desired_count: [0, 2]
