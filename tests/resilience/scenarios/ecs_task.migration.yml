setup:
  - ecs_cluster: {name: prod, state: present}
  - ecs_taskdefinition: {family: web, state: present, network_mode: awsvpc, containers: [{name: web, image: "web:1", memory: 64}]}
  - ecs_service:
      name: web
      cluster: prod
      state: present
      task_definition: "web:1"
      launch_type: FARGATE
      network_configuration: {subnets: $subnets, security_groups: $security_groups}
create: {operation: run, cluster: prod, like_service: web, images: {web: "web:2"}, command: [exit, "0"]}
repeats: true
state:
  - [ecs, ListTasks, {cluster: prod, desiredStatus: STOPPED}, "length(taskArns)"]
  - [ecs, ListTasks, {cluster: prod, desiredStatus: RUNNING}, "length(taskArns)"]
  # A kill may leave the revision without a task, for the next run to use. There must never be a third.
  - [ecs, ListTaskDefinitions, {status: ACTIVE}, "taskDefinitionArns[2:]"]
variants:
  images: [{web: "web:1"}, {web: "web:3"}]
  variables: [{web: {A: $canary}}]
  based_on: [running, latest]
  container: [web]
  volume_configurations: [[{name: data, managedEBSVolume: {roleArn: volumes, sizeInGiB: 1}}]]
  wait_complete: [true]
