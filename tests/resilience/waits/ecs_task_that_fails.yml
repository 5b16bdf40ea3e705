module: ecs_task
setup:
  - ecs_cluster: {name: "${id}", state: present}
  - ecs_taskdefinition: {family: "${id}", state: present, network_mode: awsvpc, containers: [{name: job, image: job, memory: 64, command: [exit, "3"]}]}
create:
  operation: run
  cluster: ${id}
  task_definition: ${id}
  launch_type: FARGATE
  network_configuration: {subnets: $subnets, security_groups: $security_groups}
  wait_complete: true
write: RunTask
look: DescribeTasks
state:
  - [ecs, ListTasks, {cluster: "${id}", desiredStatus: STOPPED}, "length(taskArns)"]
  - [ecs, ListTasks, {cluster: "${id}", desiredStatus: RUNNING}, "length(taskArns)"]
ends: [1, 0]
fails: exit code 3
