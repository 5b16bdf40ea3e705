- name: Describe every cluster of the region
  longshore.containers.ecs_cluster_info:
  register: everything

- name: Fail unless a cluster exists
  longshore.containers.ecs_cluster_info:
    name: prod
  register: prod
  failed_when: prod.clusters | length == 0
