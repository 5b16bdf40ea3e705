- name: List the ARNs of a cluster's services
  longshore.containers.ecs_service_info:
    cluster: prod
  register: listed

- name: Describe two services, without their events
  longshore.containers.ecs_service_info:
    cluster: prod
    service: [web, worker]
    details: true
    events: false
  register: described
