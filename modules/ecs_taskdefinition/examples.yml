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

- name: The repository's own file, with this build's image
  longshore.containers.ecs_taskdefinition:
    state: present
    definition: "{{ lookup('ansible.builtin.file', 'task-definition.json') }}"
    images: {web: "registry.example.com/app:{{ release }}"}
    keep_revisions: 20

- name: A family for migrations, like the latest of web
  longshore.containers.ecs_taskdefinition:
    state: present
    family: migrate
    based_on: web
    variables: {web: {ROLE: migrate, PORT: null}}

- name: Deregister a whole family, unless something uses it
  longshore.containers.ecs_taskdefinition:
    family: migrate
    state: absent
    all_revisions: true
