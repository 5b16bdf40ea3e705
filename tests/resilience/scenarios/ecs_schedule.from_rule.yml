setup:
  - call: [ecs, CreateCluster, {clusterName: prod}]
  - call: [ecs, RegisterTaskDefinition, {family: web, containerDefinitions: [{name: web, image: "web:1", memory: 64}]}]
  - call: [events, PutRule, {Name: old, ScheduleExpression: "cron(0 3 * * ? *)", Description: Reports}]
  - call:
      - events
      - PutTargets
      - Rule: old
        Targets:
          - Id: job
            Arn: arn:aws:ecs:us-east-1:123456789012:cluster/prod
            RoleArn: arn:aws:iam::123456789012:role/cron
            Input: '{"containerOverrides": [{"name": "web", "command": ["report"]}]}'
            EcsParameters: {TaskDefinitionArn: "arn:aws:ecs:us-east-1:123456789012:task-definition/web:1", TaskCount: 2}
create: &move {name: nightly, from_rule: old}
state:
  - [scheduler, GetSchedule, {Name: nightly}, "[State, Description, ScheduleExpression, Target]"]
  - [events, ListTargetsByRule, {Rule: old}, Targets]
variants:
  enabled: [true, false]
  count: [1]
configure:
  - ecs_schedule: {<<: *move, enabled: false}
named:
  - *move
