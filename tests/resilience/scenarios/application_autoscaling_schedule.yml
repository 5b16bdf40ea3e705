setup:
  - ecs_cluster: {name: default, state: present}
  - ecs_taskdefinition: {family: web, state: present, containers: [{name: web, image: web, memory: 64}]}
  - ecs_service: {name: web, state: present, task_definition: web}
named:
  - &name {name: morning, service_namespace: ecs, resource_id: service/default/web, scalable_dimension: "ecs:service:DesiredCount"}
create: &action
  <<: *name
  schedule: cron(0 8 * * ? *)
  minimum_tasks: 2
  initial_range: {minimum_tasks: 1, maximum_tasks: 4}
update: {maximum_tasks: 8, timezone: Asia/Tokyo}
delete: {<<: *name, state: absent}
state:
  - [application-autoscaling, DescribeScalableTargets, {ServiceNamespace: ecs}, "ScalableTargets[].[MinCapacity, MaxCapacity]"]
  - [application-autoscaling, DescribeScheduledActions, {ServiceNamespace: ecs}, "ScheduledActions[].[Schedule, Timezone, EndTime, ScalableTargetAction]"]
variants:
  schedule: [rate(1 day)]
  timezone: [UTC, Europe/Paris]
  minimum_tasks: [0]
  maximum_tasks: ["6"]
  start_time: ["2080-01-01T00:00:00+02:00", ""]
  end_time: ["2090-01-01T00:00:00Z", ""]
configure:
  - application_autoscaling_schedule:
      {<<: *action, timezone: Asia/Tokyo, maximum_tasks: 9, start_time: "2080-01-01T00:00:00Z", end_time: "2090-01-01T00:00:00Z"}
