setup:
  - call: [ecs, CreateCluster, {clusterName: default}]
  - call: &register [ecs, RegisterTaskDefinition, {family: web, containerDefinitions: [{name: web, image: "web:1", memory: 64}]}]
  - call: *register
  - call: *register
create: {family: web, state: absent, all_revisions: true}
state:
  - [ecs, ListTaskDefinitions, {status: ACTIVE}, taskDefinitionArns]
