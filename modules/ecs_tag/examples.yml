- name: Tag a cluster
  longshore.containers.ecs_tag:
    cluster_name: prod
    tags: {team: platform}

- name: Give a service these tags and no others
  longshore.containers.ecs_tag:
    cluster_name: prod
    resource_type: service
    resource: web
    tags: {team: shop, tier: frontend}
    purge_tags: true

- name: Remove a tag, whatever its value
  longshore.containers.ecs_tag:
    cluster_name: prod
    state: absent
    tags: {team: null}
