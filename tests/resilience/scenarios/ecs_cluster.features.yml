create: &cluster
  name: prod
  state: present
  settings: [{name: containerInsights, value: enabled}]
  configuration: {executeCommandConfiguration: {logging: NONE}}
  service_connect_defaults: {namespace: shop}
  tags: {team: shop}
update: {settings: [{name: containerInsights, value: enhanced}], service_connect_defaults: {namespace: store}, tags: {stage: prod}}
state:
  - - ecs
    - DescribeClusters
    - {clusters: [prod], include: [SETTINGS, CONFIGURATIONS, TAGS]}
    - clusters[].[settings, configuration, serviceConnectDefaults, tags]
variants:
  settings: [null, [], [{name: containerInsights, value: disabled}]]
  configuration: [null, {execute_command_configuration: {logging: DEFAULT, kms_key_id: exec}}, {executeCommandConfiguration: {kmsKeyId: ""}}]
  service_connect_defaults: [null, {namespace: ""}]
  tags: [null, {}, {a: b}]
  purge_tags: [false]
configure:
  - ecs_cluster: *cluster
named:
  - {name: prod, state: present}
  - {name: prod, state: present, settings: [], configuration: {}, service_connect_defaults: {}}
