- name: A web server for Fargate
  longshore.containers.ecs_taskdefinition:
    family: web
    state: present
    launch_type: FARGATE
    network_mode: awsvpc
    cpu: 0.5 vCPU
    memory: 1GB
    execution_role_arn: ecsTaskExecutionRole
    containers:
      - name: web
        image: nginx:1.27
        portMappings:
          - containerPort: 80
        environment:
          - {name: MODE, value: production}
    tags:
      team: shop
  register: web

- name: Deregister the first revision
  longshore.containers.ecs_taskdefinition:
    family: web
    revision: 1
    state: absent
