- name: At least ten tasks during office hours
  longshore.containers.application_autoscaling_schedule:
    service_namespace: ecs
    resource_id: service/prod/web
    scalable_dimension: ecs:service:DesiredCount
    timezone: Europe/Paris
    name: "{{ item.name }}"
    schedule: "{{ item.schedule }}"
    minimum_tasks: "{{ item.minimum }}"
  loop:
    - {name: morning, schedule: "cron(0 8 ? * MON-FRI *)", minimum: 10}
    - {name: evening, schedule: "cron(0 19 ? * MON-FRI *)", minimum: 2}

- name: Stop a service that has no policy every night
  longshore.containers.application_autoscaling_schedule:
    name: night
    service_namespace: ecs
    resource_id: service/staging/web
    scalable_dimension: ecs:service:DesiredCount
    schedule: cron(0 20 * * ? *)
    minimum_tasks: 0
    maximum_tasks: 0
    initial_range: {minimum_tasks: 1, maximum_tasks: 1}

- name: Delete an action
  longshore.containers.application_autoscaling_schedule:
    name: night
    state: absent
    service_namespace: ecs
    resource_id: service/staging/web
    scalable_dimension: ecs:service:DesiredCount
