setup:
  - call:  # A task to describe, which no node takes.
      - POST
      - /services/create
      - Name: parked_app
        Labels: &parked {com.docker.stack.namespace: parked}
        TaskTemplate: {ContainerSpec: {Image: "127.0.0.1:5000/app:1", Labels: *parked}, Placement: {Constraints: [node.labels.never == yes]}}
create:
  name: shop
  prune: true
  compose:
    - services:
        web: &idle {image: "127.0.0.1:5000/app:1", deploy: {replicas: 0}, secrets: [token]}
        old: *idle
      secrets: &secrets {token: {file: /etc/shells}}
update:
  wait: true
  compose:
    - services:
        web: {<<: *idle, environment: {MODE: fast}}
      secrets: *secrets
delete: {name: shop, state: absent}
state:
  - [GET, /services, "sort_by(@, &Spec.Name)[].Spec.[Name, TaskTemplate.ContainerSpec.Env, TaskTemplate.ContainerSpec.Secrets[].SecretName]"]
  - [GET, /secrets, "[].Spec.Name"]
  - [GET, /networks, "[?starts_with(Name, 'shop')].Name"]
readers:
  docker_stack_info: {}
  docker_stack_task_info: {name: parked}
variants:
  prune: [false]
  wait: [true]
  rotate: [true]
  keep_replicas: [true]
  registry_auth: [{username: me, password: $canary}]
  resolve_image: [always, changed, never]
  compose:
    - [{services: {web: {image: "127.0.0.1:5000/app:2", deploy: {replicas: 0}, ports: ["8080:80"]}}}]
    - [{services: {web: {image: "127.0.0.1:5000/app", deploy: {replicas: 0}, networks: [a, b]}}, networks: {a: null, b: null}}]
    - [{services: {web: *idle}, secrets: {token: {file: /etc/shells, name: other, labels: {a: b}}}}]
