module: docker_swarm_service
setup:
  - docker_swarm_service: &web
      name: ${id}
      image: 127.0.0.1:5000/app:1
      args: [sh, -c, "cat /etc/release && sleep 600"]
      networks: [host]
      stop_grace_period: 0s
      update_config: {monitor: 3s}
      wait: true
create: {<<: *web, image: "127.0.0.1:5000/app:2", on_failure: rollback}
write: /update$
look: /tasks$
state:
  - [OUTPUT, "${id}", "@"]
  - [GET, '/tasks?filters={"service":["${id}"]}', "length(@)"]
ends: [["2\n"], 2]
