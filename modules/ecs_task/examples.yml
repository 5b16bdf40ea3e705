- name: Migrate the database, and fail if the migration does
  longshore.containers.ecs_task:
    operation: run
    cluster: prod
    task_definition: web
    launch_type: FARGATE
    network_configuration: {subnets: [subnet-0a1b2c3d], security_groups: [web]}
    overrides:
      containerOverrides:
        - {name: web, command: [./manage, migrate]}
    wait_complete: true
    wait_timeout: 1800

- name: Run a task on Fargate Spot that accepts ECS Exec
  longshore.containers.ecs_task:
    operation: run
    cluster: prod
    task_definition: toolbox
    capacity_provider_strategy: [{capacity_provider: FARGATE_SPOT, weight: 1}]
    network_configuration: {subnets: [subnet-0a1b2c3d]}
    enable_execute_command: true
    wait: true
  register: toolbox

- name: Stop it
  longshore.containers.ecs_task:
    operation: stop
    cluster: prod
    task: "{{ toolbox.task[0].taskArn }}"
    wait: true

- name: Migrate with the next release's image, on the settings of a service
  longshore.containers.ecs_task:
    operation: run
    cluster: prod
    like_service: web
    images: {web: "registry.example.com/web:42"}
    command: [bin/rails, "db:migrate"]
    wait_complete: true
