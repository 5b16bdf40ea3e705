setup:
  - ecs_cluster: {name: prod, state: present}
  - ecs_taskdefinition: {family: job, state: present, network_mode: awsvpc, containers: [{name: job, image: job, memory: 64, command: [exit, "0"]}]}
create:
  operation: run
  cluster: prod
  task_definition: job
  launch_type: FARGATE
  network_configuration: {subnets: $subnets, security_groups: $security_groups}
repeats: true
readers:
  ecs_task_info: {cluster: prod}
state:
  - [ecs, ListTasks, {cluster: prod, desiredStatus: STOPPED}, "length(taskArns)"]
  - [ecs, ListTasks, {cluster: prod, desiredStatus: RUNNING}, "length(taskArns)"]
variants:
  count: [2, "11"]
  overrides: [{containerOverrides: [{name: job, environment: [{name: A, value: $canary}]}]}]
  wait_complete: [true]
  tags: [{a: b}]
