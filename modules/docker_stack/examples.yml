- name: Deploy a stack, and go back if it does not come up
  longshore.containers.docker_stack:
    name: shop
    src: stacks/shop
    variables: {RELEASE: "2.4.1"}
    prune: true
    on_failure: rollback

- name: Deploy files that are on the target, with an override
  longshore.containers.docker_stack:
    name: shop
    compose:
      - /srv/shop/compose.yml
      - services: {web: {deploy: {replicas: 4}}}

- name: Go back from release 7
  longshore.containers.docker_stack:
    name: shop
    rollback_from: 7
    wait: true

- name: Restart one service
  longshore.containers.docker_stack:
    name: shop
    force_update: [web]
    on_failure: rollback

- name: Remove it
  longshore.containers.docker_stack:
    name: shop
    state: absent
