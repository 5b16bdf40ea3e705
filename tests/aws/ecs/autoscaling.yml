- name: application_autoscaling_policy
  hosts: localhost
  gather_facts: false
  vars:
    module: application_autoscaling_policy
    writes: "{{ lookup('aws', 'writes') }}"
    api: application-autoscaling
    key: {ServiceNamespace: ecs, ResourceId: service/prod/web, ScalableDimension: "ecs:service:DesiredCount"}
    targets: "{{ lookup('aws', api, 'DescribeScalableTargets', ServiceNamespace='ecs').ScalableTargets }}"
    policies: "{{ lookup('aws', api, 'DescribeScalingPolicies', ServiceNamespace='ecs').ScalingPolicies }}"
    tracked: "{{ policies[0].TargetTrackingScalingPolicyConfiguration }}"
    web: {state: present, service_namespace: ecs, resource_id: service/prod/web, scalable_dimension: "ecs:service:DesiredCount"}
    gone: {state: absent}
    queue: {MetricName: Backlog, Namespace: Shop, Statistic: Average, Dimensions: [{Name: queue, Value: orders}, {Name: stage, Value: 1}]}
    tracking:
      policy_name: backlog
      policy_type: TargetTrackingScaling
      minimum_tasks: 0
      maximum_tasks: 4
      target_tracking_scaling_policy_configuration: {TargetValue: "60", ScaleInCooldown: 0, CustomizedMetricSpecification: "{{ queue }}"}
    steps:
      policy_name: burst
      policy_type: StepScaling
      step_scaling_policy_configuration:
        AdjustmentType: ChangeInCapacity
        StepAdjustments:
          - {MetricIntervalLowerBound: 0, MetricIntervalUpperBound: "0.5", ScalingAdjustment: "1"}
          - {MetricIntervalLowerBound: 0.5, ScalingAdjustment: 4}
    create: "{{ web | combine(tracking) }}"
  tasks:
    - longshore.containers.ecs_cluster: {name: prod, state: present}
    - longshore.containers.ecs_taskdefinition: {family: web, state: present, containers: [{name: web, image: nginx, memory: 128}]}
    - longshore.containers.ecs_service: {name: web, cluster: prod, state: present, task_definition: web}

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update:
          maximum_tasks: 8
          override_task_capacity: true
          target_tracking_scaling_policy_configuration:
            {TargetValue: 60, ScaleInCooldown: 0, ScaleOutCooldown: 30, DisableScaleIn: true, CustomizedMetricSpecification: "{{ queue }}"}
        delete: "{{ create | combine(gone) }}"
        is_absent: "{{ policies == [] and targets == [] }}"
        is_created: "{{ targets[0].MaxCapacity == 4 and tracked.ScaleInCooldown == 0 and tracked.CustomizedMetricSpecification.Namespace == 'Shop' }}"
        is_updated: "{{ targets[0].MaxCapacity == 8 and tracked.ScaleOutCooldown == 30 and tracked.DisableScaleIn }}"
        update_diff:
          before: {MaxCapacity: 4, TargetTrackingScalingPolicyConfiguration: {}}
          after: {MaxCapacity: 8, TargetTrackingScalingPolicyConfiguration: {ScaleOutCooldown: 30, DisableScaleIn: true}}

    - name: The result, in both places
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ create }}"
        step_changes: true
        step_then: >-
          {{ step.policy_arn == step.response.policy_arn == policies[0].PolicyARN and step.role_arn == targets[0].RoleARN
             and step.alarms[0].alarm_arn == policies[0].Alarms[0].AlarmARN and step.min_capacity == 0 and 'creation_time' in step
             and step.target_tracking_scaling_policy_configuration.target_value == 60 }}

    - name: A second policy, under the old name, shares the target and resizes it
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [true, false]
      vars:
        module: aws_application_scaling_policy
        step_args: "{{ web | combine(steps, {'maximum_tasks': 9}) }}"
        step_changes: "{{ item }}"
        step_then: >-
          {{ policies[1].StepScalingPolicyConfiguration.StepAdjustments[0].MetricIntervalUpperBound == 0.5
             and targets[0].MaxCapacity == step.max_capacity == 9 }}

    - name: The target stays for the other policy
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: "{{ create | combine(gone) }}", step_changes: true, step_then: "{{ policies | length == targets | length == 1 }}"}

    - ansible.builtin.set_fact:
        scheduled: "{{ lookup('aws', api, 'PutScheduledAction', ScheduledActionName='night', Schedule='rate(1 day)', **key) }}"
    - name: The target stays for a scheduled action
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars: {step_args: "{{ web | combine(steps, gone) }}", step_changes: true, step_then: "{{ policies == [] and targets | length == 1 }}"}

    - name: Replace the target with someone else's
      ansible.builtin.set_fact:
        replies:
          - "{{ lookup('aws', api, 'DeleteScheduledAction', ScheduledActionName='night', **key) }}"
          - "{{ lookup('aws', api, 'DeregisterScalableTarget', **key) }}"
          - "{{ lookup('aws', api, 'RegisterScalableTarget', MinCapacity=1, MaxCapacity=2, **key) }}"
    - name: That target always stays
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [{state: present, left: 1}, {state: absent, left: 0}]
      vars:
        step_args: "{{ web | combine(steps, {'state': item.state, 'override_task_capacity': false}) }}"
        step_changes: true
        step_then: "{{ policies | length == item.left and targets[0].MaxCapacity == 2 }}"
