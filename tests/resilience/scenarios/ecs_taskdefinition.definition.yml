setup:
  - call: [ecs, CreateCluster, {clusterName: prod}]
  - call: [ecs, RegisterTaskDefinition, {family: web, containerDefinitions: [{name: web, image: "web:1", memory: 64}]}]
  - call: [ecs, RegisterTaskDefinition, {family: web, containerDefinitions: [{name: web, image: "web:2", memory: 64}]}]
  - ecs_service: {name: web, cluster: prod, state: present, task_definition: "web:1", desired_count: 0}
create:
  state: present
  definition:
    taskDefinition: {family: web, revision: 7, status: ACTIVE, pidMode: null, containerDefinitions: [{name: web, image: "web:3", memory: 64}]}
    tags: [{key: team, value: shop}]
update: {images: {web: "web:4"}, keep_revisions: 1}
state:
  - [ecs, ListTaskDefinitions, {status: ACTIVE}, taskDefinitionArns]
  - [ecs, DescribeTaskDefinition, {taskDefinition: web, include: [TAGS]}, "[taskDefinition.containerDefinitions[].image, tags]"]
variants:
  images: [{web: "web:4"}, {web: "web:5"}]
  variables: [{web: {A: $canary}}, {web: {A: null}}]
  keep_revisions: [1, 3]
  cpu: [256]
