setup:
  - docker_network: {name: back, driver: overlay}
  - docker_secret: {name: key, data: $canary}
create: {name: web, image: "127.0.0.1:5000/app:1", command: sleep 600, replicas: 0, networks: [back], secrets: [{secret_name: key}]}
# A change of mode, so a rebuild. No node has the label, so nothing has to start.
update: {mode: global, replicas: -1, placement: {constraints: [node.labels.web == yes]}, resolve_image: true}
delete: {name: web, state: absent}
state:
  - [GET, /services, "[].Spec.[Name, keys(Mode), length(TaskTemplate.Networks), TaskTemplate.ContainerSpec.Secrets[].SecretName]"]
readers:
  docker_swarm_service_info: {name: web}
variants:
  image: ["127.0.0.1:5000/app:2", "127.0.0.1:5000/app"]
  resolve_image: [true]
  env: [{}, {A: "1", B: "2"}, [B=2, A=1]]
  labels: [{}, {a: b}]
  networks: [null, []]
  secrets: [null, []]
  mounts: [[], [{source: data, target: /data, type: volume}, {target: /tmp, type: tmpfs}]]
  limits: [{memory: 64M}, {memory: "67108864", cpus: 0.5}]
  stop_grace_period: [10s, 1m30s]
  update_config: [{parallelism: 2}, {order: start-first}]
  omitted_options: [keep, reset]
  registry_auth: [{username: me, password: $canary}]
