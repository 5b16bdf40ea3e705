setup:
  - ecs_cluster: {name: default, state: present}
  - ecs_taskdefinition: {family: web, state: present, containers: [{name: web, image: web, memory: 64}]}
  - ecs_service: {name: web, state: present, task_definition: web}
create: &policy
  policy_name: cpu
  state: present
  service_namespace: ecs
  resource_id: service/default/web
  scalable_dimension: ecs:service:DesiredCount
  policy_type: TargetTrackingScaling
  target_tracking_scaling_policy_configuration: &tracking
    TargetValue: 60
    PredefinedMetricSpecification: {PredefinedMetricType: ECSServiceAverageCPUUtilization}
  minimum_tasks: 1
  maximum_tasks: 4
update: {maximum_tasks: 8, override_task_capacity: true, target_tracking_scaling_policy_configuration: {<<: *tracking, TargetValue: 70}}
delete: {<<: *policy, state: absent}
state:
  - [application-autoscaling, DescribeScalableTargets, {ServiceNamespace: ecs}, "ScalableTargets[].[MinCapacity, MaxCapacity]"]
  - [application-autoscaling, DescribeScalingPolicies, {ServiceNamespace: ecs}, "ScalingPolicies[].TargetTrackingScalingPolicyConfiguration"]
variants:
  target_tracking_scaling_policy_configuration: [{<<: *tracking, TargetValue: "60.5"}, {<<: *tracking, DisableScaleIn: false, ScaleInCooldown: 0}]
  maximum_tasks: ["6"]
  minimum_tasks: [0]
  override_task_capacity: [true]
configure:
  - application_autoscaling_policy: {<<: *policy, minimum_tasks: 2, maximum_tasks: 9}
  - call:
      - application-autoscaling
      - RegisterScalableTarget
      - {ServiceNamespace: ecs, ResourceId: service/default/web, ScalableDimension: "ecs:service:DesiredCount",
          MinCapacity: 2, MaxCapacity: 9, SuspendedState: {DynamicScalingInSuspended: true, ScheduledScalingSuspended: true}}
  - application_autoscaling_policy:
      <<: *policy
      minimum_tasks: 2
      maximum_tasks: 9
      target_tracking_scaling_policy_configuration: {<<: *tracking, DisableScaleIn: true, ScaleInCooldown: 11, ScaleOutCooldown: 12}
named:
  - {policy_name: cpu, state: present, service_namespace: ecs, resource_id: service/default/web,
      scalable_dimension: "ecs:service:DesiredCount", policy_type: TargetTrackingScaling}
