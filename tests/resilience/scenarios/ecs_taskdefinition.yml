create: {family: web, state: present, containers: [{name: web, image: "web:1", memory: 128}]}
update: {cpu: 256, tags: {team: shop}}
delete: {family: web, revision: 1, state: absent}
state:
  - [ecs, ListTaskDefinitions, {status: ACTIVE}, taskDefinitionArns]
readers:
  ecs_taskdefinition_info: {task_definition: web}
variants:
  containers:
    - [{name: web, image: "web:2", memory: "128", environment: [{name: A, value: $canary}, {name: B, value: ""}]}]
    - [{name: b, image: b, memory: 64, portMappings: [{containerPort: 80}]}, {name: a, image: a, memory: 64, healthCheck: {command: [CMD, x]}}]
  network_mode: [default, awsvpc, host]
  cpu: [256, 0.25 vCPU, 1 vcpu]
  memory: [512, 1GB]
  volumes: [[], [{name: data}]]
  tags: [{}, {a: b}, {a: c, d: 1}]
  purge_tags: [false]
  runtime_platform: [{cpuArchitecture: ARM64}]
