- name: Log in to a private registry
  longshore.containers.docker_login:
    registry_url: registry.example.com
    username: deploy
    password: "{{ registry_token }}"

- name: Log out again
  longshore.containers.docker_login:
    registry_url: registry.example.com
    state: absent
