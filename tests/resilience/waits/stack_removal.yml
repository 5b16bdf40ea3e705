module: docker_stack
setup:
  - docker_stack:  # sleep ignores SIGTERM, so it stays for the whole grace period.
      name: ${id}
      wait: true
      compose: [{services: {web: {image: "127.0.0.1:5000/app:1", command: sleep 600, stop_grace_period: 8s}}}]
create: {name: "${id}", state: absent, wait: true}
write: DELETE .*/services/
look: /tasks$
state:
  - [OUTPUT, "${id}_web", "@"]
  - [GET, '/services?filters={"name":["${id}"]}', "@"]
  - [GET, '/networks?filters={"name":["${id}"]}', "@"]
ends: [[], [], []]
