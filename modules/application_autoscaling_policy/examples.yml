- name: Hold a service's CPU at 60 per cent, with 2 to 20 tasks
  longshore.containers.application_autoscaling_policy:
    state: present
    policy_name: cpu
    service_namespace: ecs
    resource_id: service/prod/web
    scalable_dimension: ecs:service:DesiredCount
    minimum_tasks: 2
    maximum_tasks: 20
    policy_type: TargetTrackingScaling
    target_tracking_scaling_policy_configuration:
      TargetValue: 60
      PredefinedMetricSpecification: {PredefinedMetricType: ECSServiceAverageCPUUtilization}

- name: Add tasks in steps when an alarm goes off
  longshore.containers.application_autoscaling_policy:
    state: present
    policy_name: backlog
    service_namespace: ecs
    resource_id: service/prod/web
    scalable_dimension: ecs:service:DesiredCount
    policy_type: StepScaling
    step_scaling_policy_configuration:
      AdjustmentType: ChangeInCapacity
      Cooldown: 60
      StepAdjustments:
        - {MetricIntervalLowerBound: 0, MetricIntervalUpperBound: 500, ScalingAdjustment: 1}
        - {MetricIntervalLowerBound: 500, ScalingAdjustment: 4}
  register: backlog

- name: Delete a policy
  longshore.containers.application_autoscaling_policy:
    state: absent
    policy_name: backlog
    service_namespace: ecs
    resource_id: service/prod/web
    scalable_dimension: ecs:service:DesiredCount
    policy_type: StepScaling
