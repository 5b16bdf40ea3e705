- name: ecs_schedule
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_schedule
    writes: "{{ lookup('aws', 'writes') }}"
    account: arn:aws:ecs:us-east-1:123456789012
    role: arn:aws:iam::123456789012:role/cron
    schedule: "{{ lookup('aws', 'scheduler', 'GetSchedule', Name='nightly') }}"
    runs: "{{ schedule.Target.EcsParameters }}"
    subnets: "{{ lookup('aws', 'network').subnets[:1] }}"
    old_target:
      Id: job
      Arn: "{{ account }}:cluster/prod"
      RoleArn: "{{ role }}"
      RetryPolicy: {MaximumRetryAttempts: 2}
      EcsParameters: {TaskDefinitionArn: "{{ account }}:task-definition/web:1", TaskCount: 2, Tags: [{Key: team, Value: shop}]}
  tasks:
    - longshore.containers.ecs_cluster: {name: prod, state: present}
    - longshore.containers.ecs_taskdefinition:
        {family: web, state: present, network_mode: awsvpc, containers: [{name: web, image: "web:1", memory: 128}]}
    - longshore.containers.ecs_service:
        name: web
        cluster: prod
        state: present
        task_definition: web
        network_configuration: {subnets: "{{ subnets }}", security_groups: "{{ lookup('aws', 'network').security_groups }}"}

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        create:
          name: nightly
          cluster: prod
          schedule: cron(0 3 * * ? *)
          role_arn: "{{ role }}"
          like_service: web
          images: {web: "web:2"}
          command: [report]
        update: {timezone: Europe/Paris, enabled: false}
        delete: {name: nightly, state: absent}
        is_absent: "{{ schedule == {'error': 'ResourceNotFoundException'} }}"
        is_created: >-
          {{ schedule.State == 'ENABLED' and runs.TaskDefinitionArn == account ~ ':task-definition/web:2'
             and runs.NetworkConfiguration.awsvpcConfiguration.Subnets == subnets
             and schedule.Target.Input | from_json == {'containerOverrides': [{'name': 'web', 'command': ['report']}]} }}
        is_updated: "{{ schedule.State == 'DISABLED' and schedule.ScheduleExpressionTimezone == 'Europe/Paris' and 'report' in schedule.Target.Input }}"
        update_diff: {before: {State: ENABLED}, after: {State: DISABLED, ScheduleExpressionTimezone: Europe/Paris}}

    - name: A rule that runs the job
      ansible.builtin.assert:
        that:
          - "'RuleArn' in lookup('aws', 'events', 'PutRule', Name='old', ScheduleExpression='cron(0 4 * * ? *)')"
          - lookup('aws', 'events', 'PutTargets', Rule='old', Targets=[old_target]).FailedEntryCount == 0

    - ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [{check: true, changes: true}, {check: false, changes: true}, {check: false, changes: false}]
      vars:
        step_args: {name: nightly, from_rule: old, network_configuration: {subnets: "{{ subnets }}"}}
        step_check: "{{ item.check }}"
        step_changes: "{{ item.changes }}"
        targets: "{{ lookup('aws', 'events', 'ListTargetsByRule', Rule='old').Targets }}"
        step_then: >-
          {{ targets | length == 1 and 'error' in schedule if item.check else
             targets == [] and [schedule.State, schedule.ScheduleExpression, schedule.Target.RetryPolicy.MaximumRetryAttempts, runs.TaskCount, runs.Tags]
             == ['ENABLED', 'cron(0 4 * * ? *)', 2, 2, [{'team': 'shop'}]] }}
