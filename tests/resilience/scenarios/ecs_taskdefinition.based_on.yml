setup:
  - call:
      - ecs
      - RegisterTaskDefinition
      - {family: web, pidMode: task, tags: [{key: owner, value: infra}], containerDefinitions: [{name: web, image: "web:1", memory: 64}]}
create: {state: present, based_on: web, images: {web: "web:2"}}
update: {based_on: "web:1", images: {web: "web:3"}, keep_revisions: 1}
state:
  - [ecs, ListTaskDefinitions, {status: ACTIVE}, taskDefinitionArns]
  - [ecs, DescribeTaskDefinition, {taskDefinition: web, include: [TAGS]}, "[taskDefinition.[pidMode, containerDefinitions[].image], tags]"]
variants:
  images: [null, {web: "web:3"}]
  variables: [{web: {A: $canary}}, {web: {A: null}}]
  keep_revisions: [1, 2]
  family: [copy]
