create: {log_group_name: /ecs/web, retention: 7, tags: {old: x}}
update: {retention: 30, tags: {team: shop}}
delete: {log_group_name: /ecs/web, state: absent}
state:
  - [logs, DescribeLogGroups, {}, "logGroups[].[logGroupName, retentionInDays]"]
  - [logs, ListTagsLogGroup, {logGroupName: /ecs/web}, tags]
variants:
  retention: [null, 0, "14"]
  tags: [null, {}, {a: b}]
  purge_tags: [false]
configure:
  - call:
      - logs
      - CreateLogGroup
      - {logGroupName: /ecs/web, logGroupClass: INFREQUENT_ACCESS, kmsKeyId: "arn:aws:kms:us-east-1:123456789012:key/logs", tags: {team: shop}}
  - call: [logs, PutRetentionPolicy, {logGroupName: /ecs/web, retentionInDays: 30}]
named:
  - {log_group_name: /ecs/web}
