setup:
  - docker_swarm_service: {name: web, image: "127.0.0.1:5000/app:1", command: sleep 600, replicas: 0}
  - docker_swarm_service: {name: web, image: "127.0.0.1:5000/app:2", omitted_options: keep}
create: {name: web, rollback_from: "127.0.0.1:5000/app:2"}
update: {rollback_from: null, omitted_options: keep, labels: {a: b}}
state:
  - [GET, /services, "[].Spec.[Name, Labels, TaskTemplate.ContainerSpec.Image]"]
readers:
  docker_swarm_service_info: {name: web, tasks: true}
