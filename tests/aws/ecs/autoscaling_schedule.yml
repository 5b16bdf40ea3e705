- name: application_autoscaling_schedule
  hosts: localhost
  gather_facts: false
  vars:
    module: application_autoscaling_schedule
    writes: "{{ lookup('aws', 'writes') }}"
    api: application-autoscaling
    targets: "{{ lookup('aws', api, 'DescribeScalableTargets', ServiceNamespace='ecs').ScalableTargets }}"
    actions: "{{ lookup('aws', api, 'DescribeScheduledActions', ServiceNamespace='ecs').ScheduledActions }}"
    web: {service_namespace: ecs, resource_id: service/prod/web, scalable_dimension: "ecs:service:DesiredCount"}
    morning: {name: morning, schedule: "cron(0 8 ? * MON-FRI *)", timezone: Europe/Paris, minimum_tasks: 3, end_time: "2090-01-01T01:00:00+01:00"}
    cpu:
      state: present
      policy_name: cpu
      policy_type: TargetTrackingScaling
      minimum_tasks: 1
      maximum_tasks: 4
      target_tracking_scaling_policy_configuration:
        {TargetValue: 60, PredefinedMetricSpecification: {PredefinedMetricType: ECSServiceAverageCPUUtilization}}
  tasks:
    - longshore.containers.ecs_cluster: {name: prod, state: present}
    - longshore.containers.ecs_taskdefinition: {family: web, state: present, containers: [{name: web, image: nginx, memory: 128}]}
    - longshore.containers.ecs_service: {name: web, cluster: prod, state: present, task_definition: web}

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create: "{{ web | combine(morning, {'initial_range': {'minimum_tasks': 1, 'maximum_tasks': 4}}) }}"
        update: {maximum_tasks: 9, end_time: null}
        delete: "{{ web | combine({'name': 'morning', 'state': 'absent'}) }}"
        is_absent: "{{ actions == [] and targets == [] }}"
        is_created: "{{ actions[0].ScalableTargetAction == {'MinCapacity': 3} and actions[0].Timezone == 'Europe/Paris' and targets[0].MinCapacity == 1 }}"
        is_updated: "{{ actions[0].ScalableTargetAction.MaxCapacity == 9 and 'EndTime' in actions[0] and targets[0].MaxCapacity == 4 }}"
        update_diff: {before: {ScalableTargetAction: {}}, after: {ScalableTargetAction: {MaxCapacity: 9}}}

    - longshore.containers.application_autoscaling_policy: "{{ web | combine(cpu) }}"
    - longshore.containers.application_autoscaling_schedule: "{{ web | combine(morning) }}"
    - name: Do what the action does in the morning
      longshore.containers.application_autoscaling_policy: "{{ web | combine(cpu, {'minimum_tasks': 3}) }}"
    - name: The policy's task leaves it so
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        module: application_autoscaling_policy
        step_args: "{{ web | combine(cpu) }}"
        step_changes: false
        step_then: "{{ targets[0].MinCapacity == 3 }}"
