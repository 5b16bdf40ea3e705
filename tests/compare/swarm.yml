state:
  - - GET
    - /services/web
    - Spec.[Mode, Labels, TaskTemplate.ContainerSpec.[Image, Command, Env, Secrets[].[SecretName, File], Configs[].[ConfigName, File]], TaskTemplate.Resources.Limits]
  - [GET, /secrets, "[].Spec.[Name, length(Labels), Labels.ansible_version]"]  # Each has a hash under a label of its own.
  - [GET, /configs, "[?!starts_with(Spec.Name, 'longshore.')].Spec.[Name, Labels, Data]"]  # Less our records of releases.
  - [GET, /networks/back, "[Driver, Attachable, Labels]"]
  - [GET, /nodes, "[].Spec"]
  - [GET, /swarm, Spec.Orchestration]
  - [GET, /services/shop_app, "Spec.[Mode, Labels, TaskTemplate.ContainerSpec.[contains(Image, 'app:1@sha256:'), Args, Labels]]"]
tasks:
  - {name: swarm, docker_swarm: &swarm {state: present, task_history_retention_limit: 3}}
  - {name: swarm again, final: true, docker_swarm: *swarm}
  - {name: swarm facts, docker_swarm_info: {nodes: true, services: true, tasks: true}}
  - {name: node, docker_node: &node {hostname: manager, labels: {zone: a}}}
  - {name: node again, final: true, docker_node: *node}
  - {name: node facts, docker_node_info: {self: true}}
  - {name: network, docker_network: &network {name: back, driver: overlay, attachable: true}}
  - {name: network again, final: true, docker_network: *network}
  - {name: network facts, docker_network_info: {name: back}}
  - {name: secret, docker_secret: &secret {name: key, data: hush-hush}}
  - {name: secret again, docker_secret: *secret}
  - {name: new secret, final: relabels, docker_secret: {<<: *secret, data: hush-more}}
  - {name: config, docker_config: &config {name: settings, data: a=1}}
  - {name: config again, final: true, docker_config: *config}
  - name: service
    docker_swarm_service: &service
      name: web
      image: 127.0.0.1:5000/app:1
      command: sleep 600
      replicas: 0
      env: {A: "1"}
      networks: [back]
      secrets: [{secret_name: key}]
      configs: [{config_name: settings}]
  - name: service again
    docker_swarm_service: *service
    known: {type of swarm_service.labels: "The original repeats the omitted option as null; ours reports the service's empty labels."}
  - {name: deploy, final: true, docker_swarm_service: {<<: *service, image: "127.0.0.1:5000/app:2", limits: {memory: 64M}}}
  - {name: service facts, docker_swarm_service_info: {name: web}}
  - {name: another service, docker_swarm_service: {<<: *service, name: old}}
  - {name: delete it, docker_swarm_service: &deleted {name: old, state: absent}}
  - {name: delete it again, docker_swarm_service: *deleted}
  - name: stack
    docker_stack: &stack
      name: shop
      compose: [{version: "3.8", services: {app: {image: "127.0.0.1:5000/app:1", command: sleep 600, deploy: {replicas: 0}}}}]
  - {name: stack again, final: true, docker_stack: *stack}
  - {name: stack facts, docker_stack_info: {}}
  - name: stack tasks
    docker_stack_task_info: {name: missing}
    failed_when: false
    known: {no cmd: "The original's failure names the docker command that it ran; ours runs none."}
