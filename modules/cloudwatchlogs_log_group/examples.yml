- name: Keep a service's logs for a month
  longshore.containers.cloudwatchlogs_log_group:
    log_group_name: /ecs/web
    retention: 30
    tags: {team: shop}

- name: Delete the group and its logs
  longshore.containers.cloudwatchlogs_log_group:
    log_group_name: /ecs/web
    state: absent
