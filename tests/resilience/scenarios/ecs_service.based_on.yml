setup:
  - call: [ecs, CreateCluster, {clusterName: default}]
  - call: [ecs, RegisterTaskDefinition, {family: web, containerDefinitions: [{name: web, image: "web:1", memory: 64}]}]
  - ecs_service: {name: web, state: present, task_definition: "web:1"}
  - call: [ecs, RegisterTaskDefinition, {family: web, containerDefinitions: [{name: web, image: "web:1", memory: 128}]}]
create: {name: web, state: present, images: {web: "web:2"}, based_on: latest}
state:
  - [ecs, DescribeServices, {services: [web]}, "services[].taskDefinition"]
  - [ecs, ListTaskDefinitions, {status: ACTIVE}, taskDefinitionArns]
variants:
  images: [{web: "web:1"}, {web: "web:3"}]
  based_on: [running, latest]
