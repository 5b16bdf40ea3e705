setup:
  - call: [ecs, CreateCluster, {clusterName: prod}]
  - call: [ecs, RegisterTaskDefinition, {family: web, containerDefinitions: [{name: web, image: "web:1", memory: 64}]}]
  - ecs_service: {name: web, cluster: prod, state: present, task_definition: "web:1"}
create:
  name: nightly
  cluster: prod
  schedule: cron(0 3 * * ? *)
  role_arn: arn:aws:iam::123456789012:role/cron
  like_service: web
  command: [report]
update: {images: {web: "web:2"}, timezone: Europe/Paris}
delete: {name: nightly, state: absent}
state:
  - [scheduler, GetSchedule, {Name: nightly}, "[State, ScheduleExpression, ScheduleExpressionTimezone, Target]"]
  - [ecs, ListTaskDefinitions, {status: ACTIVE}, taskDefinitionArns]
variants:
  schedule: [rate(5 minutes)]
  enabled: [true, false]
  count: [1, "3"]
  command: [null, [other, 1]]
  overrides: [{}, {cpu: 256}]
  images: [{web: "web:1"}, {web: "web:3"}]
  tags: [{}, {a: b, c: d}]
  description: ["", Reports]
  launch_type: [EC2]
configure:
  - call:
      - scheduler
      - CreateSchedule
      - Name: nightly
        State: DISABLED
        Description: Reports
        ScheduleExpression: rate(2 days)
        ScheduleExpressionTimezone: Asia/Tokyo
        EndDate: "2090-01-01T00:00:00Z"
        FlexibleTimeWindow: {Mode: FLEXIBLE, MaximumWindowInMinutes: 5}
        Target:
          Arn: arn:aws:ecs:us-east-1:123456789012:cluster/prod
          RoleArn: arn:aws:iam::123456789012:role/cron
          Input: '{"containerOverrides": [{"name": "web", "command": ["report"]}]}'
          RetryPolicy: {MaximumRetryAttempts: 0}
          DeadLetterConfig: {Arn: "arn:aws:sqs:us-east-1:123456789012:failed"}
          EcsParameters:
            TaskDefinitionArn: arn:aws:ecs:us-east-1:123456789012:task-definition/web
            TaskCount: 2
            EnableExecuteCommand: true
            PropagateTags: TASK_DEFINITION
            Tags: [{team: shop}]
named:
  - {name: nightly}
