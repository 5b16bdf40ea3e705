module: docker_node
alone: true
setup:
  - docker_swarm_service:  # sleep ignores SIGTERM, so it stays for the whole grace period.
      {name: web, image: "127.0.0.1:5000/app:1", command: sleep 600, networks: [host], stop_grace_period: 8s, wait: true}
create: {hostname: $node, availability: drain, wait: true}
write: /update$
look: /tasks$
state:
  - [GET, /nodes, "[].Spec.Availability"]
  - [GET, /containers/json, "@"]
ends: [[drain], []]
