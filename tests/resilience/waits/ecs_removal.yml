module: ecs_service
setup:
  - call: [ecs, CreateCluster, {clusterName: "${id}"}]
  - call: [ecs, RegisterTaskDefinition, {family: "${id}", containerDefinitions: [{name: web, image: "web:1", memory: 64}]}]
  - ecs_service: {name: web, cluster: "${id}", state: present, task_definition: "${id}:1", desired_count: 1}
create: {name: web, cluster: "${id}", state: absent, force_deletion: true, wait: true}
write: DeleteService
look: DescribeServices
unfinished: [INACTIVE, DRAINING]
state:
  - [ecs, DescribeServices, {cluster: "${id}", services: [web]}, "services[].status"]
ends: [[INACTIVE]]
