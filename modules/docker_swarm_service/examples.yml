- name: Run three replicas, and fail unless they come up healthy
  longshore.containers.docker_swarm_service:
    name: web
    image: registry.example.com/web:1.4
    replicas: 3
    networks: [backend]
    publish:
      - {published_port: 443, target_port: 8443}
    secrets:
      - {secret_name: tls_key, filename: key.pem}
    healthcheck: {test: wget -qO- http://localhost:8080/health, interval: 5s}
    limits: {cpus: 0.5, memory: 256M}
    update_config: {parallelism: 1, order: start-first, failure_action: pause}
    wait: true

- name: Change the image and nothing else, and go back if it does not run
  longshore.containers.docker_swarm_service:
    name: web
    image: registry.example.com/web:1.5
    registry_auth: {username: deploy, password: "{{ registry_token }}"}
    omitted_options: keep
    on_failure: rollback

- name: Run a migration to its end
  longshore.containers.docker_swarm_service:
    name: migrate
    image: registry.example.com/web:1.5
    mode: replicated-job
    command: ./manage migrate
    restart_config: {condition: none}
    wait: true

- name: Remove the service
  longshore.containers.docker_swarm_service:
    name: web
    state: absent
