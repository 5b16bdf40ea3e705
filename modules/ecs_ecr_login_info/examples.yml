- name: Get a login
  longshore.containers.ecs_ecr_login_info:
  register: ecr

- name: Let a swarm pull from ECR
  longshore.containers.docker_swarm_service:
    name: web
    image: "{{ ecr.registry }}/app:42"
    registry_auth: "{{ ecr.registry_auth }}"
