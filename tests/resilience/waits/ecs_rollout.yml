module: ecs_service
setup:
  - call: [ecs, CreateCluster, {clusterName: "${id}"}]
  - call: [ecs, RegisterTaskDefinition, {family: "${id}", containerDefinitions: [{name: web, image: "web:1", memory: 64}]}]
  - call: [ecs, RegisterTaskDefinition, {family: "${id}", containerDefinitions: [{name: web, image: "web:2", memory: 64}]}]
  - ecs_service: {name: web, cluster: "${id}", state: present, task_definition: "${id}:1", desired_count: 1}
create: {name: web, cluster: "${id}", state: present, task_definition: "${id}:2", wait: true, on_failure: rollback}
write: UpdateService
look: DescribeServices
unfinished: [COMPLETED, IN_PROGRESS]
state:
  - [ecs, DescribeServices, {cluster: "${id}", services: [web]}, "services[].ends_with(taskDefinition, ':2')"]
ends: [[true]]
