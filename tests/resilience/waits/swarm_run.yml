module: docker_swarm_run
setup:
  - docker_swarm_service: {name: "${id}", image: "127.0.0.1:5000/app:1", networks: [host], replicas: 0}
create: {like_service: "${id}", command: sleep 2}
write: /services/create$
look: /tasks$
state:
  - [GET, '/services?filters={"label":["longshore.run=${id}"]}', "length(@)"]
ends: [0]
